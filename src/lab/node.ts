import { isDeepStrictEqual } from 'node:util';
import type { Daemon, Protocol } from '../feature/feature.ts';
import type { NodePlan, Plan } from '../feature/plan.ts';
import type { LiveNode } from '../feature/world.ts';
import { Machine, type NameService } from '../host/machine.ts';
import type { Network } from '../net/network.ts';
import type { Port } from '../net/port.ts';
import type { Scope } from '../sim/scope.ts';
import type { Nanos } from '../sim/time.ts';
import { Kernel } from '../stack/kernel.ts';
import { UNSPECIFIED } from '../wire/address.ts';

interface Running {
  readonly daemon: Daemon;
  readonly scope: Scope;
  config: unknown;
}

/** One node through its boots and crashes: it turns the node's plan into a kernel and daemons. */
export class LabNode implements LiveNode {
  readonly name: string;
  readonly machine: Machine;
  private readonly running = new Map<Protocol, Running>();
  private boots = 0;

  constructor(
    private readonly network: Network,
    public plan: NodePlan,
    readonly ports: readonly Port[],
    private readonly protocols: readonly Protocol[],
    names: NameService,
  ) {
    this.name = plan.name;
    this.machine = new Machine(network.sim, plan.name, plan.clock, names);
  }

  get kernel(): Kernel | undefined {
    return this.machine.kernel;
  }

  daemon<Kind extends Daemon>(protocol: Protocol<unknown, Kind>): Kind | undefined {
    return this.kernel && (this.running.get(protocol)?.daemon as Kind | undefined);
  }

  boot(whole: Plan): void {
    const { name, ports } = this;
    const forwarding = this.plan.kind === 'router';
    const kernel = new Kernel(this.network, { name, forwarding, ports, boot: this.boots++ });
    this.running.clear();
    this.machine.boot(kernel);
    this.configureKernel(kernel);
    this.configureDaemons(kernel, whole);
  }

  /** Follows a change of its plan, and disturbs only what differs. */
  reconfigure(before: NodePlan, whole: Plan): void {
    this.machine.clock.step(this.plan.clock.offset - before.clock.offset);
    if (this.plan.clock.drift !== before.clock.drift) this.machine.clock.setDrift(this.plan.clock.drift);
    for (const [index, { mac, mtu }] of this.plan.interfaces.entries()) {
      const port = this.ports[index];
      if (port.mac === mac && port.mtu === mtu) continue;
      Object.assign(port, { mac, mtu });
      this.kernel?.refresh(this.kernel.interfaces[index]);
    }
    if (!this.kernel) return;
    this.configureKernel(this.kernel, before);
    this.configureDaemons(this.kernel, whole);
  }

  /** What may still change here, for `wait converged`. */
  pending(since: Nanos): string | undefined {
    const { kernel } = this;
    if (!kernel) return undefined;
    for (const { daemon } of this.running.values()) {
      const work = daemon.pending?.(since);
      if (work !== undefined) return work;
    }
    if (kernel.staticRoutes.pending) return 'static routes are being resolved';
    return kernel.interfaces.some((iface) => iface.arp.announcing)
      ? 'an address is being announced'
      : undefined;
  }

  private configureKernel(kernel: Kernel, before?: NodePlan): void {
    const { loopback, interfaces, routes } = this.plan;
    kernel.setAddress(kernel.loopback, loopback ?? UNSPECIFIED);
    for (const [index, { address, length }] of interfaces.entries()) {
      const iface = kernel.interfaces[index];
      if (address !== undefined) kernel.setAddress(iface, address, length);
      // An address that DHCP gave is left alone.
      else if (before?.interfaces[index].address !== undefined) kernel.setAddress(iface, UNSPECIFIED);
    }
    kernel.staticRoutes.configure(routes);
  }

  private configureDaemons(kernel: Kernel, whole: Plan): void {
    for (const protocol of this.protocols) {
      const config = protocol.configure(this.plan, whole);
      const running = this.running.get(protocol);
      if (running ? isDeepStrictEqual(running.config, config) : config === undefined) continue;
      if (running?.daemon.reconfigure && config !== undefined) {
        running.config = config;
        running.daemon.reconfigure(config);
        continue;
      }
      running?.daemon.stop?.();
      running?.scope.close();
      this.running.delete(protocol);
      if (config === undefined) continue;
      const scope = kernel.scope.child();
      const daemon = protocol.start({ kernel, machine: this.machine, scope }, config);
      this.running.set(protocol, { daemon, scope, config });
    }
  }
}
