import { isDeepStrictEqual } from 'node:util';
import type { Frame } from '../../net/frame.ts';
import { type Driver, Port } from '../../net/port.ts';
import type { Scope } from '../../sim/scope.ts';
import {
  type Address,
  ALL_HOSTS,
  contains,
  type Ipv4,
  type Ipv4Prefix,
  isIpv4,
  maskOf,
  prefixOf,
  type PrefixOf,
  UNSPECIFIED,
} from '../../wire/address.ts';
import { BRIDGE_GROUP } from '../../wire/bpdu.ts';
import {
  destinationMac,
  etherType,
  ETHERTYPE_ARP,
  ETHERTYPE_IPV4,
  ETHERTYPE_IPV6,
  type Mac,
  writeEthernet,
} from '../../wire/ethernet.ts';
import { ALL_NODES, isLinkLocal } from '../../wire/ipv6-address.ts';
import { Arp } from '../ipv4/arp.ts';
import { CARRIER_CHANGED, UNKNOWN_ETHERTYPE } from '../events.ts';
import type { Ipv6Interface } from '../ipv6/interface.ts';
import type { Kernel } from '../kernel.ts';
import { ANY_SOURCE, mergeFilters, passes, type SourceFilter } from '../source-filter.ts';
import { USUAL_DEVICE } from '../tuning.ts';
import { type Guest, offerToGuests } from './guests.ts';
import type { Branches, Link, Master } from './link.ts';

/** An address with its mask. */
export interface Assigned<Kind extends Address = Ipv4> {
  readonly address: Kind;
  readonly length: number;
  /** The far end of a point-to-point link. The length then belongs to that. */
  readonly peer?: Kind;
  /** Set if it brings no route to its subnet. */
  readonly unrouted?: boolean;
  /** Set if IPv6 does not ask whether another node has it. */
  readonly nodad?: boolean;
}

const NO_GUESTS: readonly Guest[] = [];
const NO_ADDRESSES: readonly Assigned[] = [];

export function subnetOf<Kind extends Address>({ address, length, peer }: Assigned<Kind>): PrefixOf<Kind> {
  return prefixOf(peer ?? address, length) as PrefixOf<Kind>;
}

/** The interface that an answer must leave by, if the address means something only there. */
export function zoneOf(peer: Address, heardOn: Device): Device | undefined {
  return !isIpv4(peer) && isLinkLocal(peer) && heardOn.index > 0 ? heardOn : undefined;
}

/** A /31 has no broadcast address (RFC 3021). */
function isBroadcastOf({ address, length }: Assigned, other: Ipv4): boolean {
  return length < 31 && (other | 0) === (address | ~maskOf(length));
}

/** One of a kernel's network interfaces. Only its link varies. */
export class Device implements Driver, Assigned {
  /** Its primary address, or UNSPECIFIED. */
  address: Ipv4 = UNSPECIFIED;
  length = 32;
  /** All of IPv4, with the primary one first. Change them with `Kernel.changeAddresses`. */
  addresses = NO_ADDRESSES;
  /** Spares most packets a look at the list. */
  hasSecondary = false;
  /** What takes the frames that it receives, in IP's place. */
  master: Master | undefined = undefined;
  /** What sees those frames first. */
  branches: Branches | undefined = undefined;
  private guests = NO_GUESTS;
  /** Whether it has branches or guests, as one test for each frame. */
  private isShared = false;
  /** Whether a DHCP client runs on it. */
  leasing = false;
  tuning = USUAL_DEVICE;
  /** Its link, if that is a port on a segment. */
  readonly port: Port | undefined;
  readonly arp: Arp;
  /** Its IPv6 addresses and neighbours. Undefined while it has IPv6 off. */
  ipv6: Ipv6Interface | undefined = undefined;
  /** The multicast groups that were joined, with the sources that each socket wants. */
  readonly groups = new Map<Address, readonly SourceFilter[]>();

  constructor(
    private readonly kernel: Kernel,
    readonly name: string,
    /** Counts the node's devices from 1, in the order in which they were made; the loopback's is 0. */
    readonly index: number,
    readonly link: Link,
    public enabled: boolean,
  ) {
    this.port = link instanceof Port ? link : undefined;
    this.arp = new Arp(kernel, this);
  }

  /** Enabled, and with carrier. */
  get up(): boolean {
    return this.link.carrier;
  }

  get pointToPoint(): boolean {
    return this.link.pointToPoint === true;
  }

  get mtu(): number {
    return this.link.mtu;
  }

  get mac(): Mac {
    return this.link.mac;
  }

  /** The port that its frames leave by: its own, or that of the device under it. */
  get wire(): Port | undefined {
    return this.port ?? this.link.lower?.wire;
  }

  /** That of its primary address. */
  get subnet(): Ipv4Prefix {
    return subnetOf(this);
  }

  setEnabled(enabled: boolean): void {
    if (enabled === this.enabled) return;
    this.enabled = enabled;
    this.link.attach(this);
  }

  setHardware(mac: Mac, mtu: number): void {
    if (mac === this.mac && mtu === this.mtu) return;
    Object.assign(this.link, { mac, mtu });
    this.kernel.refresh(this);
  }

  setMaster(master: Master | undefined): void {
    if (master === this.master) return;
    this.master?.remove(this);
    this.master = master;
    master?.add(this);
    this.kernel.ipv6.follow(this);
    this.setFilter();
  }

  setBranches(branches: Branches | undefined): void {
    this.branches = branches;
    this.noteSharing();
    this.setFilter();
  }

  /** Takes in the frames for a further MAC address until the scope closes. */
  addGuest(scope: Scope, guest: Guest): void {
    this.guests = [...this.guests, guest];
    this.noteSharing();
    scope.onClose(() => {
      this.guests = this.guests.filter((other) => other !== guest);
      this.noteSharing();
    });
  }

  /** Whether a MAC address other than its own is that of something on it. */
  claims(mac: Mac): boolean {
    return this.branches?.claims(mac) === true || this.guests.some((guest) => guest.mac === mac);
  }

  has(address: Address): boolean {
    if (!isIpv4(address)) return this.ipv6?.find(address) !== undefined;
    if (address === this.address) return address !== UNSPECIFIED;
    return this.hasSecondary && this.addresses.some((own) => own.address === address);
  }

  /** Whether the address is in one of its subnets, by its own masks. A link-local one is in none. */
  onLink(address: Address): boolean {
    if (!isIpv4(address)) return this.ipv6?.subnets.some((subnet) => contains(subnet, address)) ?? false;
    return this.addresses.some((own) => contains(subnetOf(own), address));
  }

  /** Its address in a neighbour's subnet, or else its primary one. */
  addressTowards(neighbor: Address): Ipv4 {
    if (this.addresses.length < 2) return this.address;
    return (this.addresses.find((own) => contains(subnetOf(own), neighbor)) ?? this).address;
  }

  isSubnetBroadcast(address: Ipv4): boolean {
    return this.hasSecondary ? this.isAnyBroadcast(address) : isBroadcastOf(this, address);
  }

  isMemberOf(group: Address): boolean {
    return group === ALL_HOSTS || group === ALL_NODES || this.groups.has(group);
  }

  /** Whether it is a member of the group, and wants this source. */
  accepts(group: Address, source: Address): boolean {
    return this.groups.get(group)?.some((filter) => passes(filter, source)) ?? this.isMemberOf(group);
  }

  filterOf(group: Address): SourceFilter {
    return mergeFilters(this.groups.get(group) ?? []);
  }

  /** Receives a multicast group until the scope closes. */
  join(scope: Scope, group: Address, filter = ANY_SOURCE): void {
    this.setFilters(group, [...(this.groups.get(group) ?? []), filter]);
    scope.onClose(() => {
      const filters = this.groups.get(group)!;
      this.setFilters(group, filters.toSpliced(filters.indexOf(filter), 1));
    });
  }

  /** Puts the Ethernet header on the frame, and sends it. */
  transmit(frame: Frame, destination: Mac, type = ETHERTYPE_IPV4): void {
    const { link } = this;
    writeEthernet(frame.bytes, destination, link.mac, type);
    link.send(frame);
  }

  /** As `transmit`, but from a MAC address that may be a guest's. */
  transmitFrom(source: Mac, frame: Frame, destination: Mac, type: number): void {
    writeEthernet(frame.bytes, destination, source, type);
    this.link.send(frame);
  }

  receive(frame: Frame): void {
    if (this.isShared && this.isTakenByOthers(frame)) return;
    if (this.master !== undefined) return this.master.receive(frame, this);
    const type = etherType(frame.bytes);
    if (type === ETHERTYPE_IPV4) this.kernel.ip.receive(frame, this);
    else if (type === ETHERTYPE_ARP) this.arp.receive(frame);
    else if (type === ETHERTYPE_IPV6) this.kernel.ipv6.input.receive(frame, this);
    // A switch's BPDUs are for other switches, so ignoring them loses nothing.
    else if (destinationMac(frame.bytes) !== BRIDGE_GROUP) this.kernel.drop(frame, UNKNOWN_ETHERTYPE, type);
  }

  carrierChanged(): void {
    const { kernel } = this;
    // The first carrier of a run is no news.
    if (this.index > 0 && (kernel.sim.now > 0 || !this.up))
      kernel.emit(CARRIER_CHANGED, { dev: this.name, up: this.up });
    kernel.refresh(this);
  }

  private isTakenByOthers(frame: Frame): boolean {
    return this.branches?.take(frame) === true || offerToGuests(this.guests, frame);
  }

  private noteSharing(): void {
    this.isShared = this.branches !== undefined || this.guests.length > 0;
  }

  private setFilter(): void {
    if (this.port) this.port.promiscuous = this.master !== undefined || this.branches !== undefined;
  }

  private isAnyBroadcast(address: Ipv4): boolean {
    return this.addresses.some((own) => isBroadcastOf(own, address));
  }

  private setFilters(group: Address, filters: readonly SourceFilter[]): void {
    const before = this.groups.has(group) ? this.filterOf(group) : undefined;
    if (filters.length > 0) this.groups.set(group, filters);
    else this.groups.delete(group);
    if (this.kernel.scope.open && !(before && isDeepStrictEqual(before, this.filterOf(group)))) {
      this.ipv6?.listener?.changed(group);
      this.kernel.membershipChanged.emit(this, group, filters.length > 0);
    }
  }
}
