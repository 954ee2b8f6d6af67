import type { Frame } from '../net/frame.ts';
import type { DropReason, Network } from '../net/network.ts';
import type { Port } from '../net/port.ts';
import type { Random } from '../sim/random.ts';
import { Scope } from '../sim/scope.ts';
import { Signal } from '../sim/signal.ts';
import type { Simulator } from '../sim/simulator.ts';
import type { Nanos } from '../sim/time.ts';
import type { EventType } from '../sim/trace.ts';
import { type Address, type Ipv4, isIpv4, isLocalhost, type Prefix, UNSPECIFIED } from '../wire/address.ts';
import { MAX_IPV4_PACKET } from '../wire/ipv4.ts';
import { Icmp } from './icmp.ts';
import { type Assigned, Device, subnetOf } from './devices/device.ts';
import { IpInput } from './ipv4/input.ts';
import { IpOutput } from './ipv4/output.ts';
import { Dummy } from './devices/dummy.ts';
import type { Link } from './devices/link.ts';
import type { NetworkLayer } from './network-layer.ts';
import type { IpPacket } from './ip-receiver.ts';
import { Ipv6Stack } from './ipv6/stack.ts';
import { CONNECTED, RoutingTable } from './routes.ts';
import { StaticRoutes } from './static-routes.ts';
import { Tcp } from './tcp/tcp.ts';
import { type Tuning, USUAL_TUNING } from './tuning.ts';
import { Udp } from './udp.ts';

interface KernelOptions {
  readonly name: string;
  readonly ports: readonly Port[];
  /** Whether a port starts up, as by default. One that starts down never gives its cable a signal. */
  readonly isEnabled?: (port: Port) => boolean;
  /** How often the node has booted before, so that each boot has random streams of its own. */
  readonly boot?: number;
}

/** A node's network stack, from one boot to the next crash. A restart makes a new one. */
export class Kernel {
  readonly name: string;
  /** A router forwards, and a host does not. */
  forwarding = false;
  tuning = USUAL_TUNING;
  readonly sim: Simulator;
  readonly bootTime: Nanos;
  /** Closes at a crash. */
  readonly scope: Scope;
  /** Its devices: one for each port, and then those that it made. The loopback is not among them. */
  interfaces: readonly Device[];
  readonly loopback: Device;
  /** An interface came or went, or gained or lost its carrier or an address. */
  readonly interfaceChanged = new Signal<[Device]>();
  /** The first socket joined a group on an interface, the last one left, or the sources that they want changed. */
  readonly membershipChanged = new Signal<[Device, group: Address, joined: boolean]>();
  readonly routes = new RoutingTable();
  readonly staticRoutes: StaticRoutes;
  readonly ip: IpInput;
  readonly output: IpOutput;
  readonly ipv6: Ipv6Stack;
  readonly icmp: Icmp;
  readonly udp: Udp;
  readonly tcp: Tcp;
  /** What a lease says of DNS. The node's own configuration comes first. */
  nameServers: readonly Address[] = [];
  searchDomain: string | undefined = undefined;
  private readonly boot: number;

  /** How many devices have each address. */
  private readonly addresses = new Map<Address, number>();
  /** The `bitOf` each IPv4 address that it has had, which spares most forwarded packets a look-up. */
  private addressBits = 0;
  /** Whether the loopback has a subnet, all of which is the node's own, as on Linux. */
  private ownsSubnets = false;
  private readonly byName = new Map<string, Device>();
  /** Those of the devices that it made. */
  private readonly deviceScopes = new Map<Device, Scope>();
  private lastIndex = 0;

  constructor(
    readonly network: Network,
    { name, ports, isEnabled = () => true, boot = 0 }: KernelOptions,
  ) {
    this.name = name;
    this.boot = boot;
    this.sim = network.sim;
    this.bootTime = this.sim.now;
    this.scope = new Scope(this.sim);
    this.loopback = new Device(this, 'lo', 0, new Dummy(0, MAX_IPV4_PACKET), true);
    this.interfaces = ports.map(
      (port) => new Device(this, port.name, ++this.lastIndex, port, isEnabled(port)),
    );
    this.staticRoutes = new StaticRoutes(this);
    this.ip = new IpInput(this);
    this.output = new IpOutput(this);
    this.ipv6 = new Ipv6Stack(this);
    this.icmp = new Icmp(this);
    this.udp = new Udp(this);
    this.tcp = new Tcp(this);
    for (const iface of [this.loopback, ...this.interfaces]) {
      this.byName.set(iface.name, iface);
      iface.link.attach(iface);
    }
  }

  /** The ports go dark first, so that nothing that is being torn down can say goodbye. */
  powerOff(): void {
    for (const iface of this.interfaces) iface.port?.attach(undefined);
    this.scope.close();
  }

  /** `only` is given if just one device's tuning has changed. */
  tune(tuning: Tuning, only?: Device): void {
    this.tuning = tuning;
    const devices = only ? [only] : [this.loopback, ...this.interfaces];
    for (const iface of devices) iface.tuning = tuning.of(iface.name);
    for (const iface of devices) this.ipv6.follow(iface);
  }

  interface(name: string): Device | undefined {
    return this.byName.get(name);
  }

  /** The zone of an IPv6 address is a device's name, or its number as Linux counts, with the loopback as 1. */
  zoneNamed(zone: string): Device | undefined {
    return this.interface(zone) ?? this.interfaces.find(({ index }) => String(index + 1) === zone);
  }

  /** Makes a device, which starts down. The scope that its link is given closes when it is removed. */
  addDevice(name: string, makeLink: (scope: Scope) => Link): Device {
    const scope = this.scope.child();
    const iface = new Device(this, name, ++this.lastIndex, makeLink(scope), false);
    iface.tuning = this.tuning.of(name);
    this.interfaces = [...this.interfaces, iface];
    this.byName.set(name, iface);
    this.deviceScopes.set(iface, scope);
    iface.link.attach(iface);
    this.ipv6.follow(iface);
    this.interfaceChanged.emit(iface);
    return iface;
  }

  removeDevice(iface: Device): void {
    iface.setEnabled(false);
    iface.setMaster(undefined);
    this.changeAddresses(iface, iface.addresses, []);
    this.ipv6.forget(iface);
    this.deviceScopes.get(iface)!.close();
    this.deviceScopes.delete(iface);
    this.interfaces = this.interfaces.filter((other) => other !== iface);
    this.byName.delete(iface.name);
    this.interfaceChanged.emit(iface);
  }

  /** The new addresses take the place of the first that goes, or else come last. */
  changeAddresses(iface: Device, removed: readonly Assigned[], added: readonly Assigned[]): void {
    const before = iface.addresses;
    const { after, gone } = replaced(before, removed, added);
    const stays = (own: Assigned, index: number): boolean =>
      isSame(own, before[index]) && own.unrouted === before[index].unrouted;
    if (after.length === before.length && after.every(stays)) return;
    const primary = after.at(0) ?? { address: UNSPECIFIED, length: 32 };
    const keepsPrimary = isSame(primary, iface);
    Object.assign(iface, {
      addresses: after,
      hasSecondary: after.length > 1,
      address: primary.address,
      length: primary.length,
    });
    for (const { address } of gone) this.countAddress(address, -1);
    for (const { address } of added) this.countAddress(address, 1);
    this.ownsSubnets = this.loopback.addresses.some(({ length }) => length < 32);
    for (const own of gone) this.connect(subnetOf(own), iface);
    if (!keepsPrimary) this.startAfresh(iface);
    this.announceChange(iface, added);
  }

  /** The IP that carries packets to an address. */
  layerFor(address: Address): NetworkLayer {
    return isIpv4(address) ? this.output : this.ipv6.output;
  }

  /** Receives the packets of a protocol, over both families, until the scope closes. */
  listen(scope: Scope, protocol: number, handler: (packet: IpPacket<Address>) => void): void {
    this.ip.listen(scope, protocol, handler);
    this.ipv6.input.listen(scope, protocol, handler);
  }

  /** What a device without an address borrows. */
  get anyAddress(): Ipv4 {
    return (
      [this.loopback, ...this.interfaces].find(({ address }) => address !== UNSPECIFIED)?.address ??
      UNSPECIFIED
    );
  }

  owns(address: Address): boolean {
    const mayHave = !isIpv4(address) || (this.addressBits & bitOf(address)) !== 0;
    return (
      (mayHave && this.addresses.has(address)) ||
      isLocalhost(address) ||
      (this.ownsSubnets && this.loopsBack(address))
    );
  }

  /** Brings ARP, the routes and the daemons in line with an interface's carrier and addresses. */
  refresh(iface: Device): void {
    this.startAfresh(iface);
    this.announceChange(iface, iface.addresses);
  }

  /** A random stream for one purpose. Keep it: asking again starts it again. */
  random(purpose: string): Random {
    return this.sim.random(`node/${this.name}/${this.boot}/${purpose}`);
  }

  emit<Data>(type: EventType<Data>, data: Data): void {
    this.sim.trace.emit(this.name, type, data);
  }

  newFrame(length: number): Frame {
    return this.network.newFrame(this.name, length);
  }

  drop<Data>(frame: Frame, reason: DropReason<Data>, data: Data): void {
    this.network.drop(this.name, frame, reason, data);
  }

  private startAfresh(iface: Device): void {
    iface.arp.reset();
    this.ipv6.follow(iface);
  }

  private announceChange(iface: Device, addresses: readonly Assigned[]): void {
    for (const own of addresses) this.connect(subnetOf(own), iface);
    this.interfaceChanged.emit(iface);
  }

  /** One more device, or one fewer, answers to the address. */
  countAddress(address: Address, change: 1 | -1): void {
    const count = (this.addresses.get(address) ?? 0) + change;
    if (isIpv4(address)) this.addressBits |= bitOf(address);
    if (count > 0) this.addresses.set(address, count);
    else this.addresses.delete(address);
  }

  private loopsBack(address: Address): boolean {
    const route = this.routes.active.lookup(address);
    return isIpv4(address) && route?.protocol === CONNECTED.name && route.nextHops[0].iface === this.loopback;
  }

  /** A device may have come onto a subnet, or left it. The route leads to the first that is up and on it. */
  connect(subnet: Prefix, changed: Device): void {
    const isOn = (each: Device): boolean =>
      each.up &&
      (isIpv4(subnet)
        ? each.addresses.some((own) => subnetOf(own) === subnet && !own.unrouted)
        : each.ipv6?.isOn(subnet) === true);
    // All devices are searched only if the route's own has left, or has gained a rival.
    const current = this.routes.of(subnet, CONNECTED.name)?.nextHops[0].iface;
    const staysOn = current !== undefined && isOn(current);
    const isSettled = !current || (staysOn && (current === changed || !isOn(changed)));
    const iface = (isSettled ? [current ?? changed] : [...this.interfaces, this.loopback]).find(isOn);
    if (!iface) return this.routes.remove(subnet, CONNECTED.name);
    const nextHops = [{ via: UNSPECIFIED, iface }];
    this.routes.set(subnet, { protocol: CONNECTED.name, distance: CONNECTED.distance, metric: 0, nextHops });
  }
}

/** One of 32 bits, by Fibonacci hashing. */
function bitOf(address: Ipv4): number {
  return 1 << (Math.imul(address, 0x9e3779b1) >>> 27);
}

function isSame(a: Assigned, b: Assigned): boolean {
  return a.address === b.address && a.length === b.length;
}

/** An address that two have given, such as a lease that was also set by hand, is listed twice. */
function replaced(
  list: readonly Assigned[],
  removed: readonly Assigned[],
  added: readonly Assigned[],
): { after: Assigned[]; gone: Assigned[] } {
  const result = [...list];
  const gone: Assigned[] = [];
  let place = list.length;
  for (const each of removed) {
    const index = result.findIndex((own) => isSame(own, each));
    if (index < 0) continue;
    gone.push(...result.splice(index, 1));
    place = Math.min(place, index);
  }
  const plain = added.map(({ address, length, unrouted, peer }) => ({
    address,
    length,
    ...(unrouted && { unrouted }),
    ...(peer !== undefined && { peer }),
  }));
  return { after: result.toSpliced(place, 0, ...plain), gone };
}
