// `named`, `rndc` and BIND's two checkers.
import type { Edit } from '../../../feature/config.ts';
import { type Call, NotEmulated, Refused, type Service, type Utility } from '../../../feature/utility.ts';
import type { LiveNode } from '../../../feature/world.ts';
import { DEFAULT, DNS_SERVERS, DNS_VIEWS, DNS_ZONES, NAME_SERVER } from '../../../protocols/dns/tables.ts';
import type { ZoneConfig } from '../../../protocols/dns/view.ts';
import { DnsSyntaxError } from '../../../wire/dns/escapes.ts';
import { DNS_PORT } from '../../../wire/dns/message.ts';
import { type DomainName, parseName } from '../../../wire/dns/name.ts';
import { soaFields } from '../../../wire/dns/record.ts';
import {
  defaultsOf,
  iscArguments,
  originOf,
  replaceRows,
  requirePort,
  startUnlessFaulty,
  unlessFaulty,
} from '../daemon.ts';
import { Fault } from '../statements.ts';
import { DEBIAN_FILES, NAMED_CONF } from './debian.ts';
import { NamedConf } from './named-conf.ts';
import { readZoneFile } from './zone-file.ts';

export const DNS_TABLES = [DNS_SERVERS, DNS_VIEWS, DNS_ZONES];
const RNDC_COMMANDS = [
  'flush',
  'reload',
  'reconfig',
  'dumpdb',
  'status',
  'stop',
  'halt',
  'refresh',
  'retransfer',
];

function isActive({ config }: LiveNode): boolean {
  const server = config.row(DNS_SERVERS, DEFAULT);
  return server !== undefined && server.program !== 'dnsmasq';
}

/** A zone that no longer loads is served as it was. */
function keepingLoaded(edit: Edit, { config }: LiveNode): Edit {
  const isBroken = edit.table === DNS_ZONES && (edit.fields as ZoneConfig).problem !== undefined;
  const zone = isBroken ? config.row(DNS_ZONES, edit.key)?.zone : undefined;
  return zone ? { ...edit, fields: { ...edit.fields, zone, problem: undefined } } : edit;
}

function load(call: Call, path: string): void {
  const { edits, zoneErrors } = new NamedConf(call, path);
  for (const { place, message } of zoneErrors)
    call.skip({ origin: originOf(place), kind: 'refused', message });
  replaceRows(
    call,
    DNS_TABLES,
    edits.map((edit) => keepingLoaded(edit, call.node)),
  );
}

function start(call: Call, args: readonly string[]): number {
  const options = iscArguments('named', args, '4 6 f g', 'c u n d L p t');
  for (const option of ['6', 'p', 't'])
    if (options.has(option)) throw new NotEmulated(`\`named -${option}\``);
  requirePort(call, 'named', DNS_PORT);
  return startUnlessFaulty(call, 'named', () => load(call, options.all('c').at(-1) ?? NAMED_CONF));
}

/** A server that the topology set up has no files to read again. */
function reload(call: Call): number {
  const { file } = call.node.config.row(DNS_SERVERS, DEFAULT)!;
  return file === undefined
    ? 0
    : unlessFaulty(call, 'named keeps its old configuration', () => load(call, file));
}

function dumpCache(call: Call): void {
  const { file = NAMED_CONF } = call.node.config.row(DNS_SERVERS, DEFAULT)!;
  const lines = call.node
    .daemon(NAME_SERVER)!
    .views.flatMap(({ config, resolver }) => [
      `;\n; Cache dump of view '${config.name === DEFAULT ? '_default' : config.name}'\n;`,
      ...(resolver?.cache.list() ?? []).flatMap(({ question: { name, type }, finding: { kind, records } }) =>
        kind === 'NXDOMAIN' || kind === 'NODATA'
          ? `${name}\t${records[0].ttl}\t\\-${type === '*' ? 'ANY' : type}\t;-$${kind === 'NODATA' ? 'NXRRSET' : kind}`
          : [
              `; ${kind === 'referral' ? 'glue' : 'answer'}`,
              ...records.map((each) => `${each.name}\t${each.ttl}\t${each.type}\t${each.data}`),
            ],
      ),
    ]);
  const { dumpFile } = new NamedConf({ readFile: (path) => call.readFile(path), skip() {} }, file);
  call.writeFile(dumpFile, `${lines.join('\n')}\n; Dump complete\n`);
}

function rndc(call: Call): number | void {
  const [command, zone] = call.args;
  if (command === undefined) throw new Refused(`Usage: rndc ${RNDC_COMMANDS.join('|')}`);
  if (!isActive(call.node)) throw new Refused('rndc: connect failed: 127.0.0.1#953: connection refused');
  const { views, resolvers } = call.node.daemon(NAME_SERVER)!;
  switch (command) {
    case 'flush':
      return resolvers.forEach(({ cache }) => cache.clear());
    case 'reload':
    case 'reconfig':
      if (reload(call) !== 0) throw new Refused(`rndc: '${command}' failed: failure`);
      return call.print(
        command === 'reconfig' ? '' : zone ? 'zone reload queued\n' : 'server reload successful\n',
      );
    case 'dumpdb':
      return unlessFaulty(call, 'there is no dump', () => dumpCache(call));
    case 'status':
      call.print(`number of zones: ${views.reduce((sum, { zones }) => sum + zones.size, 0)}\n`);
      return call.print('server is up and running\n');
    case 'stop':
    case 'halt':
      return replaceRows(call, DNS_TABLES);
    case 'refresh':
    case 'retransfer': {
      const secondaries = views.flatMap((view) => view.secondaries.get(zoneName(zone ?? '.')) ?? []);
      if (secondaries.length === 0) throw new Refused(`rndc: '${command}' failed: not found`);
      return secondaries.forEach((secondary) => secondary.takeNotice());
    }
    default:
      throw new NotEmulated(`\`rndc ${command}\``);
  }
}

function zoneName(text: string): DomainName {
  try {
    return parseName(text);
  } catch (error) {
    throw error instanceof DnsSyntaxError ? new Refused(error.message) : error;
  }
}

function checkConf(call: Call): number {
  const options = iscArguments(call.name, call.args, 'z j', 't');
  let faults: readonly Fault[];
  try {
    const reading = { readFile: (path: string) => call.readFile(path), skip() {} };
    const { zoneErrors } = new NamedConf(reading, options.operands.at(0) ?? NAMED_CONF);
    faults = options.has('z') ? zoneErrors : [];
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    faults = [error];
  }
  for (const { located } of faults) call.printError(`${located}\n`);
  return Number(faults.length > 0);
}

function checkZone(call: Call): number {
  const options = iscArguments(call.name, call.args, 'q d', 'i k');
  const [name, path] = options.operands;
  if (path === undefined) throw new Refused('usage: named-checkzone [-q] zonename filename');
  const open = (each: string): ReturnType<Call['readFile']> => call.readFile(each);
  const file = open(path);
  if (!file) throw new Refused(`zone ${name}/IN: loading from master file ${path} failed: file not found`);
  const { zone, errors, warnings } = readZoneFile(zoneName(name), file, { open });
  const verdict =
    errors.length > 0 ? 'not loaded due to errors.' : `loaded serial ${soaFields(zone.soa).serial}\nOK`;
  const lines = [...[...warnings, ...errors].map(({ located }) => located), `zone ${name}/IN: ${verdict}`];
  if (!options.has('q')) call.print(`${lines.join('\n')}\n`);
  return Number(errors.length > 0);
}

export const bindService: Service = {
  names: ['named', 'bind9', 'bind'],
  summary: 'BIND Domain Name Server',
  files: DEBIAN_FILES,
  isActive,
  start: (call) =>
    start(call, [...defaultsOf(call, 'bind9', 'OPTIONS'), ...defaultsOf(call, 'named', 'OPTIONS')]),
  stop: (call) => replaceRows(call, DNS_TABLES),
  reload,
};

export const bindUtilities: readonly Utility[] = [
  {
    names: ['named'],
    summary: 'start BIND from named.conf',
    example: 'ns: named -c /etc/bind/named.conf',
    run: (call) => start(call, call.args),
  },
  {
    names: ['rndc'],
    summary: 'make BIND reload its files, or flush or dump its cache',
    example: 'ns: rndc reload',
    run: rndc,
    complete: (args) => (args.length === 0 ? RNDC_COMMANDS : []),
  },
  {
    names: ['named-checkconf'],
    summary: 'check named.conf; with -z, its zones too',
    example: 'ns: named-checkconf',
    run: checkConf,
  },
  {
    names: ['named-checkzone'],
    summary: "check a zone's file",
    example: 'ns: named-checkzone example.com /etc/bind/db.example',
    run: checkZone,
  },
];
