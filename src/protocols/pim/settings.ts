import * as z from 'zod';
import { type Edit, setRow } from '../../feature/config.ts';
import {
  boolean,
  duration,
  type Field,
  integer,
  listOf,
  mapOf,
  oneOf,
  prefix,
  Refusal,
  scalar,
  switchable,
} from '../../feature/fields.ts';
import { type InterfacePlan, isRouter, type NodePlan, type Plan, type Report } from '../../feature/plan.ts';
import { local, setting } from '../../feature/setting.ts';
import { HOUR, type Nanos, SECOND } from '../../sim/time.ts';
import { noSuch } from '../../text/words.ts';
import { covers, type Ipv4, type Ipv4Prefix, isMulticast, parseAddress } from '../../wire/address.ts';
import { IGMP_SEGMENT } from '../igmp/settings.ts';
import {
  ALL_GROUPS,
  DEFAULT_TIMERS,
  type ModeName,
  PIM_INTERFACES,
  PIM_KEY,
  PIM_PROCESS,
  PIM_RPS,
  rpKey,
} from './tables.ts';

function refreshInterval(): Field<Nanos> {
  const parse = (written: string): Nanos | Refusal | undefined => {
    const on = boolean().safeParse(written).data;
    if (on !== undefined) return on ? DEFAULT_TIMERS.stateRefresh : 0;
    return duration(SECOND, 255 * SECOND).safeParse(written).data;
  };
  return scalar('a time from 1s to 255s, or false', parse, { type: ['string', 'boolean'] });
}

function groupRange(): Field<Ipv4Prefix> {
  return prefix().refine((range) => covers(ALL_GROUPS, range), 'a range of groups lies within 224.0.0.0/4');
}

/** One RP for all groups, or one for each range of them. */
function rendezvousPoints(): Field<Map<Ipv4Prefix, Ipv4 | string>> {
  const point = scalar(
    'a router, or its address',
    (written) => parseAddress(written.trim()) ?? written.normalize(),
  );
  return z.union([point.transform((only) => new Map([[ALL_GROUPS, only]])), mapOf(groupRange(), point)]);
}

export const PIM_ROUTER = local(
  setting('router', 'pim', 'Routes multicast by PIM, in dense or sparse mode, and runs IGMP', () =>
    switchable({
      mode: oneOf(['dense', 'sparse']).optional(),
      hello: duration(SECOND, HOUR).optional(),
      pruneHold: duration(5 * SECOND, HOUR).optional(),
      stateRefresh: refreshInterval().optional(),
      rp: rendezvousPoints().optional(),
      sptSwitchover: boolean().optional(),
      ssm: listOf(groupRange()).optional(),
      joinInterval: duration(SECOND, HOUR).optional(),
      keepAlive: duration(SECOND, HOUR).optional(),
      registerSuppression: duration(11 * SECOND, HOUR).optional(),
    }),
  ),
);
export const PIM_SEGMENT = local(
  setting('segment', 'pim', '`false` keeps multicast routing off this segment', boolean),
);
export const PIM_MEMBER = local(
  setting(
    'member',
    'pim',
    'Whether this router routes multicast here, whatever the segment says, and its DR priority',
    () => switchable({ drPriority: integer(1, 0xffffffff).optional() }),
  ),
);

/** The keys that only one mode has. */
const KEYS_OF = {
  dense: ['pruneHold', 'stateRefresh'],
  sparse: ['rp', 'sptSwitchover', 'ssm', 'joinInterval', 'keepAlive', 'registerSuppression'],
} as const;

function runsPim(iface: InterfacePlan): boolean {
  return Boolean(
    PIM_ROUTER.of(iface.node) && (PIM_MEMBER.of(iface) ?? PIM_SEGMENT.of(iface.segment) ?? true),
  );
}

export function modeOf(node: NodePlan): ModeName {
  const { mode, rp } = PIM_ROUTER.of(node) || {};
  return mode ?? (rp ? 'sparse' : 'dense');
}

/** A router's name stands for its loopback, or else its first address. */
function addressOfRp(plan: Plan, point: Ipv4 | string): Ipv4 | undefined {
  if (typeof point === 'number') return point;
  const node = plan.nodes.get(point);
  return node?.loopback ?? node?.interfaces.find(({ address }) => address !== undefined)?.address;
}

export function compilePim(node: NodePlan, plan: Plan): Edit[] {
  const written = PIM_ROUTER.of(node);
  if (!written) return [];
  const { rp, ...process } = written;
  const mode = modeOf(node);
  const origin = plan.originOf(PIM_ROUTER.pathIn(node));
  const rps = [...(rp ?? [])].flatMap(([groups, point]) => {
    const address = addressOfRp(plan, point);
    return address === undefined ? [] : { groups, address };
  });
  return [
    setRow(PIM_PROCESS, PIM_KEY, { ...process, mode }, origin),
    ...node.interfaces
      .filter(runsPim)
      .map((iface) =>
        setRow(PIM_INTERFACES, iface.name, { mode, igmp: true, ...PIM_MEMBER.of(iface) }, origin),
      ),
    ...(mode === 'sparse' ? rps : []).map((row) =>
      setRow(PIM_RPS, rpKey(row), row, plan.originOf(PIM_ROUTER.pathIn(node, 'rp'))),
    ),
  ];
}

export function checkPimNode(node: NodePlan, plan: Plan, report: Report): void {
  const written = PIM_ROUTER.of(node);
  if (!written) return;
  const mode = modeOf(node);
  for (const key of KEYS_OF[mode === 'dense' ? 'sparse' : 'dense']) {
    if (written[key] !== undefined)
      report.warn(PIM_ROUTER.pathIn(node, key), `\`${key}\` has no effect in ${mode} mode`);
  }
  const path = PIM_ROUTER.pathIn(node, 'rp');
  for (const point of written.rp?.values() ?? []) {
    if (typeof point === 'number') {
      if (isMulticast(point))
        report.error(path, "an RP is a router, not a group. Write the router's name or one of its addresses");
    } else if (!plan.nodes.has(point) || !isRouter(plan.nodes.get(point)!)) {
      const routers = [...plan.nodes.values()].filter(isRouter);
      report.error(
        path,
        noSuch(
          'router',
          point,
          routers.map(({ name }) => name),
        ),
      );
    } else if (addressOfRp(plan, point) === undefined) {
      const cure = plan.nodes.get(point)!.withdrawn
        ? 'PIM does not run with `ipv6: only`'
        : 'Give it a `loopback`';
      report.error(path, `${point} has no fixed IPv4 address. ${cure}`);
    }
  }
}

export function checkPim(plan: Plan, report: Report): void {
  for (const node of plan.nodes.values()) {
    const { stateRefresh = DEFAULT_TIMERS.stateRefresh, pruneHold = DEFAULT_TIMERS.pruneHold } =
      PIM_ROUTER.of(node) || {};
    if (stateRefresh >= pruneHold) {
      const message =
        'prunes run out before state refresh can renew them, so pruned branches will be flooded again';
      report.warn(PIM_ROUTER.pathIn(node, 'pruneHold'), message);
    }
  }
  for (const segment of plan.segments.values()) {
    if (IGMP_SEGMENT.of(segment)?.snooping && segment.kind === 'lan' && !segment.members.some(runsPim)) {
      const message = `no router on ${segment.name} runs \`pim\`, so nothing queries, and the switch will flood`;
      report.warn(IGMP_SEGMENT.pathIn(segment, 'snooping'), message);
    }
  }
}
