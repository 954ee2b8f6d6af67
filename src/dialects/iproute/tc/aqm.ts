// The queues that drop before they are full: RED, CoDel and FQ-CoDel.
import { Refused } from '../../../feature/utility.ts';
import type { Codel } from '../../../net/qdisc/codel.ts';
import { DROP_BATCH, type FqCodel } from '../../../net/qdisc/fq-codel.ts';
import type { Red } from '../../../net/qdisc/red.ts';
import {
  CODEL_DEFAULTS,
  type CodelParameters,
  type CodelSettings,
  FQ_CODEL_DEFAULTS,
  type FqCodelSettings,
  type RedSettings,
} from '../../../net/qdisc/settings.ts';
import { power } from '../../../sim/math.ts';
import { MICROSECOND, SECOND } from '../../../sim/time.ts';
import { spaced } from '../../../text/words.ts';
import type { Words } from '../ip/words.ts';
import { KernelError } from '../kernel/errors.ts';
import { parseUnsigned } from '../values.ts';
import { illegal, type Kind, unknownParameter, valueOf } from './kind.ts';
import { formatSize, formatTime, parseRate, parseSize, parseTime } from './units.ts';

const MOST_FLOWS = 65_536;
const LEAST_QUANTUM = 256;

function readCodelParameter(words: Words): Partial<CodelParameters> | undefined {
  if (words.take('limit')) return { limit: valueOf(words, parseUnsigned, illegal('limit')) };
  if (words.take('target')) return { target: valueOf(words, parseTime, illegal('target')) };
  if (words.take('interval')) return { interval: valueOf(words, parseTime, illegal('interval')) };
  if (words.take('ecn')) return { ecn: true };
  return words.take('noecn') ? { ecn: false } : undefined;
}

function writeCodel({ limit, target, interval, ecn }: CodelParameters): string {
  const times = `target ${Math.round(target / MICROSECOND)}us interval ${Math.round(interval / MICROSECOND)}us`;
  return `limit ${limit} ${times} ${ecn ? 'ecn' : 'noecn'}`;
}

function showTimes({ target, interval }: CodelParameters): string {
  return `target ${formatTime(target)} interval ${formatTime(interval)}`;
}

export const codel: Kind<CodelSettings> = {
  read(words, { old }) {
    const settings: CodelSettings = { kind: 'codel', limit: 1000, ...CODEL_DEFAULTS, ecn: false, ...old };
    while (!words.done) {
      const given = readCodelParameter(words);
      if (!given) throw unknownParameter(words, 'codel', ['ce_threshold']);
      Object.assign(settings, given);
    }
    return settings;
  },
  write: writeCodel,
  show: (settings) => `limit ${settings.limit}p ${showTimes(settings)} ${settings.ecn ? 'ecn ' : ''}`,
  statistics({ queue, maxPacket, marks, overflowDrops, now }: Codel) {
    const untilDrop = queue.dropping ? queue.dropNext - now : 0;
    return [
      spaced(
        `count ${queue.count} lastcount ${queue.lastCount} ldelay ${formatTime(queue.latestWait)}`,
        queue.dropping && 'dropping',
        `drop_next ${untilDrop < 0 ? '-' : ''}${formatTime(Math.abs(untilDrop))}`,
      ),
      `maxpacket ${maxPacket} ecn_mark ${marks} drop_overlimit ${overflowDrops}`,
    ];
  },
};

function readFlowParameter(words: Words, isChange: boolean): Partial<FqCodelSettings> | undefined {
  if (words.take('quantum'))
    return { quantum: Math.max(LEAST_QUANTUM, valueOf(words, parseUnsigned, illegal('quantum'))) };
  if (!words.take('flows')) return undefined;
  const flows = valueOf(words, parseUnsigned, illegal('flows'));
  if (isChange || flows > MOST_FLOWS) throw new KernelError('EINVAL');
  return flows > 0 ? { flows } : {};
}

export const fqCodel: Kind<FqCodelSettings> = {
  read(words, { old, largestFrame }) {
    const defaults = { limit: 10_240, ...FQ_CODEL_DEFAULTS, quantum: largestFrame };
    const settings: FqCodelSettings = { kind: 'fq_codel', ...defaults, ...old };
    while (!words.done) {
      const given = readCodelParameter(words) ?? readFlowParameter(words, old !== undefined);
      if (!given) throw unknownParameter(words, 'fq_codel', ['ce_threshold', 'memory_limit', 'drop_batch']);
      Object.assign(settings, given);
    }
    return settings;
  },
  write: (settings) => `${writeCodel(settings)} flows ${settings.flows} quantum ${settings.quantum}`,
  show(settings) {
    const { limit, flows, quantum, ecn } = settings;
    const sizes = `limit ${limit}p flows ${flows} quantum ${quantum}`;
    return spaced(sizes, showTimes(settings), 'memory_limit 32Mb', ecn && 'ecn', `drop_batch ${DROP_BATCH} `);
  },
  statistics: ({ maxPacket, overflowDrops, newFlowCount, marks, newFlows, oldFlows }: FqCodel) => [
    `maxpacket ${maxPacket} drop_overlimit ${overflowDrops} new_flow_count ${newFlowCount} ecn_mark ${marks}`,
    `new_flows_len ${newFlows.length} old_flows_len ${oldFlows.length}`,
  ],
};

const RED_NUMBERS = {
  limit: parseSize,
  min: parseSize,
  max: parseSize,
  avpkt: parseSize,
  burst: parseUnsigned,
  bandwidth: parseRate,
  probability: (text: string) => (Number(text) >= 0 && Number(text) <= 1 ? Number(text) : undefined),
};

/** The largest weight, of a half, a quarter and so on, that lets a burst pass under `min` (the paper's equation 3). */
function weightFor(minPackets: number, burst: number): number {
  const room = burst + 1 - minPackets;
  const failure = 'RED: failed to calculate EWMA constant.';
  if (room < 1)
    throw new Refused(
      `tc_red_eval_ewma() burst ${burst} is too small ? Try burst ${1 + Math.floor(minPackets)}\n${failure}`,
    );
  for (let weight = 0.5; weight > 1 / 2 ** 32; weight /= 2)
    if (room <= (1 - power(1 - weight, burst)) / weight) return weight;
  throw new Refused(failure);
}

export const red: Kind<RedSettings> = {
  read(words, { warn }) {
    const given: Partial<Record<string, number>> = {};
    const flags = { ecn: false, hardDrop: false };
    while (!words.done) {
      const found = Object.entries(RED_NUMBERS).find(([name]) => words.take(name));
      if (found) given[found[0]] = valueOf(words, found[1], illegal(found[0]));
      else if (words.take('ecn')) flags.ecn = true;
      else if (words.take('harddrop')) flags.hardDrop = true;
      else throw unknownParameter(words, 'red', ['adaptive', 'adaptative', 'nodrop', 'qevent']);
    }
    const { limit, avpkt, probability = 0.02 } = given;
    if (!limit || !avpkt) throw new Refused('RED: Required parameter (limit, avpkt) is missing');
    const max = given.max || (given.min ? 3 * given.min : Math.floor(limit / 4));
    const min = given.min || Math.floor(max / 3);
    if (!given.bandwidth) warn('RED: set bandwidth to 10Mbit');
    const weight = weightFor(min / avpkt, given.burst || Math.floor((2 * min + max) / (3 * avpkt)));
    if (min > max) throw new Refused('RED: failed to calculate probability.');
    const packetTime = (avpkt * 8 * SECOND) / (given.bandwidth || 1e7);
    return { kind: 'red', limit, inBytes: true, min, max, probability, weight, packetTime, ...flags };
  },
  /** For settings in packets of the usual size. */
  write({ limit, min, max, probability, packetTime, ecn }) {
    const size = FQ_CODEL_DEFAULTS.quantum;
    return spaced(
      `limit ${limit * size} min ${Math.max(1, min * size)} max ${max * size} avpkt ${size}`,
      `burst ${Math.ceil((2 * min + max) / 3) + 1} bandwidth ${Math.round((size * 8 * SECOND) / packetTime)}bit`,
      `probability ${probability}`,
      ecn && 'ecn',
    );
  },
  show({ limit, min, max, inBytes, ecn, hardDrop }) {
    const size = (amount: number): string => (inBytes ? formatSize(amount) : `${amount}p`);
    return `${spaced(`limit ${size(limit)} min ${size(min)} max ${size(max)}`, ecn && 'ecn', hardDrop && 'harddrop')} `;
  },
  statistics: ({ marks, earlyDrops, drops }: Red) => [
    `marked ${marks} early ${earlyDrops} pdrop ${drops - earlyDrops} other 0 `,
  ],
};
