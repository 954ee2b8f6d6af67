// From dhcpd.conf to pools: one for each range, and one for each fixed address.
import type { NodeFile } from '../../../feature/tables/files.ts';
import type { PoolConfig } from '../../../protocols/dhcp/pool.ts';
import {
  contains,
  formatAddress,
  formatPrefix,
  type Ipv4,
  type Ipv4Prefix,
  networkOf,
  prefixOf,
} from '../../../wire/address.ts';
import { type Mac, parseLooseMac } from '../../../wire/ethernet.ts';
import { blockOf, Fault, parseStatements, type Place, type Statement, valueOf } from '../statements.ts';
import {
  addressIn,
  addressList,
  maskIn,
  type Parameters,
  parametersIn,
  type Surroundings,
} from './parameters.ts';

export const TOKENS = /(#.*)|"[^"]*"|[^\s{};,"#]+|\S/g;
const DEFAULT_LEASE = 43_200;
const MAX_LEASE = 86_400;
const MIN_LEASE = 300;
const MAX_POOLS = 10_000;
/** What may be declared in each kind of block. */
const DECLARATIONS: Readonly<Record<string, readonly string[]>> = {
  top: ['shared-network', 'subnet', 'group', 'host'],
  group: ['shared-network', 'subnet', 'group', 'host'],
  'shared-network': ['subnet', 'pool', 'group', 'host'],
  subnet: ['range', 'pool', 'group', 'host'],
  pool: ['range'],
  host: ['hardware', 'fixed-address'],
};

/** Where a statement stands. */
interface Context {
  /** Of the blocks around it, from the file's own inwards. */
  readonly layers: readonly Parameters[];
  readonly network?: string;
}

interface Declared extends Context {
  readonly place: Place;
}

interface Subnet extends Declared {
  readonly prefix: Ipv4Prefix;
  readonly network: string;
}

interface Range extends Declared {
  readonly first: Ipv4;
  readonly last: Ipv4;
}

interface Host extends Declared {
  readonly mac: Mac;
  readonly addresses: readonly Ipv4[];
}

interface PlacedPool {
  readonly pool: PoolConfig;
  readonly place: Place;
}

function macIn(statement: Statement): Mac {
  const word = valueOf(statement, 2);
  const mac = parseLooseMac(word.text);
  if (mac === undefined) throw new Fault(word, `\`${word.text}\` is no Ethernet address`);
  return mac;
}

class Reader {
  private readonly subnets: Subnet[] = [];
  private readonly ranges: Range[] = [];
  private readonly hosts: Host[] = [];

  constructor(private readonly around: Surroundings) {}

  /** A parameter counts for its whole block, wherever in it it stands. */
  block(kind: string, statements: readonly Statement[], outer: Context): Context {
    const own: Parameters = {};
    const context = { ...outer, layers: [...outer.layers, own] };
    for (const statement of statements) {
      if (DECLARATIONS[kind].includes(statement.keyword)) this.declare(statement, context);
      else Object.assign(own, parametersIn(statement, this.around));
    }
    // In a pool, to allow some is to deny the others.
    const permits = statements
      .filter(({ keyword }) => keyword === 'allow')
      .map(({ words }) => words.at(1)?.text);
    if (kind === 'pool' && permits.includes('unknown-clients'))
      own.knownOnly = permits.includes('known-clients') ? undefined : false;
    return context;
  }

  pools(): PlacedPool[] {
    const known = new Set(this.hosts.map(({ mac }) => mac));
    const excluded = new Set(this.hosts.flatMap(({ addresses }) => addresses));
    const poolOf = (
      subnet: Subnet,
      own: Declared,
      fields: Pick<PoolConfig, 'first' | 'last'> & Partial<PoolConfig>,
    ): PlacedPool => {
      const layers = new Set([...subnet.layers, ...own.layers]);
      const given: Parameters = Object.assign({}, ...layers);
      const { router, nameServers = [], domain, maskLength, knownOnly, authoritative } = given;
      const { defaultLease = DEFAULT_LEASE, maxLease = MAX_LEASE, minLease = MIN_LEASE } = given;
      const pool = {
        name: subnet.network,
        subnet: subnet.prefix,
        excluded,
        reservations: new Map<Mac, Ipv4>(),
        router,
        nameServers,
        domain,
        maskLength,
        leaseSeconds: Math.max(Math.min(Math.max(defaultLease, minLease), maxLease), 1),
        restriction: knownOnly === undefined ? undefined : { macs: known, admitted: knownOnly },
        timid: !authoritative,
        ...fields,
      };
      return { pool, place: own.place };
    };
    const fixed = this.hosts.flatMap((host) =>
      host.addresses.flatMap((address) => {
        const subnet = this.subnets.find(({ prefix }) => contains(prefix, address));
        const own = { reservations: new Map([[host.mac, address]]), excluded: new Set([address]) };
        return subnet ? poolOf(subnet, host, { first: address, last: address, ...own }) : [];
      }),
    );
    const dynamic = this.ranges.map((range) =>
      poolOf(this.subnetOf(range), range, { first: range.first, last: range.last }),
    );
    const used = new Set([...fixed, ...dynamic].map(({ pool }) => pool.subnet));
    const bare = this.subnets.filter(({ prefix }) => !used.has(prefix));
    return [...fixed, ...dynamic, ...bare.map((subnet) => poolOf(subnet, subnet, { first: 1, last: 0 }))];
  }

  private subnetOf({ first, last, network, place }: Range): Subnet {
    const subnet = this.subnets.find((each) => each.network === network && contains(each.prefix, first));
    if (subnet && contains(subnet.prefix, last)) return subnet;
    throw new Fault(
      place,
      `bad range, address ${formatAddress(subnet ? last : first)} not in subnet ${network}`,
    );
  }

  private declare(statement: Statement, context: Context): void {
    const { keyword, words } = statement;
    if (this.subnets.length + this.ranges.length + this.hosts.length >= MAX_POOLS)
      throw new Fault(statement, `it has more than the limit of ${MAX_POOLS} subnets, ranges and hosts`);
    if (keyword === 'subnet') this.subnet(statement, context);
    else if (keyword === 'range') this.range(statement, context);
    else if (keyword === 'host') this.host(statement, context);
    else if (keyword in DECLARATIONS) {
      const network = keyword === 'shared-network' ? (words.at(1)?.text ?? '') : context.network;
      this.block(keyword, blockOf(statement), { ...context, network });
    }
  }

  private subnet(statement: Statement, outer: Context): void {
    const [, written, keyword, mask, surplus] = statement.words;
    if (keyword?.text.toLowerCase() !== 'netmask' || !mask || surplus)
      throw new Fault(statement, 'expecting `subnet ADDRESS netmask MASK {`');
    const address = addressIn(written, this.around);
    const prefix = prefixOf(address, maskIn(mask));
    if (networkOf(prefix) !== address)
      throw new Fault(
        statement,
        `subnet ${written.text} netmask ${mask.text}: bad subnet number/mask combination`,
      );
    const network = outer.network ?? formatPrefix(prefix);
    const { layers } = this.block('subnet', blockOf(statement), { ...outer, network });
    this.subnets.push({ prefix, network, layers, place: statement });
  }

  private range(statement: Statement, context: Context): void {
    const words = statement.words.slice(1).filter(({ text }) => text !== 'dynamic-bootp');
    if (words.length === 0 || words.length > 2)
      throw new Fault(words.at(2) ?? statement, 'semicolon expected');
    const ends = words.map((word) => addressIn(word, this.around));
    const [first, last] = [Math.min(...ends), Math.max(...ends)];
    const rival = this.ranges.find((other) => other.first <= last && first <= other.last);
    if (rival)
      throw new Fault(statement, `lease ${formatAddress(Math.max(first, rival.first))} is declared twice!`);
    this.ranges.push({ ...context, first, last, place: statement });
  }

  private host(statement: Statement, outer: Context): void {
    const block = blockOf(statement);
    const [hardware, fixed] = DECLARATIONS.host.map((name) => block.find(({ keyword }) => keyword === name));
    const context = this.block('host', block, outer);
    if (!hardware) return this.around.lacking(statement, 'a host without `hardware ethernet`');
    if (!fixed && block.some(({ keyword }) => keyword === 'option'))
      this.around.lacking(statement, 'giving options to a host without a fixed address');
    const addresses = fixed ? addressList(fixed, 1, this.around) : [];
    this.hosts.push({ ...context, mac: macIn(hardware), addresses, place: statement });
  }
}

/** Throws a Fault. */
export function readDhcpdConf(
  file: NodeFile,
  open: (name: string) => NodeFile | undefined,
  around: Surroundings,
): PlacedPool[] {
  const reader = new Reader(around);
  reader.block('top', parseStatements(file, { tokens: TOKENS, blockEnds: true, open }), { layers: [] });
  return reader.pools();
}
