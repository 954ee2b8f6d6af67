// How a segment treats frames, from its keys and its members'.
import type { Configurable, InterfacePlan, SegmentPlan } from '../../feature/plan.ts';
import type { Medium } from '../../net/channel.ts';
import { intoSwitch } from '../../net/lan.ts';
import { CODEL_DEFAULTS, FQ_CODEL_DEFAULTS, type QdiscSettings } from '../../net/qdisc/settings.ts';
import { MICROSECOND, MILLISECOND, SECOND } from '../../sim/time.ts';
import { DSCP_COUNT } from '../../wire/diffserv.ts';
import { ETHERNET_HEADER, ETHERNET_MTU } from '../../wire/ethernet.ts';
import { VLAN_TAG } from '../../wire/vlan.ts';
import type { WrittenQdisc } from '../yaml/queue-fields.ts';
import { CORE, MEDIUM_KEYS } from '../yaml/settings.ts';

const USUAL_FRAME = ETHERNET_HEADER + ETHERNET_MTU;
const CLASS_SELECTORS = 8;
const PLAIN: Medium = {
  delay: MILLISECOND,
  jitter: 0,
  bandwidth: 1e9,
  queue: 100,
  loss: 0,
  duplicate: 0,
  corrupt: 0,
  burstLoss: undefined,
  qdisc: undefined,
};

/** What a queue's defaults go by. */
interface Wire {
  readonly limit: number;
  readonly rate: number;
  readonly largestFrame: number;
}

/** Those that are not listed share a last band. With no list, a higher class selector goes first (RFC 2474 §4.2.2). */
function bandsOf(listed: readonly number[][] | undefined): number[] {
  return Array.from({ length: DSCP_COUNT }, (_, dscp) => {
    if (!listed) return CLASS_SELECTORS - 1 - Math.floor(dscp / CLASS_SELECTORS);
    const band = listed.findIndex((each) => each.includes(dscp));
    return band < 0 ? listed.length : band;
  });
}

/** Undefined for `fifo`, which needs no discipline. */
function qdiscOf(written: WrittenQdisc = {}, wire: Wire): QdiscSettings | undefined {
  const { red, codel, fq_codel: fqCodel, prio, tbf } = written;
  const { limit } = wire;
  if (codel) return { kind: 'codel', limit, ...CODEL_DEFAULTS, ecn: false, ...codel };
  if (fqCodel) return { kind: 'fq_codel', limit, ...FQ_CODEL_DEFAULTS, ...fqCodel };
  if (red) {
    const max = red.max ?? (red.min ? 3 * red.min : Math.ceil(limit / 4));
    const packetTime = (USUAL_FRAME * 8 * SECOND) / wire.rate;
    const defaults = { min: Math.floor(max / 3), max, probability: 0.1, weight: 0.002, ecn: false };
    return { kind: 'red', limit, packetTime, ...defaults, ...red };
  }
  if (prio) {
    const bandOf = bandsOf(prio.bands);
    const children = Array.from({ length: Math.max(...bandOf) + 1 }, () => undefined);
    return { kind: 'prio', limit, bandOf, children };
  }
  if (!tbf) return undefined;
  // By default the bucket holds 10 ms of tokens.
  const { rate, burst = Math.max(wire.largestFrame, Math.round(rate / 8 / 100)) } = tbf;
  return { kind: 'tbf', limit, rate, burst, children: [qdiscOf(tbf.qdisc, { ...wire, rate })] };
}

/** A member's keys have the names of a segment's, so either can be the owner. */
function withKeysOf(owner: Configurable, base: Medium, segment: Configurable): Medium {
  const bandwidth = CORE.bandwidth.of(owner) ?? base.bandwidth;
  const queue = CORE.queue.of(owner) ?? base.queue;
  const written = CORE.qdisc.of(owner) ?? CORE.qdisc.of(segment);
  const largestFrame = (CORE.mtu.of(segment) ?? ETHERNET_MTU) + ETHERNET_HEADER + VLAN_TAG;
  return {
    delay: CORE.delay.of(owner) ?? base.delay,
    jitter: CORE.jitter.of(owner) ?? base.jitter,
    bandwidth,
    queue,
    loss: CORE.loss.of(owner) ?? base.loss,
    duplicate: CORE.duplicate.of(owner) ?? base.duplicate,
    corrupt: CORE.corrupt.of(owner) ?? base.corrupt,
    burstLoss: CORE.burstLoss.of(owner) ?? base.burstLoss,
    // Every frame passes through a discipline, so it needs room for one.
    qdisc: written && qdiscOf(written, { limit: Math.max(1, queue), rate: bandwidth, largestFrame }),
  };
}

export function mediumOf(segment: Configurable, kind: SegmentPlan['kind']): Medium {
  return withKeysOf(segment, kind === 'lan' ? { ...PLAIN, delay: 100 * MICROSECOND } : PLAIN, segment);
}

/** How the segment treats what this member sends, if the member has keys of its own for that. */
export function ownMediumOf(member: InterfacePlan, segment: SegmentPlan): Medium | undefined {
  if (!MEDIUM_KEYS.some((key) => member.settings[key] !== undefined)) return undefined;
  return withKeysOf(member, segment.kind === 'lan' ? intoSwitch(segment.medium) : segment.medium, segment);
}
