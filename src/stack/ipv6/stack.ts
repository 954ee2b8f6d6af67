import { type Address, isIpv4 } from '../../wire/address.ts';
import type { Ipv6 } from '../../wire/ipv6-address.ts';
import { IPV6_MIN_MTU } from '../../wire/ipv6.ts';
import type { Assigned, Device } from '../devices/device.ts';
import type { Kernel } from '../kernel.ts';
import { Icmpv6 } from './icmp.ts';
import { Ipv6Input } from './input.ts';
import { Ipv6Interface } from './interface.ts';
import { LearnedRoutes } from './learned-routes.ts';
import { Ipv6Output } from './output.ts';

/** A node's IPv6. It sends nothing until a device has it on. */
export class Ipv6Stack {
  readonly input: Ipv6Input;
  readonly output: Ipv6Output;
  readonly icmp: Icmpv6;
  readonly learned: LearnedRoutes;
  /** The addresses that each device was given, which wait here while it has IPv6 off. */
  private readonly given = new Map<Device, readonly Assigned<Ipv6>[]>();

  constructor(private readonly kernel: Kernel) {
    this.input = new Ipv6Input(kernel);
    this.output = new Ipv6Output(kernel, this.input);
    this.icmp = new Icmpv6(kernel, this.input);
    this.learned = new LearnedRoutes(kernel);
  }

  /** Those of the devices that have it on, with the loopback's first. */
  get interfaces(): Ipv6Interface[] {
    return [this.kernel.loopback, ...this.kernel.interfaces].flatMap(({ ipv6 }) => ipv6 ?? []);
  }

  /** What routers have advertised of DNS (RFC 8106). */
  get nameServers(): Ipv6[] {
    return this.interfaces.flatMap(({ discovery }) => discovery?.nameServers.keys() ?? []);
  }

  get searchDomains(): string[] {
    return this.interfaces.flatMap(({ discovery }) => discovery?.searchDomains.keys() ?? []);
  }

  /** What may still change, for `wait converged`. */
  get pending(): string | undefined {
    for (const { addresses, discovery } of this.interfaces) {
      if (addresses.some(({ check }) => check?.running)) return 'an IPv6 address is being checked';
      if (discovery?.isStarting) return 'routers are being solicited';
    }
    return undefined;
  }

  /** Whether it has an address that reaches beyond its links. */
  get hasGlobalAddress(): boolean {
    return this.interfaces.some(({ globals }) => globals.length > 0);
  }

  /** For the tables and for daemons, such as a DHCPv6 client. Addresses of IPv4 are passed over. */
  changeAddresses(
    iface: Device,
    removed: readonly Assigned<Address>[],
    added: readonly Assigned<Address>[],
  ): void {
    const isIpv6 = (own: Assigned<Address>): own is Assigned<Ipv6> => !isIpv4(own.address);
    if (!removed.some(isIpv6) && !added.some(isIpv6)) return;
    const isFirst = this.given.size === 0;
    const isRemoved = (own: Assigned<Ipv6>): boolean =>
      removed.some(({ address, length }) => address === own.address && length === own.length);
    const given = [
      ...(this.given.get(iface) ?? []).filter((own) => !isRemoved(own)),
      ...added.filter(isIpv6),
    ];
    this.given.set(iface, given);
    iface.ipv6?.give(given);
    if (isFirst) this.followAll();
  }

  /** Brings a device's IPv6 in line with its carrier, its hardware and its switches. */
  follow(iface: Device): void {
    const isOn = iface.tuning.ipv6.enabled ?? this.given.size > 0;
    if (!isOn || iface.master || iface.mtu < IPV6_MIN_MTU) return this.turnOff(iface);
    if (iface.ipv6) return iface.ipv6.follow();
    iface.ipv6 = new Ipv6Interface(this.kernel, iface, this.given.get(iface) ?? []);
    iface.ipv6.follow();
  }

  private followAll(): void {
    for (const iface of [this.kernel.loopback, ...this.kernel.interfaces]) this.follow(iface);
  }

  forget(iface: Device): void {
    this.turnOff(iface);
    if (this.given.has(iface)) this.given.set(iface, []);
  }

  private turnOff(iface: Device): void {
    const { ipv6 } = iface;
    iface.ipv6 = undefined;
    ipv6?.close();
  }
}
