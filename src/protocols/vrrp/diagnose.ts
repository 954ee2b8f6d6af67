// What is wrong with the virtual routers of a lab. It looks from outside, for `why` and `validate`.
import { carrierStep, crashStep } from '../../feature/fault-steps.ts';
import type { Origin } from '../../feature/config.ts';
import type { Loss } from '../../feature/feature.ts';
import { cite } from '../../feature/reasoning.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { type Cause, foremost } from '../../feature/question.ts';
import { addTo } from '../../sim/group-by.ts';
import { NO_ARP_ANSWER, NOT_ACCEPTED } from '../../stack/events.ts';
import { formatDuration, type Nanos, SECOND } from '../../sim/time.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import { mismatch, VRRP } from './daemon.ts';
import type { VirtualRouter } from './router.ts';
import { missingStandbys } from './standby.ts';
import { routerKey, type RouterRow, VIRTUAL_ROUTERS } from './tables.ts';

/** `why` waits this long for a probe, so a takeover within it may have come too late. */
const RECENTLY: Nanos = 20 * SECOND;

interface Member {
  readonly node: LiveNode;
  readonly row: RouterRow;
  /** Undefined while the node is crashed. */
  readonly router: VirtualRouter | undefined;
  readonly origin: Origin | undefined;
}

function membersByAddress(world: World): Map<Address, Member[]> {
  const members = new Map<Address, Member[]>();
  for (const node of world.nodes.values()) {
    for (const [key, row] of node.config.rows(VIRTUAL_ROUTERS)) {
      const router = node.daemon(VRRP)?.routers.get(routerKey(row));
      const member = { node, row, router, origin: node.config.originOf(VIRTUAL_ROUTERS, key) };
      for (const { address } of row.addresses) addTo(members, address, member);
    }
  }
  return members;
}

/** What keeps one member of an address from working with the first. */
function faultOf({ node, row, router }: Member, first: Member): string | undefined {
  const own = `${node.name}'s virtual router ${row.id}`;
  if (!router) return `${own} does not run: ${node.name} has crashed`;
  if (router.obstacle !== undefined) return `${own} does not run: ${router.obstacle}`;
  if (row.id !== first.row.id)
    return `${own} has the address of ${first.node.name}'s virtual router ${first.row.id}, so both are masters`;
  const fault = mismatch(first.row, row);
  return fault && `${own} and ${first.node.name}'s are both masters: its advertisement ${fault}`;
}

export function doubtVrrp(world: World): { origin: Origin | undefined; message: string }[] {
  const doubts = [...membersByAddress(world).values()].flatMap((members) =>
    members.flatMap((member) => {
      const message = faultOf(member, members[0]);
      return message === undefined ? [] : [[message, { origin: member.origin, message }] as const];
    }),
  );
  return [...new Map(doubts).values()];
}

function withOrigin(text: string, { node, row, origin }: Member, world: World): string {
  return text + cite(origin, crashStep(world, node.name) ?? carrierStep(world, node.name, row.dev));
}

function explainAddress(
  address: Address,
  members: readonly Member[],
  { drop, destination }: Loss,
  world: World,
): string[] {
  const shown = `the virtual address ${formatAddress(address)}`;
  const masters = members.filter(({ router }) => router?.state === 'master');
  const faults = members.flatMap((member) => {
    const fault = faultOf(member, members[0]);
    return fault === undefined ? [] : withOrigin(fault, member, world);
  });
  if (masters.length > 1)
    return [`${shown} has several masters: ${masters.map(({ node }) => node.name).join(' and ')}`, ...faults];
  if (masters.length === 0) return [`${shown} has no master`, ...faults];
  const [master] = masters;
  const { name } = master.node;
  if (drop.reason === NOT_ACCEPTED)
    return [withOrigin(`${name} is the master of ${shown}, and its accept mode is off`, master, world)];
  const backups = members.filter(({ router }) => router?.state === 'backup');
  if (drop.place === name && backups.some(({ node }) => node.kernel?.routes.active.lookup(destination)))
    return [
      `${name} is the master of ${shown}, so it gets the packet even if another router could deliver it`,
    ];
  const isRecent = master.router!.changedAt > master.node.kernel!.sim.now - RECENTLY;
  const wait = formatDuration(master.router!.masterDownInterval);
  return isRecent
    ? [
        `${name} has only just become the master of ${shown}; a backup waits ${wait} for a silent master`,
        ...faults,
      ]
    : [];
}

/** A node that sends to one router's own address gains nothing when another takes over. */
function bypassed(members: ReadonlyMap<Address, Member[]>, { hops, drop }: Loss, world: World): string[] {
  const last = hops.at(-1);
  if (!last || drop.reason !== NO_ARP_ANSWER || members.has(last.via)) return [];
  const sender = world.node(last.node);
  const owner = world.ownerOf(last.via);
  return [...members].flatMap(([address, sharing]) => {
    const master = sharing.find(({ router }) => router?.state === 'master');
    if (!master || master.node === owner || !sharing.some(({ node }) => node === owner)) return [];
    if (!sender.kernel?.interface(last.dev)?.onLink(address)) return [];
    const own = `${owner!.name}'s own address ${formatAddress(last.via)}`;
    return `${sender.name}'s gateway is ${own}, not the virtual address ${formatAddress(address)}, which ${master.node.name} now serves`;
  });
}

export function explainVrrp(loss: Loss, world: World): (string | Cause)[] {
  const members = membersByAddress(world);
  const last = loss.hops.at(-1);
  // The hop to the virtual router is the last, or the one before the master's own.
  const used = new Set([
    loss.destination,
    ...loss.hops.slice(last?.node === loss.drop.place ? -2 : -1).map(({ via }) => via),
  ]);
  const faults = [...used].flatMap((address) =>
    members.has(address) ? explainAddress(address, members.get(address)!, loss, world) : [],
  );
  const standbys = [...used].flatMap((address) => {
    const sharers = members.get(address);
    const isVacant = sharers?.every(({ router }) => router?.state !== 'master');
    return sharers && isVacant ? missingStandbys(address, sharers, world) : [];
  });
  return [...standbys, ...faults, ...bypassed(members, loss, world).map(foremost)];
}
