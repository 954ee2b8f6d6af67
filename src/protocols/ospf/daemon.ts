import type { Daemon, DaemonContext, Protocol } from '../../feature/feature.ts';
import type { LiveNode } from '../../feature/world.ts';
import { automaticRouterId } from '../../routing/router-id.ts';
import type { Random } from '../../sim/random.ts';
import type { Nanos } from '../../sim/time.ts';
import { type Family, type Ipv4, UNSPECIFIED } from '../../wire/address.ts';
import { type OspfConfig, readOspf } from './config/config.ts';
import { OSPF_TABLES } from './config/tables.ts';
import { loadGraphLibrary } from './routes/graph.ts';
import { pendingWork } from './pending.ts';
import { Router } from './router.ts';
import { OSPF_V2 } from './v2/version.ts';
import { OSPF_V3 } from './v3/version.ts';
import type { OspfVersion } from './version.ts';

/** One version of OSPF on one node. `clear ospf` and a new router ID replace its process with a fresh one. */
class OspfDaemon implements Daemon<OspfConfig> {
  router: Router;
  private readonly random: Random;

  constructor(
    private readonly context: DaemonContext,
    private readonly version: OspfVersion,
    config: OspfConfig,
  ) {
    const { kernel, scope } = context;
    kernel.sim.hold(loadGraphLibrary());
    this.random = kernel.random(OSPF_TABLES[version.family].name);
    this.router = this.launch(config);
    kernel.interfaceChanged.on(scope, () => {
      if (this.router.id === UNSPECIFIED && this.idFor(this.router.config) !== UNSPECIFIED) this.restart();
    });
  }

  /** FRR keeps its ID while it has an adjacency, until the process is cleared. */
  get keepsId(): boolean {
    const { config, interfaces } = this.router;
    return !config.followsRfc && interfaces.some(({ neighbors }) => neighbors.some(({ full }) => full));
  }

  reconfigure(config: OspfConfig): void {
    const { id, config: old } = this.router;
    const isSame = config.routerId === old.routerId || this.idFor(config) === id;
    if (isSame || this.keepsId) this.router.configure(config);
    else this.restart(config);
  }

  restart(config = this.router.config): void {
    this.stop();
    this.router = this.launch(config);
  }

  stop(): void {
    this.router.stop();
  }

  pending(since: Nanos): string | undefined {
    const work = pendingWork(this.router, since);
    return work && this.version.family === 6 ? `for IPv6, ${work}` : work;
  }

  private idFor({ routerId }: OspfConfig): Ipv4 {
    return routerId ?? automaticRouterId(this.context.kernel);
  }

  private launch(config: OspfConfig): Router {
    const { kernel, scope } = this.context;
    return new Router(this.version, kernel, scope.child(), this.random, this.idFor(config), config);
  }
}

export type OspfProtocol = Protocol<OspfConfig, OspfDaemon>;

function protocolOf(version: OspfVersion): OspfProtocol {
  return {
    read: (config) => readOspf(config, version.family),
    start: (context, config) => new OspfDaemon(context, version, config),
  };
}

export const OSPF = protocolOf(OSPF_V2);
export const OSPF6 = protocolOf(OSPF_V3);

export function routerOn(node: LiveNode, family: Family): Router | undefined {
  return node.daemon(family === 4 ? OSPF : OSPF6)?.router;
}

/** OSPFv2's process and then OSPFv3's, of those that run. */
export function routersOn(node: LiveNode): Router[] {
  return [OSPF, OSPF6].flatMap((protocol) => node.daemon(protocol)?.router ?? []);
}
