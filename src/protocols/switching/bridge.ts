import type { Frame } from '../../net/frame.ts';
import type { Scope } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { LinkKind, LinkSettings, Master } from '../../stack/devices/link.ts';
import { VirtualLink } from '../../stack/devices/virtual-link.ts';
import { MALFORMED } from '../../stack/events.ts';
import type { Kernel } from '../../stack/kernel.ts';
import {
  type Bpdu,
  BRIDGE_GROUP,
  type BridgeId,
  bridgeId,
  decodeBpdu,
  encodeBpdu,
  STP_LLC,
} from '../../wire/bpdu.ts';
import { destinationMac, ETHERNET_HEADER, ETHERNET_MTU, type Mac } from '../../wire/ethernet.ts';
import { Database } from './database.ts';
import { GUARDED, PORT_STATE } from './events.ts';
import { BridgePort, type PortState } from './port.ts';
import { type Fabric, Relay } from './relay.ts';
import type { BridgeSettings, FixedMac, PortSettings } from './settings.ts';
import { ClassicTree } from './stp/classic.ts';
import { RapidTree } from './stp/rapid.ts';
import type { SpanningTree, TreeHost } from './stp/tree.ts';

type Port = BridgePort<Bridge>;

/** How many addresses from BRIDGE_GROUP on are for neighbours alone (IEEE 802.1D table 7-10). */
const RESERVED_GROUPS = 16;
const LOCAL_MAC = 0x0200_0000_0000;

/** A switch inside a kernel. It is the link of its own device, and the master of its ports' devices. */
export class Bridge extends VirtualLink implements Master, Fabric<Port>, TreeHost {
  readonly resolvesNeighbors = true;
  readonly master = this;
  /** By their numbers. */
  readonly ports: Port[] = [];
  tree: SpanningTree | undefined;
  private readonly byDevice = new Map<Device, Port>();
  private readonly database: Database<Port>;
  private readonly relay: Relay<Port>;
  private ownPort: Port | undefined;
  private treeScope: Scope | undefined;
  private forwarding = 0;
  private isFixed = false;
  /** What it took from its ports. While its own are still these, no one has set them. */
  private readonly adopted: { mac: Mac | undefined; mtu: number };

  constructor(
    private readonly name: string,
    public settings: BridgeSettings,
    { mac, mtu }: { mac: Mac; mtu: number },
    readonly kernel: Kernel,
    private readonly scope: Scope,
  ) {
    super(mac || LOCAL_MAC + kernel.random(`mac/${name}`).integer(1, 0xffff_ffff), mtu);
    this.adopted = { mac: mac ? undefined : this.mac, mtu: ETHERNET_MTU };
    this.database = new Database(kernel.sim, settings.ageing);
    this.relay = new Relay(kernel, this);
    kernel.interfaceChanged.on(scope, (device) => this.deviceChanged(device));
    scope.onClose(
      () => kernel.scope.open && [...this.ports].forEach((port) => port.device.setMaster(undefined)),
    );
  }

  get id(): BridgeId {
    return bridgeId(this.settings.priority, this.mac);
  }

  get own(): Port {
    if (this.ownPort) return this.ownPort;
    this.ownPort = new BridgePort(this, this.kernel.interface(this.name)!, 0);
    this.ownPort.configure({}, this.settings.defaultVlan);
    return this.ownPort;
  }

  portOf(device: Device): Port | undefined {
    return this.byDevice.get(device);
  }

  /** Its filtering database, with the fixed entries up to date. */
  get addresses(): Database<Port> {
    if (!this.isFixed) this.database.fix([...this.ports, this.own]);
    this.isFixed = true;
    return this.database;
  }

  add(device: Device): void {
    const isFull = (this.ports.at(-1)?.number ?? 0) === this.ports.length;
    const index = isFull ? this.ports.length : this.ports.findIndex(({ number }, at) => number !== at + 1);
    const port = new BridgePort(this, device, index + 1);
    port.configure({}, this.settings.defaultVlan);
    this.ports.splice(index, 0, port);
    this.byDevice.set(device, port);
    this.deviceChanged(device);
  }

  remove(device: Device): void {
    const port = this.byDevice.get(device)!;
    this.setActive(port, false);
    this.ports.splice(this.ports.indexOf(port), 1);
    this.byDevice.delete(device);
    this.followPorts();
  }

  override attach(driver: Device | undefined): void {
    super.attach(driver);
    this.own.state = driver?.enabled ? 'forwarding' : 'disabled';
    this.restart();
  }

  reconfigure(link: LinkSettings): void {
    const before = this.settings;
    const settings = (this.settings = link as BridgeSettings);
    for (const port of [this.own, ...this.ports]) port.configure(port.settings, settings.defaultVlan);
    if (before.vlanFiltering !== settings.vlanFiltering) this.database.forgetAll();
    if (before.ageing !== settings.ageing) this.hastenAgeing(undefined);
    if (before.stp !== settings.stp || before.rapid !== settings.rapid) this.restart();
    else this.tree?.reconfigure();
  }

  configurePort(port: Port, settings: PortSettings): void {
    if (settings.vlans !== port.settings.vlans) this.flush(port);
    port.configure(settings, this.settings.defaultVlan);
    if (port.active) this.tree?.reconfigure();
  }

  /** Gives a port the address of a row, or takes it away. */
  setFixedMac(port: Port, key: string, given: FixedMac | undefined): void {
    const old = port.macs.get(key);
    if (old) this.database.removeFixed(old);
    port.macs.delete(key);
    if (!given) return;
    port.macs.set(key, given);
    this.database.addFixed(port, given);
  }

  receive(frame: Frame, device: Device): void {
    const port = this.byDevice.get(device)!;
    const reserved = destinationMac(frame.bytes) - BRIDGE_GROUP;
    if (reserved < 0 || reserved >= RESERVED_GROUPS) return this.relay.take(frame, port);
    // Without a spanning tree of its own it passes BPDUs on, so that others can find a loop through it.
    if (reserved === 0 && this.tree) this.receiveBpdu(frame, port);
    else if (reserved === 0 || this.settings.groupMask & (1 << reserved)) this.relay.take(frame, port);
  }

  passUp(frame: Frame): void {
    if (destinationMac(frame.bytes) !== BRIDGE_GROUP) this.deliver(frame);
  }

  setState(port: BridgePort, state: PortState): void {
    if (port.state === state) return;
    this.forwarding += Number(state === 'forwarding') - Number(port.state === 'forwarding');
    port.state = state;
    if (this.tree) this.kernel.emit(PORT_STATE, { port: port.name, state });
    this.updateCarrier();
  }

  sendBpdu({ device }: BridgePort, bpdu: Bpdu): void {
    const body = encodeBpdu(bpdu);
    const length = STP_LLC.length + body.length;
    const frame = this.kernel.newFrame(ETHERNET_HEADER + length);
    frame.bytes.set(STP_LLC, ETHERNET_HEADER);
    frame.bytes.set(body, ETHERNET_HEADER + STP_LLC.length);
    device.transmit(frame, BRIDGE_GROUP, length);
  }

  flush(port: BridgePort): void {
    this.database.forgetPort(port as Port);
  }

  hastenAgeing(ageing: Nanos | undefined): void {
    this.database.setAgeing(Math.min(ageing ?? Infinity, this.settings.ageing));
  }

  protected get usable(): boolean {
    return this.forwarding > 0 || this.ports.length === 0;
  }

  protected carry(frame: Frame): void {
    this.relay.take(frame, this.own);
  }

  private receiveBpdu(frame: Frame, port: Port): void {
    const { bytes } = frame;
    if (!port.active || STP_LLC.some((byte, index) => bytes[ETHERNET_HEADER + index] !== byte)) return;
    const result = decodeBpdu(bytes.subarray(ETHERNET_HEADER + STP_LLC.length));
    if (!result.ok) return this.kernel.drop(frame, MALFORMED, { format: 'STP', fault: result.reason });
    if (!port.settings.guard) return this.tree!.receive(port, result.value);
    this.kernel.emit(GUARDED, port.name);
    port.tripped = true;
    this.setActive(port, false);
  }

  private restart(): void {
    for (const port of this.ports) this.setActive(port, false);
    this.treeScope?.close();
    this.treeScope = this.scope.child();
    this.hastenAgeing(undefined);
    const { stp, rapid } = this.settings;
    const Tree = rapid ? RapidTree : ClassicTree;
    this.tree = stp && this.own.device.enabled ? new Tree(this, this.treeScope) : undefined;
    for (const port of this.ports) this.followCarrier(port);
  }

  private deviceChanged(device: Device): void {
    const port = this.byDevice.get(device);
    if (!port && device.link !== this) return;
    this.followPorts();
    if (port) this.followCarrier(port);
    else this.tree?.reconfigure();
  }

  private followCarrier(port: Port): void {
    const isUp = port.device.up && this.own.device.enabled;
    port.tripped &&= isUp;
    this.setActive(port, isUp && !port.tripped);
  }

  private setActive(port: Port, active: boolean): void {
    if (port.active === active) return;
    port.active = active;
    if (!active) this.flush(port);
    if (!active || !this.tree) this.setState(port, active ? 'forwarding' : 'disabled');
    if (active) this.tree?.enable(port);
    else this.tree?.disable(port);
  }

  /** Unless they were set, its address and its MTU are the lowest among its ports'. */
  private followPorts(): void {
    const { adopted, ports } = this;
    this.isFixed = false;
    const lowest = (key: 'mac' | 'mtu'): number => {
      if (this[key] !== adopted[key] || ports.length === 0) return this[key];
      return (adopted[key] = ports.reduce((least, { device }) => Math.min(least, device[key]), Infinity));
    };
    this.own.device.setHardware(lowest('mac'), lowest('mtu'));
    this.updateCarrier();
  }
}

export const BRIDGE: LinkKind = {
  name: 'bridge',
  create: (row, kernel, scope) => new Bridge(row.name, row.link as BridgeSettings, row, kernel, scope),
};

export function bridgesOf(kernel: Kernel | undefined): Bridge[] {
  return (kernel?.interfaces ?? []).map(({ link }) => link).filter((link) => link instanceof Bridge);
}

/** A device as a bridge's port; for a bridge, its own side. */
export function bridgePortOf(device: Device): Port | undefined {
  if (device.link instanceof Bridge) return device.link.own;
  return device.master instanceof Bridge ? device.master.portOf(device) : undefined;
}
