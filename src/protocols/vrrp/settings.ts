// From a LAN's `vrrp` to its members' rows.
import { type Edit, setRow } from '../../feature/config.ts';
import {
  globalAddressOf,
  isRouter,
  inSubnet,
  type NodePlan,
  type Plan,
  type Report,
  type SegmentPlan,
} from '../../feature/plan.ts';
import {
  CENTISECOND,
  type VirtualRouterPlan,
  virtualRoutersOf,
  VRRP_SETTING,
} from '../../feature/virtual-routers.ts';
import { SECOND } from '../../sim/time.ts';
import { formatAddress } from '../../wire/address.ts';
import { ROUTER_DEFAULTS, routerKey, type RouterRow, VIRTUAL_ROUTERS } from './tables.ts';

export function compileVrrp(node: NodePlan, plan: Plan): Edit[] {
  return node.interfaces.flatMap((member) =>
    virtualRoutersOf(member.segment).flatMap(({ id, address, members, written, path }) => {
      if (!members.includes(member)) return [];
      const row: RouterRow = {
        dev: member.name,
        id,
        addresses: [{ address }],
        mac: 'virtual',
        version: written.version === 2 ? 2 : 3,
        priority: written.priority?.get(node.name) ?? ROUTER_DEFAULTS.priority,
        centiseconds:
          written.interval === undefined ? ROUTER_DEFAULTS.centiseconds : written.interval / CENTISECOND,
        preempt: written.preempt ?? ROUTER_DEFAULTS.preempt,
        accept: written.accept ?? ROUTER_DEFAULTS.accept,
      };
      return setRow(VIRTUAL_ROUTERS, routerKey(row), row, plan.originOf(path));
    }),
  );
}

function checkRouter(
  { path, address, members, written }: VirtualRouterPlan,
  segment: SegmentPlan,
  report: Report,
): void {
  const { interval = SECOND, version } = written;
  const names = members.map(({ node }) => node.name);
  const shown = formatAddress(address);
  for (const name of (written.members ?? []).filter((each) => !names.includes(each)))
    report.error([...path, 'members'], `\`${name}\` has no fixed address on \`${segment.name}\``);
  for (const name of [...(written.priority?.keys() ?? [])].filter((each) => !names.includes(each)))
    report.error([...path, 'priority', name], `\`${name}\` is not a member of this virtual router`);
  if (interval % (version === 2 ? SECOND : CENTISECOND) !== 0)
    report.error(
      [...path, 'interval'],
      `the interval must be a multiple of ${version === 2 ? '1s in version 2' : '10ms'}`,
    );
  if (members.length === 0)
    report.error(
      path,
      `no router has a fixed address on \`${segment.name}\`. Name the routers under \`members\``,
    );
  else if (members.length === 1)
    report.warn(path, `only \`${names[0]}\` has ${shown}, so nothing can take its place`);
  if (!inSubnet(segment, address))
    report.warn([...path, 'address'], `${shown} is outside \`${segment.name}\``);
  const owner = segment.members.find(({ addresses }) => addresses.some((own) => own.address === address));
  if (owner && !members.includes(owner))
    report.warn(
      [...path, 'address'],
      `${shown} is the address of \`${owner.node.name}\`, which is not a member of this virtual router`,
    );
}

/** False where there is no IPv4 for it to run on. */
function checkFamilies(segment: SegmentPlan, report: Report): boolean {
  const path = VRRP_SETTING.pathIn(segment);
  if (segment.subnet === undefined && segment.ipv6Subnet) {
    report.error(
      path,
      `VRRP runs on IPv4 alone, and \`${segment.name}\` has none. Hosts with \`ip: slaac\` need no VRRP, since they change routers by themselves`,
    );
    return false;
  }
  const fixed = segment.members.find(
    (member) => !isRouter(member.node) && !member.slaac && globalAddressOf(member),
  );
  if (fixed)
    report.warn(
      path,
      `VRRP runs on IPv4 alone, so \`${fixed.node.name}\` keeps one IPv6 router even if it fails. Give it \`ip: [auto, slaac]\`, and it will turn to another`,
    );
  return true;
}

export function checkVrrp(plan: Plan, report: Report): void {
  const networks = [...plan.networks.values()];
  const placed = new Set(networks.flatMap(virtualRoutersOf).map(({ address }) => address));
  for (const segment of networks) {
    const written = [VRRP_SETTING.of(segment) || []].flat();
    if (written.length > 0 && !checkFamilies(segment, report)) continue;
    const routers = virtualRoutersOf(segment);
    for (const each of written) {
      if (each.address === undefined && !routers.some((router) => router.written === each))
        report.error(
          VRRP_SETTING.pathIn(segment),
          `\`${segment.name}\` has no free address for a virtual router`,
        );
      else if (each.address !== undefined && !placed.has(each.address))
        report.error(
          VRRP_SETTING.pathIn(segment),
          `${formatAddress(each.address)} is outside \`${segment.name}\``,
        );
    }
    for (const router of routers) {
      checkRouter(router, segment, report);
      if (routers.find(({ id, address }) => id === router.id || address === router.address) !== router)
        report.error(router.path, 'another virtual router here has the same `id` or `address`');
    }
  }
}
