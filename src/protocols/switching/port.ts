import type { Device } from '../../stack/devices/device.ts';
import type { Link } from '../../stack/devices/link.ts';
import { NO_VLAN } from '../../wire/vlan.ts';
import { accessTo, DEFAULT_PORT_PRIORITY, type FixedMac, type PortSettings } from './settings.ts';

/** Linux's words. The rapid spanning tree's `discarding` is `blocking`. */
export type PortState = 'disabled' | 'blocking' | 'listening' | 'learning' | 'forwarding';

/** Linux's costs for the virtual cable of a container, which claims 10 Gbit/s, and for a device with no speed. */
const CABLE_COST = 2;
const UNKNOWN_SPEED_COST = 100;
const NUMBER_BITS = 10;

/** A device as a port of a bridge. Number 0 is the bridge's own side, which faces its node. */
export class BridgePort<Owner = unknown> {
  state: PortState = 'disabled';
  /** Whether it and its bridge are up, as the spanning tree was last told. */
  active = false;
  /** Its guard has disabled it, until it next loses its carrier. */
  tripped = false;
  settings: PortSettings = {};
  pvid = NO_VLAN;
  /** Its device's, which spares a flood one look at each port. */
  readonly link: Link;
  /** The addresses that it was given, by the keys of their rows. */
  readonly macs = new Map<string, FixedMac>();
  private membership = accessTo(NO_VLAN);
  private knownTags: Map<number, boolean> | undefined = undefined;

  constructor(
    readonly bridge: Owner,
    readonly device: Device,
    readonly number: number,
  ) {
    this.link = device.link;
  }

  get name(): string {
    return this.device.name;
  }

  get id(): number {
    const priority = (this.settings.priority ?? DEFAULT_PORT_PRIORITY) << NUMBER_BITS;
    return (priority + this.number) & 0xffff;
  }

  get cost(): number {
    return this.settings.cost ?? (this.device.wire ? CABLE_COST : UNKNOWN_SPEED_COST);
  }

  /** Its VLANs, each with whether frames leave tagged. Made when first needed, as a script adds them one by one. */
  get tags(): ReadonlyMap<number, boolean> {
    if (this.knownTags) return this.knownTags;
    const tags = new Map<number, boolean>();
    for (const vlan of this.membership.tagged) tags.set(vlan, true);
    for (const vlan of this.membership.untagged) tags.set(vlan, false);
    return (this.knownTags = tags);
  }

  configure(settings: PortSettings, defaultVlan: number): void {
    this.settings = settings;
    this.membership = settings.vlans ?? accessTo(defaultVlan);
    this.pvid = this.membership.pvid;
    this.knownTags = undefined;
  }
}
