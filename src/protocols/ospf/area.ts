// An area, as one router sees it (RFC 2328 §6).
import { OPTION } from '../../wire/ospf/packet.ts';
import { areaIdOf, type AreaName } from './config/area-name.ts';
import type { AreaConfig } from './config/config.ts';
import { Database } from './flooding/database.ts';
import type { Router } from './router.ts';
import type { InterfaceConfig } from './config/interfaces.ts';
import type { AreaType } from './config/tables.ts';

export function areaTypeOf(options: number): AreaType {
  if (options & OPTION.nssa) return 'nssa';
  return options & OPTION.external ? 'normal' : 'stub';
}

export class Area {
  readonly id: number;
  readonly database: Database;

  constructor(
    private readonly router: Router,
    public config: AreaConfig,
  ) {
    this.id = config.id;
    this.database = new Database(router);
  }

  get type(): AreaType {
    return this.config.type;
  }

  get name(): AreaName {
    return this.config.area;
  }

  get loopbacks(): InterfaceConfig[] {
    return this.router.loopbacks.filter(({ area }) => areaIdOf(area) === this.id);
  }

  get fullNeighbors(): number {
    return this.database.interfaces.reduce(
      (sum, { neighbors }) => sum + neighbors.filter(({ full }) => full).length,
      0,
    );
  }

  /** How many virtual links across it are adjacent. */
  get fullVirtualLinks(): number {
    const crossing = this.router.interfaces.filter(({ config }) => config.virtual?.transit === this.id);
    return crossing.filter(({ neighbors }) => neighbors.some(({ full }) => full)).length;
  }

  /** Whether the router is attached to it now. */
  get active(): boolean {
    return this.database.interfaces.some((iface) => iface.state !== 'Down') || this.loopbacks.length > 0;
  }

  /** The Options field of its LSAs. */
  get options(): number {
    return this.router.version.codec.options | (this.type === 'normal' ? OPTION.external : 0);
  }

  /** The Options field of its Hellos and database descriptions. */
  get packetOptions(): number {
    return this.type === 'nssa' ? this.options | OPTION.nssa : this.options;
  }
}
