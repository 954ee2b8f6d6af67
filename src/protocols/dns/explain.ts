// For `why`: asks the servers that a look-up goes through, one by one, and finds the one or the record at fault.
import { crashOf } from '../../feature/fault-steps.ts';
import type { Origin } from '../../feature/config.ts';
import { nearMiss } from '../../feature/near-miss.ts';
import {
  type Cause,
  cause,
  type Question,
  type QuestionOf,
  remark,
  symptom,
  unlessHalted,
} from '../../feature/question.ts';
import { FILES } from '../../feature/tables/files.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import type { Scope } from '../../sim/scope.ts';
import { formatDuration, SECOND } from '../../sim/time.ts';
import { nearest } from '../../text/words.ts';
import { type Address, familyOf, formatAddress } from '../../wire/address.ts';
import { DnsSyntaxError } from '../../wire/dns/escapes.ts';
import { DNS_PORT, type Question as Query } from '../../wire/dns/message.ts';
import { ancestry, type DomainName, isWithin, parseName, ROOT } from '../../wire/dns/name.ts';
import { leaseSource } from '../dhcp/explain.ts';
import { hostsIn, RESOLV_CONF, resolvConfIn } from './etc-files.ts';
import {
  authorOf,
  copyOf,
  denial,
  mistypedZone,
  oldCopy,
  originOfSettings,
  originOfZone,
  primariesOf,
  waysToPrimaries,
  zoneAround,
  zonesOf,
  zoneWith,
} from './explain-zones.ts';
import { ask, type DigReply, NO_REPLY } from './inquiry.ts';
import { addressesIn, type Resolver } from './resolver.ts';
import { candidates, stubSettings, whyNoNameServer } from './stub.ts';
import { DEFAULT, DNS_SERVERS, DNS_STUB, NAME_SERVER } from './tables.ts';

const MOST_QUERIES = 40;
const MOST_SERVERS = 3;
/** A resolver takes up to 9 s to give up. */
const TIMEOUTS = { recursive: 10 * SECOND, direct: 3 * SECOND };

/** A server's address, and who gave it. */
interface Referral {
  readonly address: Address;
  /** Completes "... 10.0.0.53". */
  readonly source: string;
  readonly origin: Origin | undefined;
  /** The zone that it is said to serve. Without one, it is asked to recurse. */
  readonly zone?: DomainName;
}

/** A look-up ends in addresses or in causes; with both, the addresses are in doubt. */
interface Outcome {
  readonly addresses: readonly Address[];
  readonly causes: readonly Cause[];
}

function failed(...causes: Cause[]): Outcome {
  return { addresses: [], causes };
}

function errorIn({ rcode, error }: DigReply): string {
  return error === undefined ? '' : `: it says ${rcode} (${error})`;
}

class Inquest {
  private queries = 0;

  constructor(
    private readonly world: World,
    private readonly scope: Scope,
  ) {}

  /** One server that helps is enough. */
  async consultAny(
    asker: LiveNode,
    servers: readonly Referral[],
    query: Query,
    alias?: Cause,
  ): Promise<Outcome> {
    const causes: Cause[] = [];
    for (const server of servers.slice(0, MOST_SERVERS)) {
      const outcome = await this.consult(asker, server, query, alias);
      if (outcome.addresses.length > 0) return outcome;
      causes.push(...outcome.causes);
    }
    return failed(...causes);
  }

  private async consult(asker: LiveNode, referral: Referral, query: Query, alias?: Cause): Promise<Outcome> {
    if (++this.queries > MOST_QUERIES || !asker.kernel) return failed();
    const { address, zone } = referral;
    const timeout = zone === undefined ? TIMEOUTS.recursive : TIMEOUTS.direct;
    const reply = await ask(
      { kernel: asker.kernel, scope: this.scope, timeout, tries: 1 },
      [address],
      query,
      zone === undefined,
    );
    const server = asker.kernel.owns(address) ? asker : this.world.ownerOf(address);
    if (reply.rcode === NO_REPLY) return failed(this.silence(asker, referral, server));
    // Behind a NAT's forward, there is only the reply to go by.
    if (!server?.daemon(NAME_SERVER)) return { addresses: addressesIn(reply.answer), causes: [] };
    if (reply.flags.includes('aa')) return this.fromZone(asker, server, query, reply, alias);
    if (zone === undefined && reply.flags.includes('ra'))
      return this.throughResolver(server, query, reply, alias);
    const cut = reply.authority.find(({ type }) => type === 'NS')?.name;
    if (zone !== undefined && cut !== undefined && cut !== zone && isWithin(cut, zone))
      return this.followReferral(asker, server, query, reply, alias);
    return failed(this.unhelpful(asker, referral, server, query, reply, alias));
  }

  /** The server has answered, but with no record, denial or referral that the asker could use. */
  private unhelpful(
    asker: LiveNode,
    { address, zone, source, origin }: Referral,
    server: LiveNode,
    query: Query,
    reply: DigReply,
    alias?: Cause,
  ): Cause {
    const said = errorIn(reply);
    const own =
      zone === undefined ? zoneAround(query.name, server) : zonesOf(server).find((each) => each === zone);
    if (own && (zone !== undefined || reply.rcode === 'SERVFAIL'))
      return this.unservedZone(server, own, reply);
    const settings = originOfSettings(server);
    if (own && reply.rcode === 'REFUSED')
      return cause(`${server.name} has the zone ${own}, but keeps it from ${asker.name}${said}`, settings);
    const slip = zone !== undefined && mistypedZone(server, zone);
    if (slip) return slip;
    const fault = zone === undefined ? 'does not offer it recursion' : `does not serve the zone ${zone}`;
    const text = `${source} ${formatAddress(address)}, but ${server.name} ${fault}${said}`;
    return cause(alias ? `${alias.text}; ${text}` : text, ...(alias?.origins ?? []), origin, settings);
  }

  private unservedZone(server: LiveNode, zone: DomainName, reply: DigReply): Cause {
    const primaries = primariesOf(server, zone);
    if (primaries.length > 0 && !primaries.some((address) => this.world.ownerOf(address))) {
      const source = `${server.name}'s primary for the zone ${zone} is`;
      return this.silence(
        server,
        { address: primaries[0], source, origin: originOfZone(server, zone) },
        undefined,
      );
    }
    const owners = primaries.flatMap((address) => this.world.ownerOf(address) ?? []);
    const slip = owners.map((primary) => mistypedZone(primary, zone)).find(Boolean);
    if (slip) return slip;
    const problem = server
      .daemon(NAME_SERVER)!
      .views.map(({ secondaries }) => secondaries.get(zone)?.problem)
      .find(Boolean);
    const from = owners.map(({ name }) => name);
    const text =
      problem && !copyOf(server, zone)
        ? `${server.name} could not copy the zone ${zone} from its primary ${from.join(' or ')}: ${problem}`
        : `${server.name} has the zone ${zone}, but gives no answer from it${errorIn(reply)}`;
    return { ...cause(text, originOfZone(server, zone)), because: waysToPrimaries(server, zone) };
  }

  private silence(
    asker: LiveNode,
    { address, source, origin }: Referral,
    server: LiveNode | undefined,
  ): Cause {
    const given = `${source} ${formatAddress(address)}`;
    if (!server) {
      const servers = [...this.world.nodes.values()].filter(({ config }) => config.row(DNS_SERVERS, DEFAULT));
      return cause(`${given}, which no node has${nearMiss(address, servers)}`, origin);
    }
    if (!server.kernel)
      return crashOf(
        this.world,
        server.name,
        `${server.name}, the name server at ${formatAddress(address)}, has crashed`,
      );
    if (!server.daemon(NAME_SERVER) && server.plan.interfaces.length < 2) {
      const obstacles = server.obstacles.map((obstacle) => `: ${obstacle}`).join('');
      const text = `${given}, but ${server.name}, which has that address, runs no DNS service${obstacles}`;
      return unlessHalted(cause(text, origin), 'dns', [server.name]);
    }
    const reach = { kind: 'reach', node: asker.name, address, protocol: 'udp', port: DNS_PORT } as const;
    return {
      ...cause(`${given} (${server.name}), which does not answer ${asker.name}`, origin),
      because: [reach],
    };
  }

  private async fromZone(
    asker: LiveNode,
    server: LiveNode,
    query: Query,
    reply: DigReply,
    alias?: Cause,
  ): Promise<Outcome> {
    const addresses = addressesIn(reply.answer);
    const aliases = reply.answer.flatMap(({ type, data }) => (type === 'CNAME' ? data : []));
    const old = [query.name, ...aliases].map((name) => oldCopy(server, name, this.world)).find(Boolean);
    if (old) return { addresses, causes: [old] };
    if (addresses.length > 0) {
      const { name, type } = reply.answer.at(-1)!;
      const author = authorOf(server, name, this.world);
      const origin = originOfZone(author, name);
      const causes = addresses.map((address) => {
        const record = `${author.name}'s zone has the ${type} record ${name} ${formatAddress(address)}`;
        const owner = this.world.ownerOf(address);
        if (owner) return remark(cause(`${record}, which is ${owner.name}`, origin));
        return cause(
          `${record}, and no node has that address${nearMiss(address, this.world.nodes.values())}`,
          origin,
        );
      });
      return { addresses, causes };
    }
    const last = reply.answer.findLast(({ type }) => type === 'CNAME');
    if (!last) return failed(denial(server, query, reply, this.world, alias));
    const author = authorOf(server, last.name, this.world);
    const link = cause(
      `${author.name}'s CNAME record makes ${last.name} an alias of ${last.data}`,
      originOfZone(author, last.name),
    );
    const target = { ...query, name: last.data };
    if (reply.answer.some(({ name }) => name === last.data))
      return failed({ ...link, text: `${link.text}, which leads back to it` });
    if (reply.authority.some(({ type }) => type === 'SOA'))
      return failed(denial(server, target, reply, this.world, link));
    return this.resolveAt(resolverOf(asker) ? asker : server, target, link);
  }

  private async followReferral(
    asker: LiveNode,
    parent: LiveNode,
    query: Query,
    reply: DigReply,
    alias?: Cause,
  ): Promise<Outcome> {
    const servers: Referral[] = [];
    const causes: Cause[] = [];
    for (const { name: zone, data: host } of reply.authority.filter(({ type }) => type === 'NS')) {
      const origin = originOfZone(parent, host) ?? originOfZone(parent, zone);
      const delegation = `${parent.name} delegates ${zone} to ${host}`;
      const glue = addressesIn(reply.additional.filter(({ name }) => name === host));
      let found: Outcome = { addresses: glue, causes: [] };
      if (glue.length === 0) {
        found = isWithin(host, zone)
          ? failed(cause(`${delegation}, but has no glue record with its address`, origin))
          : await this.resolveAt(asker, { name: host, type: 'A' }, cause(delegation, origin));
      }
      const source = `${delegation}, whose ${glue.length > 0 ? 'glue record says' : 'address is'}`;
      servers.push(...found.addresses.map((address) => ({ address, source, origin, zone })));
      if (found.addresses.length === 0) causes.push(...found.causes);
    }
    const outcome = await this.consultAny(asker, servers, query, alias);
    return outcome.addresses.length > 0 ? outcome : failed(...causes, ...outcome.causes);
  }

  /** As the node's resolver would, if its cache were empty. */
  private async resolveAt(node: LiveNode, query: Query, alias?: Cause): Promise<Outcome> {
    const resolver = resolverOf(node);
    if (!resolver || this.queries > MOST_QUERIES) return failed();
    const { domains, roots } = resolver.config;
    const { forwarders } =
      ancestry(query.name)
        .map((each) => domains?.get(each))
        .find(Boolean) ?? resolver.config;
    const origin = originOfSettings(node);
    const own = node
      .daemon(NAME_SERVER)!
      .views.map(({ authority }) => authority.zoneFor(query))
      .find(Boolean);
    const self = node.kernel!.anyAddress;
    if (own && forwarders.length === 0)
      return this.consult(
        node,
        { address: self, source: `${node.name} is at`, origin, zone: own.origin },
        query,
        alias,
      );
    const servers =
      forwarders.length > 0
        ? forwarders.map((address) => ({ address, origin, source: `${node.name}'s forwarders name` }))
        : roots.map((address) => ({ address, origin, source: `${node.name}'s root hints name`, zone: ROOT }));
    if (servers.length === 0)
      return failed(cause(`${node.name} has no root hints and no forwarders`, origin));
    return this.consultAny(node, servers, query, alias);
  }

  /** If a fresh look-up ends otherwise than the resolver's, its cache is to blame. */
  private async throughResolver(
    node: LiveNode,
    query: Query,
    reply: DigReply,
    alias?: Cause,
  ): Promise<Outcome> {
    const given = addressesIn(reply.answer);
    // Its own zone has not loaded or was not copied, and others need not know of a private one.
    const own = zoneAround(query.name, node);
    if (given.length === 0 && own !== undefined && !copyOf(node, own))
      return failed(this.unservedZone(node, own, reply));
    const fresh = await this.resolveAt(node, query, alias);
    if (fresh.addresses.length === 0) return given.length > 0 ? { addresses: given, causes: [] } : fresh;
    if (given.some((address) => fresh.addresses.includes(address))) return fresh;
    const kept = reply.answer.at(-1) ?? reply.authority.at(0);
    const what = given.length > 0 ? `is ${formatAddress(given[0])}` : 'has no address';
    const stale = kept
      ? `that ${query.name} ${what}, for ${formatDuration(kept.ttl * SECOND)} more`
      : `an old delegation for ${query.name}`;
    const text = `${node.name}'s cache still says ${stale}, but its zone now says ${formatAddress(fresh.addresses[0])}`;
    return { addresses: given, causes: [cause(text)] };
  }
}

function resolverOf(node: LiveNode): Resolver | undefined {
  return node.daemon(NAME_SERVER)?.resolvers.at(0);
}

function nameServerSource(node: LiveNode, world: World): Pick<Referral, 'source' | 'origin'> {
  const { name, config } = node;
  if (resolvConfIn(config)?.nameServers.length)
    return {
      source: `${name}'s name server in ${RESOLV_CONF} is`,
      origin: config.originOf(FILES, RESOLV_CONF, 'text'),
    };
  const lease = config.row(DNS_STUB, DEFAULT)?.nameServers ? undefined : leaseSource(node, world);
  if (lease) return { source: `${lease.giver} hands ${name} the name server`, origin: lease.origin };
  return { source: `${name}'s name server is`, origin: config.originOf(DNS_STUB, DEFAULT, 'nameServers') };
}

function ofHostsFile({ name, config }: LiveNode, host: string, address: Address, world: World): Cause[] {
  if (world.ownerOf(address)) return [];
  const text = `${name}'s /etc/hosts says that ${host} is ${formatAddress(address)}, which no node has`;
  return [
    cause(text + nearMiss(address, world.nodes.values()), config.originOf(FILES, '/etc/hosts', 'text')),
  ];
}

function withoutNameServer(node: LiveNode, name: string, world: World): Cause {
  const lease = leaseSource(node, world);
  if (lease) return cause(`${lease.giver} hands ${node.name} no name server`, lease.origin);
  const alike = name.includes('.') ? undefined : nearest(name, world.nodes.keys());
  const text =
    alike && alike !== name
      ? `no node is named ${name}; did you mean ${alike}?`
      : whyNoNameServer(node.config, node.kernel!);
  return symptom(text, { kind: 'address', node: node.name });
}

function withoutSearchDomain(node: LiveNode, name: string, zone: DomainName, world: World): Cause {
  const lease = leaseSource(node, world);
  const lack = lease ? `${lease.giver} hands ${node.name}` : `${node.name} has`;
  return cause(
    `${lack} no search domain, so ${name} does not become ${parseName(name, zone)}`,
    lease?.origin,
  );
}

function searchOf(node: LiveNode, name: string, candidate: DomainName, world: World): Cause | undefined {
  if (candidate === parseName(name)) return undefined;
  const { name: asker, config, kernel } = node;
  const isWritten = resolvConfIn(config)?.search ?? config.row(DNS_STUB, DEFAULT)?.searchDomain;
  const lease = !isWritten && kernel?.searchDomain && leaseSource(node, world);
  if (lease)
    return cause(
      `${lease.giver} hands ${asker} the search domain ${kernel.searchDomain}, which makes ${name} into ${candidate}`,
      lease.origin,
    );
  const origin = resolvConfIn(config)?.search
    ? config.originOf(FILES, RESOLV_CONF, 'text')
    : config.originOf(DNS_STUB, DEFAULT, 'searchDomain');
  return cause(`${asker}'s search domain makes ${name} into ${candidate}`, origin);
}

async function explainName(
  { node: asker, name, family, address, wasRefused }: QuestionOf<'name'>,
  world: World,
  scope: Scope,
): Promise<Cause[]> {
  const node = world.node(asker);
  const { config, kernel } = node;
  if (address !== undefined && hostsIn(config)?.byName.has(name.toLowerCase()))
    return ofHostsFile(node, name, address, world);
  if (!kernel || world.nodes.has(name) || /^[\d.]+$|:/.test(name)) return [];
  const settings = stubSettings(config, kernel);
  if (settings.nameServers.length === 0)
    return address === undefined ? [withoutNameServer(node, name, world)] : [];
  const given = nameServerSource(node, world);
  const servers = settings.nameServers.map((each) => ({ address: each, ...given }));
  const type = (address === undefined ? family : familyOf(address)) === 6 ? 'AAAA' : 'A';
  const outcomes: Outcome[] = [];
  for (const candidate of candidates(name, settings)) {
    const outcome = await new Inquest(world, scope).consultAny(
      node,
      servers,
      { name: candidate, type },
      searchOf(node, name, candidate, world),
    );
    if (outcome.addresses.length > 0)
      return outcome.causes.filter(({ standing }) => wasRefused || standing !== 'remark');
    outcomes.push(outcome);
  }
  if (address !== undefined) return [];
  const isUnqualified = settings.search.length === 0 && !name.includes('.');
  const zone = isUnqualified ? zoneWith(name, world) : undefined;
  return zone === undefined ? [...outcomes[0].causes] : [withoutSearchDomain(node, name, zone, world)];
}

export async function answerDns(question: Question, world: World, scope: Scope): Promise<Cause[]> {
  try {
    return question.kind === 'name' ? await explainName(question, world, scope) : [];
  } catch (error) {
    if (error instanceof DnsSyntaxError) return [cause(error.message)];
    throw error;
  }
}
