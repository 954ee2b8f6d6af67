import { DnsSyntaxError } from '../../wire/dns/escapes.ts';
import {
  ancestry,
  childOf,
  type DomainName,
  isWithin,
  parentOf,
  replaceSuffix,
} from '../../wire/dns/name.ts';
import { type DnsRecord, negativeSoa, targetOf, withEqualTtls } from '../../wire/dns/record.ts';

/** What a zone, a cache or a server knows of one name and type. */
export interface Finding {
  readonly kind: 'answer' | 'alias' | 'referral' | 'NODATA' | 'NXDOMAIN' | 'YXDOMAIN';
  /**
   * The answer; the CNAME, after any DNAME that it was made from; the delegation's NS records; for a negative finding
   * the SOA; or for YXDOMAIN the DNAME that makes too long a name.
   */
  readonly records: readonly DnsRecord[];
}

/** More of one name could not be sent in one message, and finding duplicates among them would be slow. */
const MAX_RECORDS_OF_A_NAME = 4000;
/** These may stand beside a CNAME (RFC 4035 §2.5). */
const DNSSEC_TYPES = new Set(['RRSIG', 'NSEC']);
/** As NSD chooses. */
const BEST_FOR_ANY = new Set(['A', 'AAAA', 'MX', 'PTR', 'SOA']);

/** A DNAME stands for a CNAME at each name below its owner (RFC 6672 §3.2). */
function redirect(name: DomainName, type: string, dname: DnsRecord): Finding {
  const data = replaceSuffix(name, dname.name, dname.data);
  if (data === undefined) return { kind: 'YXDOMAIN', records: [dname] };
  const alias = { name, ttl: dname.ttl, type: 'CNAME', data };
  return { kind: type === 'CNAME' ? 'answer' : 'alias', records: [dname, alias] };
}

/** The records of one zone. It is filled once, and never changes after that. */
export class Zone {
  size = 0;
  /** A name that has only descendants is here too, with no records (RFC 4592 §2.2.2). */
  private readonly nodes = new Map<DomainName, DnsRecord[]>();
  /** The DNAME records, by their owners. */
  private readonly redirections = new Map<DomainName, DnsRecord>();

  constructor(readonly origin: DomainName) {
    this.nodes.set(origin, []);
  }

  /** Throws a DnsSyntaxError for records that make no zone. */
  static of(origin: DomainName, records: Iterable<DnsRecord>): Zone {
    const zone = new Zone(origin);
    for (const record of records) zone.add(record);
    return zone;
  }

  get soa(): DnsRecord {
    return this.recordsAt(this.origin, 'SOA')[0];
  }

  /** Throws a DnsSyntaxError for a record that cannot be in the zone, and returns a warning for an odd one. */
  add(record: DnsRecord): string | undefined {
    const { name, type } = record;
    if (!isWithin(name, this.origin)) throw new DnsSyntaxError(`${name} is outside the zone ${this.origin}`);
    if (type === 'SOA' && name !== this.origin) {
      throw new DnsSyntaxError(`the SOA record belongs at ${this.origin}, not at ${name}`);
    }
    const others = this.nodes.get(name) ?? [];
    if (others.some((other) => other.data === record.data && other.type === type)) return undefined;
    this.refuseClash(record, others);
    const sibling = others.find((other) => other.type === type);
    if (others.length > 0) others.push(record);
    else this.nodes.set(name, [record]);
    for (let above = name; above !== this.origin;) {
      above = parentOf(above);
      if (this.nodes.has(above)) break;
      this.nodes.set(above, []);
    }
    this.size++;
    if (type === 'DNAME') this.redirections.set(name, record);
    if (!sibling || sibling.ttl === record.ttl || type === 'RRSIG') return undefined;
    this.nodes.set(name, withEqualTtls(others));
    return `the ${type} records of ${name} differ in TTL: ${sibling.ttl} and ${record.ttl}. They all get the lower one`;
  }

  /** The SOA comes first. */
  *records(): Generator<DnsRecord> {
    yield this.soa;
    for (const records of this.nodes.values())
      for (const record of records) if (record.type !== 'SOA') yield record;
  }

  /** As they are stored, even below a delegation. */
  recordsAt(name: DomainName, type: string): DnsRecord[] {
    return this.nodes.get(name)?.filter((record) => record.type === type) ?? [];
  }

  /** The DNAME above a name, which hides all that is stored there (RFC 6672 §2.4). */
  redirectionOf(name: DomainName): DnsRecord | undefined {
    if (this.redirections.size === 0) return undefined;
    const above = ancestry(name).findLast((each) => each !== name && this.redirections.has(each));
    return above === undefined ? undefined : this.redirections.get(above);
  }

  /** The addresses that it has of the hosts that these records point to. */
  addressesFor(records: readonly DnsRecord[]): DnsRecord[] {
    const hosts = new Set(records.flatMap((record) => targetOf(record) ?? []));
    const nodes = [...hosts].flatMap((host) => this.nodes.get(host) ?? this.synthesise(host) ?? []);
    return ['A', 'AAAA'].flatMap((type) => nodes.filter((record) => record.type === type));
  }

  /**
   * Walks down from the origin, label by label (RFC 1034 §4.3.2, step 3). A name also exists if it leads to
   * another zone of the server, even one that is not delegated.
   */
  find(name: DomainName, type: string, leadsToZone: (name: DomainName) => boolean): Finding {
    const path = ancestry(name);
    for (let depth = path.indexOf(this.origin); depth >= 0; depth--) {
      if (!this.nodes.has(path[depth])) break;
      const servers = path[depth] === this.origin ? [] : this.recordsAt(path[depth], 'NS');
      // Of the name at a cut, only DS belongs to the parent (RFC 4035 §3.1.4.1).
      if (servers.length > 0 && (depth > 0 || type !== 'DS')) return { kind: 'referral', records: servers };
      const redirection = depth > 0 && this.redirections.get(path[depth]);
      if (redirection) return redirect(name, type, redirection);
    }
    const encloser = path.find((above) => this.nodes.has(above) || leadsToZone(above));
    const node = encloser === name ? (this.nodes.get(name) ?? []) : this.synthesise(name, encloser);
    return node ? this.select(node, type) : { kind: 'NXDOMAIN', records: [negativeSoa(this.soa)] };
  }

  /** For a name that does not exist. Only the closest encloser's wildcard counts (RFC 4592 §3.3.1). */
  private synthesise(
    name: DomainName,
    encloser = ancestry(name).find((above) => this.nodes.has(above)),
  ): DnsRecord[] | undefined {
    const wildcard = encloser === undefined ? undefined : this.nodes.get(childOf('*', encloser));
    return wildcard?.map((record) => ({ ...record, name }));
  }

  private select(node: readonly DnsRecord[], type: string): Finding {
    // ANY is answered with one RRset (RFC 8482 §4.1).
    const wanted =
      type === 'ANY' ? (node.find((record) => BEST_FOR_ANY.has(record.type)) ?? node.at(0))?.type : type;
    const records = node.filter((record) => record.type === wanted);
    if (records.length > 0) return { kind: 'answer', records };
    const alias = node.find((record) => record.type === 'CNAME');
    return alias ? { kind: 'alias', records: [alias] } : { kind: 'NODATA', records: [negativeSoa(this.soa)] };
  }

  private refuseClash({ name, type }: DnsRecord, others: readonly DnsRecord[]): void {
    if (others.length === MAX_RECORDS_OF_A_NAME) {
      throw new DnsSyntaxError(`${name} has more than the limit of ${MAX_RECORDS_OF_A_NAME} records`);
    }
    if (type === 'SOA' && this.soa) throw new DnsSyntaxError('a zone has only one SOA record');
    if (type === 'DNAME' && this.redirections.has(name)) {
      throw new DnsSyntaxError(`${name} can have only one DNAME (RFC 6672 §2.4)`);
    }
    const clashes = (other: DnsRecord): boolean =>
      (type === 'CNAME' || other.type === 'CNAME') &&
      !DNSSEC_TYPES.has(type) &&
      !DNSSEC_TYPES.has(other.type);
    if (others.some(clashes)) {
      throw new DnsSyntaxError(`${name} has a CNAME, so it can have no other record (RFC 1034 §3.6.2)`);
    }
  }
}
