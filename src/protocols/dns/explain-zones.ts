// For `why`: which server has a zone, where it is written, and what it lacks.
import { isDeepStrictEqual } from 'node:util';
import type { Origin } from '../../feature/config.ts';
import { isSlip } from '../../feature/near-miss.ts';
import { type Cause, cause, type Question } from '../../feature/question.ts';
import { originOfRow } from '../../feature/reasoning.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { nearest } from '../../text/words.ts';
import type { Address } from '../../wire/address.ts';
import { DNS_PORT, type Question as Query } from '../../wire/dns/message.ts';
import { ancestry, type DomainName, isWithin, parseName, ROOT } from '../../wire/dns/name.ts';
import { soaFields } from '../../wire/dns/record.ts';
import type { DigReply } from './inquiry.ts';
import { isNewer } from './secondary.ts';
import { DEFAULT, DNS_SERVERS, DNS_VIEWS, DNS_ZONES, NAME_SERVER } from './tables.ts';
import type { Zone } from './zone.ts';

export function originOfZone({ config }: LiveNode, name: DomainName): Origin | undefined {
  const zones = [...config.rows(DNS_ZONES)].filter(([, { origin }]) => isWithin(name, origin));
  const closest = zones.sort(([, a], [, b]) => b.origin.length - a.origin.length).at(0);
  return closest && originOfRow(config, DNS_ZONES, closest[0]);
}

export function originOfSettings({ config }: LiveNode): Origin | undefined {
  return originOfRow(config, DNS_VIEWS, DEFAULT) ?? config.originOf(DNS_SERVERS, DEFAULT);
}

export function primariesOf(server: LiveNode, zone: DomainName): Address[] {
  return server.daemon(NAME_SERVER)!.views.flatMap(({ zones }) => zones.get(zone)?.primaries ?? []);
}

export function zonesOf(server: LiveNode): DomainName[] {
  return server.daemon(NAME_SERVER)?.views.flatMap(({ zones }) => [...zones.keys()]) ?? [];
}

/** The server's closest zone to the name. */
export function zoneAround(name: DomainName, server: LiveNode): DomainName | undefined {
  const zones = new Set(zonesOf(server));
  return ancestry(name).find((each) => zones.has(each));
}

/** Where a name's records are written: a secondary has only a copy. */
export function authorOf(server: LiveNode, name: DomainName, world: World): LiveNode {
  const zone = zoneAround(name, server);
  const address = zone === undefined ? undefined : primariesOf(server, zone).at(0);
  return (address === undefined ? undefined : world.ownerOf(address)) ?? server;
}

/** A secondary says something else of the name than its primary does. */
export function oldCopy(server: LiveNode, name: DomainName, world: World): Cause | undefined {
  const [zone, author] = [zoneAround(name, server), authorOf(server, name, world)];
  if (zone === undefined || author === server) return undefined;
  const [copy, original] = [copyOf(server, zone), copyOf(author, zone)];
  if (!copy || !original || isDeepStrictEqual(dataAt(name, copy), dataAt(name, original))) return undefined;
  const [had, has] = [copy, original].map(({ soa }) => soaFields(soa).serial);
  if (isNewer(has, had)) {
    const text = `${server.name} has an old copy of ${author.name}'s zone ${zone}, with the serial ${had} and not ${has}`;
    return { ...cause(text, originOfZone(server, name)), because: waysToPrimaries(server, zone) };
  }
  return cause(
    `${author.name} has changed ${name}, but has not raised the zone's serial above ${had}, so ${server.name} keeps its old copy`,
    originOfZone(author, name),
  );
}

function dataAt(name: DomainName, zone: Zone): Set<string> {
  const records = [...zone.records()].filter((record) => record.name === name && record.type !== 'SOA');
  return new Set(records.map(({ type, data }) => `${type} ${data}`));
}

export function waysToPrimaries(server: LiveNode, zone: DomainName): Question[] {
  return primariesOf(server, zone).map((address) => ({
    kind: 'reach',
    node: server.name,
    address,
    protocol: 'tcp',
    port: DNS_PORT,
  }));
}

export function copyOf(server: LiveNode, origin: DomainName): Zone | undefined {
  return server
    .daemon(NAME_SERVER)
    ?.views.map(({ authority }) => authority.zones.get(origin))
    .find(Boolean);
}

/** A zone below `parent` that holds the name, and a server that has it. */
function orphanedZone(name: DomainName, parent: DomainName, world: World): string | undefined {
  for (const server of world.nodes.values()) {
    const zone = zoneAround(name, server);
    if (zone !== undefined && zone !== parent && isWithin(zone, parent))
      return `${zone}, which ${server.name} serves`;
  }
  return undefined;
}

/** A zone that has a record for the name under its own. */
export function zoneWith(label: string, world: World): DomainName | undefined {
  for (const server of world.nodes.values()) {
    const found = zonesOf(server).find((origin) => {
      const zone = origin === ROOT ? undefined : copyOf(server, origin);
      return zone && dataAt(parseName(label, origin), zone).size > 0;
    });
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The server lacks a zone that others look for there, and has one of nearly that name. */
export function mistypedZone(server: LiveNode, wanted: DomainName): Cause | undefined {
  const zones = zonesOf(server);
  const alike = zones.includes(wanted) ? undefined : zones.find((each) => isSlip(each, wanted));
  if (alike === undefined) return undefined;
  const text = `${server.name} has a zone named ${alike}, where ${wanted} is probably meant`;
  return cause(text, originOfZone(server, alike));
}

/** What a zone lacks, and the record that was probably meant. */
export function denial(
  server: LiveNode,
  { name, type }: Query,
  reply: DigReply,
  world: World,
  alias?: Cause,
): Cause {
  const origin = reply.authority.find((record) => record.type === 'SOA')?.name ?? ROOT;
  const zone = copyOf(server, origin);
  const author = authorOf(server, name, world);
  const names = new Set(Array.from(zone?.records() ?? [], (record) => record.name));
  const relative = (each: DomainName): string => each.slice(0, -origin.length);
  const doubled = names.has(name + origin) ? name + origin : undefined;
  const alike = nearest(
    relative(name),
    [...names].filter((each) => each !== name && each !== origin).map(relative),
  );
  const isDoubled = origin !== ROOT && relative(name).endsWith(`.${origin}`);
  const child = ancestry(name).findLast((each) => each !== origin && isWithin(each, origin));
  const orphan = reply.rcode === 'NXDOMAIN' && !isDoubled && !doubled && orphanedZone(name, origin, world);
  let hint = '';
  if (isDoubled) hint = '; a final dot is missing';
  else if (doubled) hint = `; it has ${doubled}, where a final dot is missing`;
  else if (reply.rcode === 'NXDOMAIN' && alike) hint = `; it has ${alike}${origin}`;
  const lacking =
    child === name || isDoubled || reply.rcode !== 'NXDOMAIN'
      ? `${type} record for ${name}`
      : `record for ${name}, and no delegation of ${child}`;
  const text = `${author.name}'s zone ${origin} has no ${orphan ? `delegation of ${orphan}` : lacking + hint}`;
  return cause(
    alias ? `${alias.text}, but ${text}` : text,
    ...(alias?.origins ?? []),
    originOfZone(author, name),
  );
}
