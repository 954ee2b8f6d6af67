// `dhcpd -6`, `dhcrelay -6` and `dhclient -6`.
import { deleteRow, setRow } from '../../../feature/config.ts';
import { type Call, NotEmulated, Refused } from '../../../feature/utility.ts';
import { ONLY } from '../../../protocols/dhcp/tables.ts';
import type { Dhcpv6Client } from '../../../protocols/dhcp/v6/client.ts';
import { type Pool6Config, splitAddress } from '../../../protocols/dhcp/v6/server.ts';
import {
  DHCPV6_CLIENTS,
  DHCPV6_DEVICES,
  DHCPV6_RELAYS,
  DHCPV6_SERVERS,
} from '../../../protocols/dhcp/v6/tables.ts';
import { contains, formatPrefix, lastAddressOf, networkOf, prefixOf } from '../../../wire/address.ts';
import { ALL_DHCP_AGENTS, DHCPV6_SERVER_PORT } from '../../../wire/dhcpv6.ts';
import {
  type Ipv6,
  type Ipv6Prefix,
  isLinkLocal,
  parseIpv6,
  parseIpv6Cidr,
} from '../../../wire/ipv6-address.ts';
import { type IscArguments, requirePort, tellLacking, startUnlessFaulty } from '../daemon.ts';
import {
  blockOf,
  Fault,
  namesIn,
  parseStatements,
  type Statement,
  valueOf,
  type Word,
} from '../statements.ts';
import { TOKENS } from './dhcpd-conf.ts';

const HARMLESS = namesIn(
  'authoritative log-facility ddns-update-style max-lease-time allow dhcpv6-lease-file-name',
);
const MAX_OFFSET = 0xffff_ffff;

type Terms = Pick<Pool6Config, 'nameServers' | 'domains' | 'leaseSeconds' | 'preferredSeconds'>;

function addressIn(word: Word): Ipv6 {
  const address = parseIpv6(word.text);
  if (!address) throw new Fault(word, `Invalid IPv6 address \`${word.text}\``);
  return address;
}

function prefixIn(word: Word): Ipv6Prefix {
  const written = parseIpv6Cidr(word.text);
  if (!written) throw new Fault(word, `expecting an IPv6 prefix, not \`${word.text}\``);
  return prefixOf(written.address, written.length);
}

function secondsIn(statement: Statement): number {
  const word = valueOf(statement);
  if (!/^\d{1,9}$/.test(word.text)) throw new Fault(word, 'expecting a number of seconds');
  return Math.max(Number(word.text), 1);
}

/** The block's parameters, over those of the blocks around it. */
function termsIn(
  call: Call,
  statements: readonly Statement[],
  outer: Terms,
  declarations: readonly string[],
): Terms {
  const terms = { ...outer };
  for (const statement of statements) {
    const { keyword, words } = statement;
    const name = keyword === 'option' ? (words.at(1)?.text ?? keyword) : keyword;
    const values = words.slice(2).filter(({ text }) => text !== ',');
    if (name === 'dhcp6.name-servers') terms.nameServers = values.map(addressIn);
    else if (name === 'dhcp6.domain-search') terms.domains = values.map(({ text }) => text);
    else if (name === 'default-lease-time') terms.leaseSeconds = secondsIn(statement);
    else if (name === 'preferred-lifetime') terms.preferredSeconds = secondsIn(statement);
    else if (!declarations.includes(name) && !HARMLESS.has(name))
      tellLacking(call, statement, `\`${name}\` for DHCPv6`);
  }
  return terms;
}

/** Of a range that is longer than 2^32 addresses, only the start is used. */
function rangeIn(statement: Statement, subnet: Ipv6Prefix): Pick<Pool6Config, 'base' | 'first' | 'last'> {
  const { words } = statement;
  if (words.length < 2 || words.length > 3)
    throw new Fault(statement, 'expecting `range6 LOW HIGH;` or `range6 PREFIX;`');
  const ends =
    words.length === 3
      ? words.slice(1).map(addressIn)
      : [networkOf(prefixIn(words[1])), lastAddressOf(prefixIn(words[1])) as Ipv6];
  if (!ends.every((address) => contains(subnet, address)))
    throw new Fault(statement, 'range6 is outside the subnet');
  const [low, high] = ends.map(splitAddress);
  return {
    base: low.base,
    first: Math.max(low.offset, 1),
    last: high.base === low.base ? high.offset : MAX_OFFSET,
  };
}

function poolsIn(call: Call, statements: readonly Statement[]): Pool6Config[] {
  const usual = termsIn(call, statements, { nameServers: [], domains: [], leaseSeconds: 43_200 }, [
    'subnet6',
  ]);
  return statements
    .filter(({ keyword }) => keyword === 'subnet6')
    .flatMap((statement) => {
      const subnet = prefixIn(statement.words.at(-1)!);
      const block = blockOf(statement).flatMap((each) => (each.keyword === 'pool6' ? blockOf(each) : each));
      const common = {
        name: formatPrefix(subnet),
        subnet,
        excluded: new Set<number>(),
        reservations: new Map(),
        ...termsIn(call, block, usual, ['range6']),
      };
      const ranges = block.filter(({ keyword }) => keyword === 'range6').map((each) => rangeIn(each, subnet));
      const empty = { base: networkOf(subnet), first: 1, last: 0 };
      return (ranges.length > 0 ? ranges : [empty]).map((range) => Object.assign(range, common));
    });
}

export function startIpv6Server(call: Call, options: IscArguments): number {
  const path = options.all('cf').at(-1) ?? '/etc/dhcp/dhcpd.conf';
  const file = call.readFile(path);
  if (!file) throw new Refused(`dhcpd: Can't open ${path}: No such file or directory`);
  return startUnlessFaulty(call, 'dhcpd', () => {
    const pools = poolsIn(
      call,
      parseStatements(file, { tokens: TOKENS, blockEnds: true, open: (name) => call.readFile(name) }),
    );
    if (options.has('t')) return;
    requirePort(call, 'dhcpd', DHCPV6_SERVER_PORT);
    const interfaces = call.kernel.interfaces
      .filter(({ name }) => options.operands.length === 0 || options.operands.includes(name))
      .filter(({ ipv6 }) =>
        ipv6?.addresses.some(({ address }) => pools.some(({ subnet }) => contains(subnet, address))),
      )
      .map(({ name }) => name);
    if (interfaces.length === 0)
      throw new Refused('dhcpd: No subnet6 declaration. Not configured to listen on any interfaces!');
    call.apply([setRow(DHCPV6_SERVERS, ONLY, { pools, interfaces }, call.origin)]);
  });
}

/** `-l` and `-u` take `[ADDRESS%]DEVICE`. */
export function startIpv6Relay(call: Call, options: IscArguments): void {
  const [lower, upper] = ['l', 'u'].map((option) =>
    options.all(option).map((word) => {
      const [dev, written] = word.split('#')[0].split('%').toReversed();
      const address = written === undefined ? ALL_DHCP_AGENTS : parseIpv6(written);
      if (!address) throw new Refused(`dhcrelay: Bad address ${written}`);
      if (!call.kernel.interface(dev))
        throw new Refused(`dhcrelay: Error getting hardware address for "${dev}": No such device`);
      return { address, dev };
    }),
  );
  if (lower.length === 0 || upper.length === 0)
    throw new Refused('dhcrelay: Must specify at least one lower and one upper interface.');
  requirePort(call, 'dhcrelay', DHCPV6_SERVER_PORT);
  const servers = upper.map((each) =>
    each.address === ALL_DHCP_AGENTS || isLinkLocal(each.address) ? each : { address: each.address },
  );
  call.apply([setRow(DHCPV6_RELAYS, ONLY, { servers, lans: lower.map(({ dev }) => dev) }, call.origin)]);
}

/** Starts or ends the clients, and gives those that now ask. */
export function turnIpv6Clients(
  call: Call,
  options: IscArguments,
  devices: readonly string[],
): Dhcpv6Client[] {
  if (options.has('P') || options.has('T'))
    throw new NotEmulated('DHCPv6 for prefixes or temporary addresses');
  const running = (): Dhcpv6Client[] =>
    call.node.daemon(DHCPV6_CLIENTS)?.clients.filter(({ iface }) => devices.includes(iface.name)) ?? [];
  if (options.has('r') || options.has('x')) {
    if (options.has('r')) for (const client of running()) client.release();
    call.apply(devices.map((dev) => deleteRow(DHCPV6_DEVICES, dev, call.origin)));
    return [];
  }
  for (const client of running()) client.renew();
  call.apply(
    devices.map((dev) =>
      setRow(DHCPV6_DEVICES, dev, { dev, asks: options.has('S') ? 'settings' : 'address' }, call.origin),
    ),
  );
  return running();
}
