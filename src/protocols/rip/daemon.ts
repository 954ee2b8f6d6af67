// RIP on one node. It ties the parts together, and follows the configuration and the devices.
import type { Daemon, DaemonContext, TableProtocol } from '../../feature/feature.ts';
import type { LiveNode } from '../../feature/world.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { FAMILIES } from '../../wire/address.ts';
import { readRip, type RipConfig } from './config/read.ts';
import { receive } from './input.ts';
import { RipInterface } from './interface.ts';
import { Origination } from './origination.ts';
import { type Audience, Output } from './output.ts';
import { pendingWork } from './pending.ts';
import { RipTable } from './table.ts';
import { RIP_V2, RIPNG, type RipVersion } from './version.ts';

export class RipDaemon implements Daemon<RipConfig> {
  readonly kernel: Kernel;
  readonly table: RipTable;
  readonly output: Output;
  /** One for every device, whether RIP is enabled there or not. */
  readonly interfaces = new Map<Device, RipInterface>();
  /** When its configuration or a device last changed. */
  changedAt: Nanos = 0;
  private readonly scope: Scope;
  private readonly origination: Origination;
  private readonly survey: Timer;
  /** Those that were asked for their tables, and have been within reach ever since. */
  private asked: readonly Audience[] = [];

  constructor(
    { kernel, scope }: DaemonContext,
    readonly version: RipVersion,
    public config: RipConfig,
  ) {
    this.kernel = kernel;
    this.scope = scope;
    const socket = kernel.udp.bind(scope, { port: version.port, receive: (each) => receive(this, each) });
    this.output = new Output(this, socket);
    this.table = new RipTable(kernel, scope, version.source.name, config, (route) => {
      this.output.trigger();
      this.origination.routeChanged(route);
    });
    this.origination = new Origination(kernel, scope, version, this.table);
    this.survey = scope.after('rip interfaces', 0, () => this.followDevices());
    kernel.interfaceChanged.on(scope, () => this.survey.start(0));
    this.origination.configure(config);
    this.output.schedule();
  }

  get now(): Nanos {
    return this.kernel.sim.now;
  }

  reconfigure(config: RipConfig): void {
    const hasNewPace = config.update !== this.config.update;
    this.config = config;
    if (hasNewPace) this.output.schedule();
    this.table.configure(config);
    this.origination.configure(config);
    this.followDevices();
  }

  /** Forgets what it has learned, and asks again. */
  clear(): void {
    this.table.dropPaths(() => true, 'withdrawn');
    this.asked = [];
    this.followDevices();
  }

  /** RIP has no goodbye: the neighbours' routes time out. */
  stop(): void {
    this.kernel.routes.removeAll(this.version.source.name, this.version.family);
  }

  pending(since: Nanos): string | undefined {
    return this.survey.running
      ? `${this.version.title} has yet to look at its interfaces`
      : pendingWork(this, since);
  }

  private followDevices(): void {
    const { kernel, interfaces } = this;
    const devices = new Set([kernel.loopback, ...kernel.interfaces]);
    this.changedAt = this.now;
    for (const device of devices) {
      if (!interfaces.has(device)) interfaces.set(device, new RipInterface(device, this.version));
    }
    for (const [device, iface] of interfaces) {
      iface.follow(this.config, devices.has(device));
      this.listen(iface);
      if (!devices.has(device)) interfaces.delete(device);
    }
    this.table.dropPaths(
      ({ peer, via }) => !peer.iface.hears(peer.address) || !peer.iface.onLink(via),
      'interface lost',
    );
    this.origination.setSubnets(new Set([...interfaces.values()].flatMap(({ advertised }) => advertised)));
    this.greetNewcomers();
  }

  private listen(iface: RipInterface): void {
    const listens = iface.running && iface.device !== this.kernel.loopback;
    if (listens === (iface.membership !== undefined)) return;
    iface.membership?.close();
    iface.membership = listens ? this.scope.child() : undefined;
    if (iface.membership) iface.device.join(iface.membership, this.version.group);
  }

  /** Asks those that have just come within reach for their tables (§3.9.1). */
  private greetNewcomers(): void {
    const nameOf = ({ iface, address, source }: Audience): string =>
      `${iface.device.index} ${address} ${source}`;
    const before = new Set(this.asked.map(nameOf));
    this.asked = [...this.interfaces.values()].flatMap((iface) => this.output.audiencesOn(iface));
    for (const audience of this.asked.filter((each) => !before.has(nameOf(each)))) {
      this.output.request(audience);
      // Link-local addresses pass their checks at different times, so the neighbour may have asked too early.
      if (this.version.family === 6) this.output.advertise(audience, this.table.routes.values());
    }
  }
}

function protocolOf(version: RipVersion): TableProtocol<RipConfig, RipDaemon> {
  return {
    read: (config) => readRip(config, version),
    start: (context, config) => new RipDaemon(context, version, config),
  };
}

/** A node runs a daemon for each family. */
export const RIP = { 4: protocolOf(RIP_V2), 6: protocolOf(RIPNG) };

export function daemonsOf(node: LiveNode): RipDaemon[] {
  return FAMILIES.flatMap((family) => node.daemon(RIP[family]) ?? []);
}
