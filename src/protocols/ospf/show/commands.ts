import { type Command, nodeCommand, type NodeContext } from '../../../feature/command.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import { SECOND } from '../../../sim/time.ts';
import { formatValue, indent } from '../../../text/table.ts';
import { type Address, formatAddress, formatCidr, formatPrefix, UNSPECIFIED } from '../../../wire/address.ts';
import { OSPF, OSPF6, routersOn } from '../daemon.ts';
import { describeMismatch } from '../neighbors/mismatch.ts';
import type { OspfInterface } from '../neighbors/interface.ts';
import type { Router } from '../router.ts';
import { databaseRows } from './database.ts';
import { formatTree, treeRows } from './tree.ts';

const WITHOUT_SUMMARIES = { normal: 'normal', stub: 'totally-stubby', nssa: 'totally-nssa' };

const LSA_TYPES = 'router|network|summary|asbr-summary|external|nssa|link|intra-prefix';

const onOspfRouters = {
  unavailable: (node: LiveNode) => (routersOn(node).length > 0 ? undefined : 'does not run OSPF'),
};

/** Where OSPFv3 runs, each row says which version it is of. */
function rowsOf<Row extends object>({ node }: NodeContext, rows: (router: Router) => Row[]): Row[] {
  const routers = routersOn(node);
  if (!node.daemon(OSPF6)) return rows(routers[0]);
  return routers.flatMap((router) =>
    rows(router).map((row) => ({ version: router.version.family === 4 ? 2 : 3, ...row })),
  );
}

function neighborName({ link, config }: OspfInterface, address: Address, world: World): string | undefined {
  const isSwitched = link.port?.segment.ports.some(({ promiscuous }) => promiscuous) ?? true;
  if (config.virtual || isSwitched) return world.ownerOf(address)?.name;
  const ports = link.port?.segment.ports ?? [];
  return ports.find(({ node, name }) => world.node(node).kernel?.interface(name)?.has(address))?.node;
}

function neighborRows(iface: OspfInterface, world: World): object[] {
  const row = (id: number, address: Address): object => ({
    id: formatAddress(id),
    name: neighborName(iface, address, world),
    address: formatAddress(address),
    dev: iface.name,
  });
  const roleOf = (handle: number): string =>
    handle === iface.dr ? 'DR' : handle === iface.bdr ? 'Backup' : 'DROther';
  const refusals = iface.currentRefusals();
  const known = iface.neighbors.map(({ id, address, handle, state, priority, inactivity, mismatch }) => {
    const problem = refusals.find((refused) => refused.address === address)?.mismatch ?? mismatch;
    return {
      ...row(id, address),
      state,
      role: iface.broadcast ? roleOf(handle) : undefined,
      priority: iface.broadcast ? priority : undefined,
      deadIn: Math.ceil(inactivity.remaining / SECOND),
      problem: problem && describeMismatch(problem),
    };
  });
  const refused = refusals
    .filter(({ address }) => !iface.neighbors.some((neighbor) => neighbor.address === address))
    .map(({ router, address, mismatch }) => ({
      ...row(router, address),
      state: 'Down',
      problem: describeMismatch(mismatch),
    }));
  return [...known, ...refused];
}

function interfaceRow(iface: OspfInterface): object {
  const { config, broadcast } = iface;
  const elected = (address: number): string | undefined =>
    address === UNSPECIFIED ? undefined : formatAddress(address);
  return {
    dev: iface.name,
    address: config.address === UNSPECIFIED ? undefined : formatCidr(config),
    area: config.area,
    state: iface.state,
    cost: config.cost,
    priority: broadcast ? config.priority : undefined,
    dr: elected(iface.dr),
    bdr: elected(iface.bdr),
    hello: config.hello / SECOND,
    dead: config.dead / SECOND,
    authentication: config.authentication.type === 'none' ? undefined : config.authentication.type,
    neighbors: iface.neighbors.length,
    full: iface.neighbors.filter(({ state }) => state === 'Full').length,
  };
}

function interfaceRows({ interfaces, loopbacks }: Router): object[] {
  return [
    ...interfaces.map(interfaceRow),
    ...loopbacks.map((own) => ({
      dev: own.name,
      address: formatCidr(own),
      area: own.area,
      state: 'Loopback',
      cost: 0,
    })),
  ];
}

/** Where both versions run, OSPFv3's is under `ipv6`. */
interface Overview {
  readonly routerId: string;
  /** Whether it is an area border router. */
  readonly abr: boolean;
  /** Whether it brings in external routes. */
  readonly asbr: boolean;
  readonly routes: number;
  readonly externalLsas: number;
  readonly areas: {
    area: string | number;
    type: string;
    interfaces: string[];
    lsas: number;
    ranges: string[];
  }[];
}

function overview(router: Router): Overview {
  return {
    routerId: formatAddress(router.id),
    abr: router.isBorder,
    asbr: router.importsRoutes,
    routes: router.routing.networks.size,
    externalLsas: router.externals.entries.size,
    areas: [...router.areas.values()].map(({ name, type, config, database }) => ({
      area: name,
      type: config.noSummary ? WITHOUT_SUMMARIES[type] : type,
      interfaces: database.interfaces.map((iface) => iface.name),
      lsas: database.entries.size,
      ranges: config.ranges.map(({ prefix }) => formatPrefix(prefix)),
    })),
  };
}

export const COMMANDS: readonly Command[] = [
  nodeCommand({
    ...onOspfRouters,
    usage: 'show ospf',
    summary: 'the router ID, its roles and its areas',
    run({ node }): Overview & { readonly ipv6?: Overview } {
      const [first, second] = routersOn(node).map(overview);
      return second ? { ...first, ipv6: second } : first;
    },
    format: ({ ipv6, ...first }) =>
      formatValue(first) + (ipv6 ? `\nipv6:\n${indent(formatValue(ipv6))}` : ''),
  }),
  nodeCommand({
    ...onOspfRouters,
    usage: 'show ospf neighbors',
    summary: 'the OSPF neighbours, and why any is refused',
    run: (context) =>
      rowsOf(context, ({ interfaces }) => interfaces.flatMap((iface) => neighborRows(iface, context.world))),
  }),
  nodeCommand({
    ...onOspfRouters,
    usage: 'show ospf interfaces',
    summary: 'the area, state, cost, timers and DR of each OSPF interface',
    run: (context) => rowsOf(context, interfaceRows),
  }),
  nodeCommand({
    ...onOspfRouters,
    usage: `show ospf database [${LSA_TYPES}]`,
    summary: 'the link-state database; with a type, all that those LSAs say',
    example: 'r1: show ospf database router',
    run: (context) => rowsOf(context, (router) => databaseRows(router, context.args.optional(LSA_TYPES))),
  }),
  nodeCommand({
    ...onOspfRouters,
    usage: 'show ospf tree',
    summary: 'the shortest-path tree of each area',
    run: (context) => rowsOf(context, (router) => treeRows(router, context.world)),
    format: formatTree,
  }),
  nodeCommand({
    ...onOspfRouters,
    usage: 'clear ospf',
    summary: 'restart OSPF: drop every adjacency, the database and the routes',
    run({ node }) {
      for (const protocol of [OSPF, OSPF6]) node.daemon(protocol)?.restart();
    },
  }),
];
