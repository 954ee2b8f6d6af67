import { type Edit, setRow } from '../../feature/config.ts';
import { boolean, duration, type Field, integer, Refusal, scalar, section } from '../../feature/fields.ts';
import { isRouter, type NodePlan, type Plan, type Report, type SegmentPlan } from '../../feature/plan.ts';
import { setting } from '../../feature/setting.ts';
import { HOUR, MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { type Ipv4, isMulticast, parseAddress } from '../../wire/address.ts';
import { IGMP_INTERFACES, type IgmpTimers, timersFrom } from './tables.ts';

/** The unit of the times in IGMP's messages. */
export const TENTH: Nanos = 100 * MILLISECOND;
/** How often a thing is said, so that one loss does no harm (RFC 2236 §8.1). */
export const ROBUSTNESS = 2;

export const IGMP_SEGMENT = setting(
  'segment',
  'igmp',
  "IGMP's version and timers here, and whether the switch snoops",
  () =>
    section({
      snooping: boolean().optional(),
      version: integer(2, 3)
        .transform((version) => version as 2 | 3)
        .optional(),
      queryInterval: duration(SECOND, HOUR).optional(),
      maxResponse: duration(TENTH, 255 * TENTH).optional(),
    }),
);

export function timersOf(segment: SegmentPlan): IgmpTimers {
  return timersFrom(IGMP_SEGMENT.of(segment));
}

export function compileIgmp(node: NodePlan, plan: Plan): Edit[] {
  if (!isRouter(node)) return [];
  return node.interfaces.flatMap(({ name, segment }) => {
    const { queryInterval, maxResponse, version } = IGMP_SEGMENT.of(segment) ?? {};
    if (queryInterval === undefined && maxResponse === undefined && version === undefined) return [];
    return setRow(
      IGMP_INTERFACES,
      name,
      { queryInterval, maxResponse, version },
      plan.originOf(IGMP_SEGMENT.pathIn(segment)),
    );
  });
}

/** How long a group lasts without a report (§8.4). */
export function membershipInterval({ queryInterval, maxResponse }: IgmpTimers): Nanos {
  return ROBUSTNESS * queryInterval + maxResponse;
}

/** How long a querier is believed in without a query (§8.5). */
export function querierInterval({ queryInterval, maxResponse }: IgmpTimers): Nanos {
  return ROBUSTNESS * queryInterval + maxResponse / 2;
}

export function checkIgmp(plan: Plan, report: Report): void {
  for (const segment of plan.segments.values()) {
    const written = IGMP_SEGMENT.of(segment);
    if (!written) continue;
    const { queryInterval, maxResponse } = timersOf(segment);
    if (maxResponse >= queryInterval) {
      report.error(
        IGMP_SEGMENT.pathIn(segment, 'maxResponse'),
        '`maxResponse` must be shorter than `queryInterval`',
      );
    }
    if (written.snooping && segment.kind === 'link') {
      report.error(
        IGMP_SEGMENT.pathIn(segment, 'snooping'),
        '`snooping` is for a LAN, because a link has no switch',
      );
    }
  }
}

export function groupAddress(): Field<Ipv4> {
  return scalar('a multicast group, such as 239.1.1.1', (written) => {
    const address = parseAddress(written.trim());
    if (address === undefined || isMulticast(address)) return address;
    return new Refusal(
      `\`${written}\` is not a multicast group. Groups run from 224.0.0.0 to 239.255.255.255`,
    );
  });
}
