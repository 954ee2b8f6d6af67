// From named.conf to the rows of a node's DNS tables.
import { posix } from 'node:path';
import { type Edit, setRow } from '../../../feature/config.ts';
import type { NodeFile } from '../../../feature/tables/files.ts';
import { type Call, Refused } from '../../../feature/utility.ts';
import type { AddressMatch } from '../../../protocols/dns/address-match.ts';
import { addressesIn, type Forwarding } from '../../../protocols/dns/resolver.ts';
import { DEFAULT, DNS_SERVERS, DNS_VIEWS, DNS_ZONES } from '../../../protocols/dns/tables.ts';
import type { ZoneConfig } from '../../../protocols/dns/view.ts';
import type { Zone } from '../../../protocols/dns/zone.ts';
import type { Address } from '../../../wire/address.ts';
import { DnsSyntaxError } from '../../../wire/dns/escapes.ts';
import { ancestry, type DomainName, parseName, ROOT } from '../../../wire/dns/name.ts';
import { originOf, tellLacking } from '../daemon.ts';
import { blockOf, Fault, parseStatements, type Place, quotedValue, type Statement } from '../statements.ts';
import { DEBIAN_HINTS } from './debian.ts';
import { type Definitions, Options } from './options.ts';
import { readZoneFile } from './zone-file.ts';

const TOKENS = /(#.*|\/\/.*|\/\*[^]*?(?:\*\/|$))|"[^"]*"|(?:[^\s{};"!#/]|\/(?![/*]))+|\S/g;
const ZONE_TYPES = ['master', 'primary', 'slave', 'secondary', 'hint', 'forward'];
const OTHER_ZONE_TYPES = ['stub', 'static-stub', 'mirror', 'redirect', 'delegation-only'];
const LISTS = ['acl', 'masters', 'primaries'];
const HARMLESS = [
  'logging',
  'controls',
  'key',
  'statistics-channels',
  'trust-anchors',
  'managed-keys',
  'trusted-keys',
];
const LACKING = ['server', 'dlz', 'dyndb', 'plugin', 'tls', 'http', 'dnssec-policy', 'parental-agents'];
const NEIGHBOURS: AddressMatch = [{ kind: 'own' }, { kind: 'adjacent' }];

type Reading = Pick<Call, 'readFile' | 'skip'>;

/** What the zone statements of one view add up to. */
interface Zones {
  readonly served: Map<
    DomainName,
    { readonly config: ZoneConfig; readonly place: Place; readonly notifies: boolean }
  >;
  readonly domains: Map<DomainName, Forwarding>;
  hints?: { readonly roots: Address[]; readonly isOwn: boolean };
}

function nameOf(statement: Statement): string {
  const [, name, kind, surplus] = statement.words;
  if (!name) throw new Fault(statement, `'${statement.keyword}' needs a name`);
  if (surplus || (kind && !/^(in|ch|chaos|hs)$/i.test(kind.text)))
    throw new Fault(statement, `'{' expected near '${(surplus ?? kind).text}'`);
  return name.text;
}

function originIn(statement: Statement): DomainName {
  try {
    return parseName(nameOf(statement));
  } catch (error) {
    throw error instanceof DnsSyntaxError ? new Fault(statement, error.message) : error;
  }
}

function forwardingOf(options: Options): Forwarding {
  const forwarders = options.servers('forwarders');
  const policy = options.choice('forward', ['first', 'only']);
  if (policy && !forwarders) throw new Fault(options.find('forward')!, "no matching 'forwarders' statement");
  return { forwarders: forwarders ?? [], fallsBack: policy !== 'only' };
}

/** A primary notifies the servers in its NS records, but for the one that its SOA names (RFC 1996 §2.1). */
function secondariesOf(zone: Zone, served: Zones['served']): Address[] {
  const servers = zone
    .recordsAt(zone.origin, 'NS')
    .filter(({ data }) => data !== zone.soa.data.split(' ')[0]);
  const above = new Set(servers.flatMap(({ data }) => ancestry(data)));
  return addressesIn(
    [...above].flatMap((origin) => served.get(origin)?.config.zone?.addressesFor(servers) ?? []),
  );
}

export class NamedConf {
  readonly edits: Edit[] = [];
  /** Why zones were not loaded. */
  readonly zoneErrors: Fault[] = [];
  /** Where `rndc dumpdb` writes. */
  readonly dumpFile: string;
  private directory: string | undefined;
  private readonly definitions: Definitions;

  /** Throws a Fault for what keeps BIND from starting. */
  constructor(
    private readonly call: Reading,
    path: string,
  ) {
    const file = this.open(path);
    if (!file) throw new Refused(`open: ${path}: file not found`);
    this.definitions = { lists: new Map(), lacking: (place, what) => tellLacking(call, place, what) };
    const statements = parseStatements(file, {
      tokens: TOKENS,
      blockEnds: false,
      open: (name) => this.open(name),
      // BIND moves there at once, so it counts for the files that are included later.
      heard: (each) => {
        if (each.keyword === 'directory') this.directory = quotedValue(each);
      },
    });
    const named = (keyword: string): Statement[] => statements.filter((each) => each.keyword === keyword);
    for (const statement of statements) this.define(statement);
    const [first, second] = named('options');
    if (second) throw new Fault(second, "'options' redefined");
    const options = new Options(first ? blockOf(first) : [], this.definitions);
    const dump = options.find('dump-file');
    this.dumpFile = posix.resolve('/', this.directory ?? '', dump ? quotedValue(dump) : 'named_dump.db');
    const listOf = (keyword: string): AddressMatch | undefined => {
      const lists = options
        .all(keyword)
        .map((each) => ({ kind: 'list', list: options.matchIn(each) }) as const);
      return lists.length > 0 ? lists : undefined;
    };
    const server = {
      listenOn: listOf('listen-on'),
      listenOnIpv6: listOf('listen-on-v6'),
      program: 'named',
      file: file.path,
    };
    this.edits.push(setRow(DNS_SERVERS, DEFAULT, server, file.originOf(1)));
    const [views, zones] = [named('view'), named('zone')];
    if (views.length === 0) this.readView(DEFAULT, 0, options, zones, first ?? { file, line: 1 });
    else if (zones.length > 0)
      throw new Fault(zones[0], "when using 'view' statements, all zones must be in views");
    for (const [order, view] of views.entries()) {
      const name = nameOf(view);
      if (views.slice(0, order).some((other) => nameOf(other) === name))
        throw new Fault(view, `view '${name}': already exists`);
      const own = new Options(blockOf(view), this.definitions, options);
      this.readView(name, order, own, own.all('zone'), view);
    }
  }

  private open(name: string): NodeFile | undefined {
    const path = this.directory === undefined ? name : posix.resolve('/', this.directory, name);
    return this.call.readFile(path);
  }

  private define(statement: Statement): void {
    const { keyword } = statement;
    if (LISTS.includes(keyword))
      this.definitions.lists.set(nameOf(statement).toLowerCase(), blockOf(statement));
    else if (LACKING.includes(keyword)) tellLacking(this.call, statement, `BIND's statement \`${keyword}\``);
    else if (!['options', 'zone', 'view', ...HARMLESS].includes(keyword))
      throw new Fault(statement, `unknown option '${keyword || '{'}'`);
  }

  private readView(
    name: string,
    order: number,
    options: Options,
    statements: readonly Statement[],
    place: Place,
  ): void {
    const zones: Zones = { served: new Map(), domains: new Map() };
    for (const statement of statements) this.readZone(statement, options, zones);
    const { served, domains, hints } = zones;
    const forwarding = forwardingOf(options);
    const recurses = options.choice('recursion', ['yes', 'no']) !== 'no';
    const roots = hints?.roots ?? this.rootsIn(DEBIAN_HINTS);
    const allowQuery = options.match('allow-query');
    const view = {
      name,
      order,
      clients: options.match('match-clients'),
      destinations: options.match('match-destinations'),
      resolver: recurses ? { ...forwarding, roots, domains } : undefined,
      allowQuery,
      allowRecursion:
        options.match('allow-recursion') ?? options.match('allow-query-cache') ?? allowQuery ?? NEIGHBOURS,
    };
    this.edits.push(setRow(DNS_VIEWS, name, view, originOf(place)));
    for (const [origin, { config, place: at, notifies }] of served) {
      const listed = config.zone && notifies ? secondariesOf(config.zone, served) : [];
      const followers = [...new Set([...listed, ...config.followers])];
      this.edits.push(
        setRow(DNS_ZONES, `${name} ${origin}`, { ...config, followers, view: name }, originOf(at)),
      );
    }
    const validation = options.choice('dnssec-validation', ['yes', 'no', 'auto']) ?? 'auto';
    const asker =
      forwarding.forwarders.length > 0
        ? options.find('forwarders')
        : hints?.isOwn && options.find('allow-recursion');
    if (recurses && validation === 'auto' && asker) {
      const message =
        "DNSSEC is not emulated. A real BIND would distrust the lab's root, unless its options have `dnssec-validation no;`";
      this.call.skip({
        origin: originOf(options.find('dnssec-validation') ?? asker),
        kind: 'lacking',
        message,
      });
    }
  }

  private readZone(statement: Statement, outer: Options, zones: Zones): void {
    const origin = originIn(statement);
    const fault = (message: string): Fault => new Fault(statement, `zone '${nameOf(statement)}': ${message}`);
    const options = new Options(blockOf(statement), this.definitions, outer);
    const type = options.choice('type', [...ZONE_TYPES, ...OTHER_ZONE_TYPES]);
    if (type === undefined) throw fault('type not present');
    if (OTHER_ZONE_TYPES.includes(type))
      return tellLacking(this.call, statement, `a zone of the type \`${type}\``);
    const written = options.find('file');
    if (!written && ['hint', 'master', 'primary'].includes(type)) throw fault("missing 'file' entry");
    const path = written && quotedValue(written);
    if (
      type === 'hint' ? zones.hints && origin === ROOT : zones.served.has(origin) || zones.domains.has(origin)
    )
      throw fault('already exists');
    if (type === 'hint') {
      if (origin !== ROOT) return;
      const file = this.open(path!);
      if (!file) throw new Fault(written!, `could not configure root hints from '${path}': file not found`);
      zones.hints = { roots: this.rootsIn(file), isOwn: file.path !== DEBIAN_HINTS.path };
      return;
    }
    const own = new Options(
      blockOf(statement).filter(({ keyword }) => keyword.startsWith('forward')),
      this.definitions,
    );
    if (type === 'forward' || own.find('forwarders')) zones.domains.set(origin, forwardingOf(own));
    if (type === 'forward') return;
    const primaries = options.servers('primaries') ?? options.servers('masters');
    const isSecondary = type === 'slave' || type === 'secondary';
    if (isSecondary && !primaries) throw fault("missing 'primaries' entry");
    const notify = options.choice('notify', ['yes', 'no', 'explicit', 'master-only', 'primary-only']);
    const config = {
      origin,
      ...(isSecondary ? { primaries } : this.load(origin, written!, options)),
      followers: notify === 'no' ? [] : (options.servers('also-notify') ?? []),
      allowQuery: options.match('allow-query'),
      allowTransfer: options.match('allow-transfer'),
    };
    zones.served.set(origin, {
      config,
      place: statement,
      notifies: notify !== 'no' && notify !== 'explicit',
    });
  }

  private rootsIn(file: NodeFile): Address[] {
    const { zone, errors } = readZoneFile(ROOT, file, { open: (name) => this.open(name), isHints: true });
    if (errors.length > 0) throw errors[0];
    return addressesIn(zone.addressesFor(zone.recordsAt(ROOT, 'NS')));
  }

  private load(
    origin: DomainName,
    written: Statement,
    options: Options,
  ): Pick<ZoneConfig, 'zone' | 'problem'> {
    const path = quotedValue(written);
    const file = this.open(path);
    const checksNames = (options.find('check-names')?.words.at(-1)!.text ?? 'fail') === 'fail';
    const { zone, errors, warnings } = file
      ? readZoneFile(origin, file, { open: (name) => this.open(name), checksNames })
      : { zone: undefined, errors: [new Fault(written, `${path}: file not found`)], warnings: [] };
    for (const { place, message } of warnings)
      this.call.skip({ origin: originOf(place), kind: 'refused', message });
    for (const { place, message } of errors)
      this.zoneErrors.push(new Fault(place, `${message}, so the zone ${origin} is not loaded`));
    return errors.length === 0 ? { zone } : { problem: `it could not load ${origin}: ${errors[0].located}` };
  }
}
