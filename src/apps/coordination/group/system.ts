import { app, members, programFile } from '../../../feature/app.ts';
import {
  boolean,
  duration,
  integer,
  listOf,
  mapOf,
  nodeName,
  oneOf,
  scalar,
  section,
} from '../../../feature/fields.ts';
import { oncePerPlan, type Plan, type Report } from '../../../feature/plan.ts';
import { requireSystem, setting } from '../../../feature/setting.ts';
import { MILLISECOND, MINUTE } from '../../../sim/time.ts';
import { formatAddress, isMulticast, parseIp } from '../../../wire/address.ts';
import { DOORWAY_PORT_OFFSET } from './member/interface.ts';
import { ACKS, DEFAULTS, DELIVERIES, DISSEMINATIONS, ORDERS } from './member/options.ts';
import { groupMember, type MemberSettings } from './member/program.ts';

/** A vector with an entry for each must fit a datagram beside the message. */
const MAX_MEMBERS = 250;

export const GROUP = setting('system', 'group', 'a group whose members multicast to one another', () => {
  const interval = duration(10 * MILLISECOND, MINUTE);
  const groupAddress = scalar('a multicast address, such as 239.1.1.1', (written) => {
    const address = parseIp(written.trim());
    return address !== undefined && isMulticast(address) ? formatAddress(address) : undefined;
  });
  return section({
    members: members(),
    dissemination: oneOf(DISSEMINATIONS).default(DEFAULTS.dissemination),
    delivery: oneOf(DELIVERIES).default(DEFAULTS.delivery),
    acks: oneOf(ACKS).default(DEFAULTS.acks),
    order: oneOf(ORDERS).default(DEFAULTS.order),
    open: boolean().default(false),
    standby: listOf(nodeName()).default([]),
    coordinators: mapOf(nodeName(), listOf(nodeName())).optional(),
    address: groupAddress.default(DEFAULTS.address),
    port: integer(1, 65_535 - DOORWAY_PORT_OFFSET).default(DEFAULTS.port),
    retry: interval.default(DEFAULTS.retry * MILLISECOND),
    heartbeat: interval.default(DEFAULTS.heartbeat * MILLISECOND),
    program: programFile(),
  });
});

/** The group as its members are told of it, if the topology has one. */
export const groupIn = oncePerPlan((plan): MemberSettings | undefined => {
  const written = GROUP.of(plan);
  if (!written) return undefined;
  const { program: _, coordinators, retry, heartbeat, standby, ...rest } = written;
  return {
    ...rest,
    // Each change makes another group, which must not read an earlier one's packets or its log.
    name: `group-${plan.revisions.get(GROUP.key) ?? 0}`,
    coordinators: coordinators && [...coordinators],
    retry: retry / MILLISECOND,
    heartbeat: heartbeat / MILLISECOND,
    standby: rest.delivery === 'virtual-synchrony' ? standby : [],
  };
});

export function requireGroup(plan: Plan): MemberSettings {
  requireSystem(GROUP, plan);
  return groupIn(plan)!;
}

export const member = app({
  name: 'group',
  program: groupMember,
  deploy(node, plan) {
    const settings = groupIn(plan);
    return settings?.members.includes(node.name) ? { settings, file: GROUP.of(plan)!.program } : undefined;
  },
});

/** Why `coordinators` is not one tree over all the members, if it is not. */
function treeFault(all: readonly string[], tree: ReadonlyMap<string, readonly string[]>): string | undefined {
  const under = [...tree.values()].flat();
  const stranger = [...tree.keys(), ...under].find((name) => !all.includes(name));
  if (stranger !== undefined) return `${stranger} is not among the members`;
  const twice = under.find((name, index) => under.indexOf(name) !== index);
  if (twice !== undefined) return `${twice} is under more than one coordinator`;
  const root = [...tree.keys()].find((name) => !under.includes(name));
  if (root === undefined) return 'one coordinator must be at the top, under no other';
  const reached = [root];
  for (const name of reached) reached.push(...(tree.get(name) ?? []));
  const apart = all.find((name) => !reached.includes(name));
  return apart && `${apart} is not under ${root}. Every member must be in the same tree`;
}

export function checkGroup(plan: Plan, report: Report): void {
  const written = GROUP.of(plan);
  if (!written) return;
  const { members: all, coordinators, standby, delivery, dissemination } = written;
  if (all.length > MAX_MEMBERS)
    report.error(GROUP.pathIn(plan, 'members'), `a group has at most ${MAX_MEMBERS} members`);
  const fault = coordinators && treeFault(all, coordinators);
  if (fault) report.error(GROUP.pathIn(plan, 'coordinators'), fault);
  else if (coordinators && dissemination !== 'hierarchy')
    report.warn(GROUP.pathIn(plan, 'coordinators'), 'this counts only with `dissemination: hierarchy`');
  const stranger = standby.find((name) => !all.includes(name));
  if (stranger !== undefined)
    report.error(GROUP.pathIn(plan, 'standby'), `${stranger} must be among the members too`);
  else if (standby.length > 0 && delivery !== 'virtual-synchrony')
    report.warn(GROUP.pathIn(plan, 'standby'), 'this counts only with `delivery: virtual-synchrony`');
}
