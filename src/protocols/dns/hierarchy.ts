// The shorthand `systems: { dns }`: from a few names it writes the zones that an administrator would have.
import type { Path } from '../../feature/document.ts';
import { fixedAddressOf, ipv6AddressOfNode } from '../../feature/peers.ts';
import { oncePerPlan, type Plan } from '../../feature/plan.ts';
import type { ValueOf } from '../../feature/setting.ts';
import { SECOND } from '../../sim/time.ts';
import { noSuch } from '../../text/words.ts';
import { type Address, familyOf, formatAddress, parseAddress } from '../../wire/address.ts';
import { DnsSyntaxError } from '../../wire/dns/escapes.ts';
import { ancestry, childOf, type DomainName, parentOf, reverseName, ROOT } from '../../wire/dns/name.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import { ADDRESS_TYPES } from './families.ts';
import { readMasterFile } from './master-file.ts';
import { addressesIn } from './resolver.ts';
import { DNS_SERVICE, DNS_SYSTEM } from './settings.ts';
import { loadZone } from './zone-files.ts';
import { Zone } from './zone.ts';

const DEFAULT_TTL = 300;
const DELEGATION_TTL = 86_400;
/** Refresh, retry and expire. */
const SOA_TIMES = '3600 60 604800';
/** By family: where reverse names are, and how many labels lie below the zone of a /24 or a /64. */
const REVERSE = { 4: { root: 'in-addr.arpa.', depth: 1 }, 6: { root: 'ip6.arpa.', depth: 16 } } as const;

interface HierarchyZone {
  readonly zone: Zone;
  /** The primary, then the secondaries. */
  readonly servers: readonly string[];
  /** Its primary has a master file for it, so nothing is added to it. */
  readonly written: boolean;
}

type Settings = ValueOf<typeof DNS_SYSTEM>;

class Hierarchy {
  readonly zones = new Map<DomainName, HierarchyZone>();
  readonly errors: { path: Path; message: string }[] = [];
  private readonly ttl: number;

  constructor(
    private readonly plan: Plan,
    private readonly settings: Settings,
  ) {
    const {
      root,
      tld = root,
      zones = new Map<DomainName, string[]>(),
      names = new Map<DomainName, string[]>(),
    } = settings;
    this.ttl = settings.ttl === undefined ? DEFAULT_TTL : Math.floor(settings.ttl / SECOND);
    for (const [origin, servers] of zones) this.open(origin, servers);
    this.open(ROOT, root);
    for (const name of [...zones.keys(), ...names.keys()]) this.open(ancestry(name).at(-2) ?? ROOT, tld);
    for (const [name, values] of names) {
      for (const [index, value] of values.entries())
        this.guard(['names', name, index], () => this.addName(name, value));
    }
    for (const origin of this.zones.keys()) this.guard(['zones', origin], () => this.delegate(origin));
  }

  private guard([key, name, ...rest]: [string, DomainName, ...Path], action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof DnsSyntaxError)) throw error;
      this.errors.push({ path: DNS_SYSTEM.pathIn(this.plan, key, name, ...rest), message: error.message });
    }
  }

  private open(origin: DomainName, servers: readonly string[]): void {
    if (this.zones.has(origin)) return;
    const source = DNS_SERVICE.of(this.plan.nodes.get(servers[0])!)?.zones?.get(origin);
    const written = source !== undefined;
    const zone = written ? loadZone(this.plan.files, origin, source).zone : new Zone(origin);
    this.zones.set(origin, { zone, servers, written });
    if (written) return;
    // Servers are named a.ns.ZONE, b.ns.ZONE and so on, which leaves ns1 and its like to the user.
    const domain = childOf(origin === ROOT ? 'root-servers' : 'ns', origin);
    const hosts = servers.map((_, index) => childOf((10 + index).toString(36), domain));
    const data = `${hosts[0]} ${childOf('hostmaster', origin)} 1 ${SOA_TIMES} ${this.ttl}`;
    zone.add({ name: origin, ttl: DELEGATION_TTL, type: 'SOA', data });
    for (const [index, host] of hosts.entries()) {
      zone.add({ name: origin, ttl: DELEGATION_TTL, type: 'NS', data: host });
      for (const record of this.addressesOf(servers[index]))
        zone.add({ name: host, ttl: DELEGATION_TTL, ...record });
    }
  }

  private addressesOf(name: string): Pick<DnsRecord, 'type' | 'data'>[] {
    const node = this.plan.nodes.get(name)!;
    const addresses = [fixedAddressOf(node), ipv6AddressOfNode(node, undefined)].filter(
      (each) => each !== undefined,
    );
    if (addresses.length === 0) throw new DnsSyntaxError(`${name} needs a fixed address to have a name`);
    return addresses.map((address) => ({
      type: ADDRESS_TYPES[familyOf(address)],
      data: formatAddress(address),
    }));
  }

  private holderOf(name: DomainName): HierarchyZone {
    return this.zones.get(ancestry(name).find((each) => this.zones.has(each))!)!;
  }

  /** What follows the name in a master file. */
  private recordText(value: string): string {
    if (/\s/.test(value)) return value;
    if (parseAddress(value) !== undefined || /^[\d.]+$/.test(value)) return `A ${value}`;
    if (value.includes(':')) return `AAAA ${value}`;
    if (value.includes('.')) return `CNAME ${value}`;
    throw new DnsSyntaxError(noSuch('node', value, this.plan.nodes.keys()));
  }

  private addName(name: DomainName, value: string): void {
    const holder = this.holderOf(name);
    if (holder.written) {
      throw new DnsSyntaxError(
        `${holder.servers[0]} has a master file for ${holder.zone.origin}. Write ${name} in that file`,
      );
    }
    const records = this.plan.nodes.has(value.trim())
      ? this.addressesOf(value.trim()).map(({ type, data }) => `${type} ${data}`)
      : [this.recordText(value.trim()).replaceAll(/[\r\n]/g, ' ')];
    const text = [`$TTL ${this.ttl}`, ...records.map((record) => `${name} ${record}`)].join('\n');
    const accept = (record: DnsRecord): undefined => {
      holder.zone.add(record);
      if (!name.startsWith('*.')) for (const address of addressesIn([record])) this.addPointer(address, name);
    };
    const [problem] = readMasterFile({ text }, { origin: ROOT, accept, read: () => '' });
    if (problem) throw new DnsSyntaxError(problem.message);
  }

  /** The first name of an address is its PTR. A /24's or a /64's zone goes to the servers of its first such name. */
  private addPointer(address: Address, target: DomainName): void {
    const reverse = REVERSE[familyOf(address)];
    const name = reverseName(address);
    const { root, tld = root, names } = this.settings;
    this.open(parentOf(reverse.root), tld);
    const listed = this.holderOf(name).zone.origin;
    if (listed === reverse.root || listed === parentOf(reverse.root)) {
      this.open(ancestry(name)[reverse.depth], this.holderOf(target).servers);
    }
    const { zone, written } = this.holderOf(name);
    if (written || names?.has(name) || zone.recordsAt(name, 'PTR').length > 0) return;
    zone.add({ name, ttl: this.ttl, type: 'PTR', data: target });
  }

  private delegate(origin: DomainName): void {
    const parent = this.holderOf(parentOf(origin));
    if (origin === ROOT || parent.written) return;
    const { zone } = this.zones.get(origin)!;
    const servers = zone.recordsAt(origin, 'NS');
    for (const record of [...servers, ...zone.addressesFor(servers)]) parent.zone.add(record);
  }
}

/** Each zone must have a server with a fixed address; `checkSystem` sees to that first. */
export const hierarchyOf = oncePerPlan((plan): Pick<Hierarchy, 'zones' | 'errors'> | undefined => {
  const settings = DNS_SYSTEM.of(plan);
  return settings && new Hierarchy(plan, settings);
});
