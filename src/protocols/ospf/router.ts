// One run of the OSPF process on a router (RFC 2328 §5): its areas, its interfaces and its routing table.
import { isDeepStrictEqual } from 'node:util';
import { Redistributor } from '../../routing/redistribute.ts';
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { defaultPrefixOf, type Ipv4, type Prefix, UNSPECIFIED } from '../../wire/address.ts';
import { PROTOCOL_OSPF } from '../../wire/ipv4.ts';
import { Area } from './area.ts';
import { areaIdOf, BACKBONE } from './config/area-name.ts';
import { areasOf, importsRoutes, isOspf6d, type OspfConfig } from './config/config.ts';
import { type InterfaceConfig, interfacesOn, isSameInterface } from './config/interfaces.ts';
import { SPF_THROTTLE } from './constants.ts';
import { Database } from './flooding/database.ts';
import { Slots } from './flooding/entry.ts';
import type { Events } from './events.ts';
import { isImported } from './origination/external-lsas.ts';
import { sendHello } from './neighbors/hello.ts';
import { OspfInterface } from './neighbors/interface.ts';
import { Origination } from './origination/origination.ts';
import { OSPF_ROUTES, type Path, type Paths } from './routes/paths.ts';
import { receivePacket } from './neighbors/receive.ts';
import { calculateRouting, pathsFor, Routing } from './routes/routing.ts';
import { virtualLinksOf } from './routes/virtual-links.ts';
import { Throttle } from './throttle.ts';
import type { OspfVersion } from './version.ts';

const SPARE_PATHS = 100;

/** The router's own networks are left to its connected routes. */
export function isForKernel(path: Path | undefined): boolean {
  return path !== undefined && (path.nextHops.length === 0 || path.nextHops[0].via !== UNSPECIFIED);
}

export class Router {
  areas: ReadonlyMap<number, Area> = new Map();
  interfaces: readonly OspfInterface[] = [];
  /** The loopback's addresses, which are only advertised. */
  loopbacks: readonly InterfaceConfig[] = [];
  readonly externals: Database;
  readonly slots = new Slots();
  lastInstalledAt: Nanos = -Infinity;
  calculatedAt: Nanos | undefined = undefined;
  calculations = 0;
  routing = new Routing();
  readonly origination: Origination;
  readonly calculation: Throttle;
  readonly redistributor: Redistributor;
  private paths: Paths | undefined = undefined;

  /** While its `id` is UNSPECIFIED, no interface comes up. */
  constructor(
    readonly version: OspfVersion,
    readonly kernel: Kernel,
    readonly scope: Scope,
    readonly random: Random,
    readonly id: Ipv4,
    public config: OspfConfig,
  ) {
    this.externals = new Database(this);
    this.origination = new Origination(this);
    this.calculation = new Throttle(scope, 'ospf spf', SPF_THROTTLE, () => this.calculate());
    this.redistributor = new Redistributor(kernel, scope);
    (version.family === 4 ? kernel.ip : kernel.ipv6.input).listen(scope, PROTOCOL_OSPF, (packet) =>
      receivePacket(this, packet),
    );
    kernel.interfaceChanged.on(scope, (link) => this.follow(link));
    kernel.routes.changed.on(scope, (prefix, route, before) => {
      if (prefix !== this.defaultPrefix && this.config.redistribute.length === 0) return;
      if (isImported(this, prefix, route) || isImported(this, prefix, before)) this.origination.request();
    });
    this.configure(config);
  }

  get now(): Nanos {
    return this.scope.sim.now;
  }

  get events(): Events {
    return this.version.events;
  }

  get defaultPrefix(): Prefix {
    return defaultPrefixOf(this.version.family);
  }

  get activeAreas(): Area[] {
    return [...this.areas.values()].filter((area) => area.active);
  }

  get databases(): Database[] {
    const ofLinks = this.interfaces.flatMap(({ database }) => database ?? []);
    return [...[...this.areas.values()].map((area) => area.database), ...ofLinks, this.externals];
  }

  /** An area border router: attached to several areas (§3.3). Cisco's and IBM's need the backbone too (RFC 3509). */
  get isBorder(): boolean {
    const { abrType = isOspf6d(this.config) ? 'ibm' : 'cisco' } = this.config;
    if (this.areas.size < 2 || this.activeAreas.length < 2) return false;
    const backbone = this.areas.get(BACKBONE);
    return abrType === 'standard' || (backbone !== undefined && (abrType === 'ibm' || backbone.active));
  }

  /** One that has lost the backbone may go by its other areas' summaries (RFC 3509 §2.2), as ospf6d always does. */
  get trustsOnlyBackbone(): boolean {
    if (!this.isBorder || isOspf6d(this.config)) return false;
    return this.config.abrType === 'standard' || this.areas.get(BACKBONE)!.fullNeighbors > 0;
  }

  get importsRoutes(): boolean {
    return importsRoutes(this.config);
  }

  /** An AS boundary router. The border router of an NSSA is one, since it may translate (RFC 3101 §3.1). */
  get isBoundary(): boolean {
    return this.importsRoutes || (this.isBorder && this.activeAreas.some(({ type }) => type === 'nssa'));
  }

  /** While a neighbour is learning the database, MaxAge LSAs must stay in it (§14). */
  get exchanging(): boolean {
    return this.interfaces.some(({ neighbors }) => neighbors.some(({ adjacent, full }) => adjacent && !full));
  }

  /** Keeps every adjacency that the change does not concern. */
  configure(config: OspfConfig): void {
    this.config = config;
    this.paths = undefined;
    this.redistributor.configure(config.redistribute);
    this.arrange();
  }

  /** Withdraws its LSAs and its routes, and tells the neighbours. */
  stop(): void {
    this.origination.withdrawAll();
    this.retire(this.interfaces);
    this.kernel.routes.removeAll(OSPF_ROUTES.name, this.version.family);
    this.scope.close();
  }

  /** Makes the areas and the interfaces that the configuration and the kernel's addresses call for. */
  private arrange(): void {
    const { config, kernel } = this;
    const wanted = [
      ...kernel.interfaces.flatMap((link) => interfacesOn(config, link)),
      ...virtualLinksOf(config, this.routing),
    ];
    this.loopbacks = this.wantedLoopbacks();
    this.areas = new Map(
      areasOf(config, [...wanted, ...this.loopbacks]).map((settings) => {
        const known = this.areas.get(settings.id);
        const area = known?.type === settings.type ? known : new Area(this, settings);
        area.config = settings;
        return [settings.id, area];
      }),
    );
    const interfaces = wanted.map((each) => this.interfaceFor(each, wanted));
    this.retire(this.interfaces.filter((iface) => !interfaces.includes(iface)));
    this.interfaces = interfaces;
    for (const area of this.areas.values())
      area.database.interfaces = interfaces.filter((iface) => iface.area === area);
    this.externals.interfaces = interfaces.filter(({ carriesExternals }) => carriesExternals);
    for (const iface of interfaces) iface.refresh();
    this.origination.request();
    this.calculation.request();
  }

  private wantedLoopbacks(): InterfaceConfig[] {
    const { loopback } = this.kernel;
    return loopback.up && this.id !== UNSPECIFIED ? interfacesOn(this.config, loopback) : [];
  }

  /** Most changes of a device are of its carrier alone. */
  private follow(link: Device): void {
    if (link === this.kernel.loopback) {
      if (!isDeepStrictEqual(this.loopbacks, this.wantedLoopbacks())) this.arrange();
      return;
    }
    const known = this.interfaces.filter((iface) => iface.link === link);
    const wanted = this.kernel.interface(link.name) === link ? interfacesOn(this.config, link) : [];
    const isSame =
      known.length === wanted.length && known.every(({ config }, at) => isSameInterface(config, wanted[at]));
    if (!isSame) return this.arrange();
    for (const iface of known) iface.refresh();
  }

  /** An interface whose address has been replaced stays the same one. */
  private interfaceFor(config: InterfaceConfig, wanted: readonly InterfaceConfig[]): OspfInterface {
    const link = config.virtual ? this.kernel.loopback : this.kernel.interface(config.name)!;
    const area = this.areas.get(areaIdOf(config.area))!;
    const present = this.interfaces.filter((iface) => iface.link === link && iface.name === config.name);
    const isAlone = present.length === 1 && wanted.filter(({ name }) => name === config.name).length === 1;
    const known = isAlone ? present[0] : present.find((iface) => iface.config.address === config.address);
    if (known?.area !== area || !known.canTake(config)) return new OspfInterface(this, link, area, config);
    known.adjust(config);
    return known;
  }

  private retire(interfaces: readonly OspfInterface[]): void {
    for (const iface of interfaces) {
      if (iface.speaking && iface.link.up) {
        iface.outbox.sendQueued(Infinity);
        sendHello(iface, []);
      }
      iface.down();
    }
  }

  private calculate(): void {
    const { routes } = this.kernel;
    const { maximumPaths = Infinity } = this.config;
    const before = this.routing;
    // Those that are no longer in use must not pile up.
    if (!this.paths || this.paths.made > SPARE_PATHS + before.networks.size) this.paths = pathsFor(this);
    this.routing = calculateRouting(this, this.paths);
    this.calculatedAt = this.now;
    this.calculations++;
    const { networks, translations, virtualPaths } = this.routing;
    before.networks.forEach((path, prefix) => {
      if (isForKernel(path) && !isForKernel(networks.get(prefix))) routes.remove(prefix, path.protocol);
    });
    networks.forEach((path, prefix) => {
      if (!isForKernel(path)) return;
      const { nextHops } = path;
      const isWide = nextHops.length > maximumPaths;
      routes.set(prefix, isWide ? { ...path, nextHops: nextHops.slice(0, maximumPaths) } : path);
    });
    this.kernel.emit(this.events.calculated, networks.size);
    if (this.isBorder || translations.size + before.translations.size > 0) this.origination.request();
    if (this.config.virtualLinks.length > 0 && !isDeepStrictEqual(virtualPaths, before.virtualPaths))
      this.arrange();
  }
}
