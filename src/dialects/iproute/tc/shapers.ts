// The queues that drop only when they are full: the FIFOs, the token bucket and strict priority.
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import type { Bucket, FifoSettings, PrioSettings, TbfSettings } from '../../../net/qdisc/settings.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { spaced } from '../../../text/words.ts';
import { DSCP_COUNT } from '../../../wire/diffserv.ts';
import type { Words } from '../ip/words.ts';
import { KernelError } from '../kernel/errors.ts';
import { parseUnsigned } from '../values.ts';
import { illegal, type Kind, unknownParameter, valueOf } from './kind.ts';
import { formatRate, formatSize, formatTime, parseRate, parseSize, parseTime } from './units.ts';

const USUAL_PRIOMAP: readonly number[] = [1, 2, 2, 2, 1, 2, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1];
/** Linux's priority for RFC 1349's bits "low delay" and "high throughput", which are the DSCP's 4 and 2. */
const PRIORITIES = [0, 2, 6, 4];
const MOST_BANDS = 16;

export function fifo(name: 'pfifo' | 'bfifo'): Kind<FifoSettings> {
  const inBytes = name === 'bfifo';
  return {
    read(words, { queueLength, largestFrame }) {
      let limit = inBytes ? queueLength * largestFrame : queueLength;
      while (words.take('limit'))
        limit = valueOf(words, parseSize, (word) => `${name}: Illegal value for "limit": "${word}"`);
      if (!words.done) throw new Refused(`${name}: unknown parameter "${words.next()}"`);
      return { kind: 'fifo', limit, inBytes };
    },
    write: ({ limit }) => `limit ${limit}`,
    show: ({ limit }) => `limit ${inBytes ? formatSize(limit) : `${limit}p`}`,
  };
}

type TbfParameters = Partial<Record<'limit' | 'latency' | 'burst' | 'mtu' | 'rate' | 'peakrate', number>>;

function readTbf(words: Words): TbfParameters {
  const given: TbfParameters = {};
  const read = (name: keyof TbfParameters, parse: (text: string) => number | undefined): void => {
    given[name] = valueOf(words, parse, (word) => `tbf: illegal value for "${name}": "${word}"`);
  };
  // What follows a slash is the size of a cell in a table that the kernel no longer uses.
  const bucketSize = (text: string): number | undefined => parseSize(text.split('/')[0]);
  while (!words.done) {
    if (words.take('l|imit')) read('limit', parseSize);
    else if (words.take('la|tency')) read('latency', parseTime);
    else if (words.take('b|urst', 'buffer', 'maxburst')) read('burst', bucketSize);
    else if (words.take('mtu', 'minburst')) read('mtu', bucketSize);
    else if (words.take('rate')) read('rate', parseRate);
    else if (words.take('p|eakrate')) read('peakrate', parseRate);
    else if (words.take('mpu', 'overhead', 'linklayer')) throw new NotEmulated("tbf's overheads");
    else throw new Refused(`tbf: unknown parameter "${words.next()}"`);
  }
  return given;
}

function checkTbf({ limit, latency, burst, mtu, rate, peakrate }: TbfParameters): void {
  const faults = [
    limit && latency && 'tbf: specifying both "limit" and "/latency" is not allowed',
    !rate && 'tbf: the "rate" parameter is mandatory.',
    !burst && 'tbf: the "burst" parameter is mandatory.',
    peakrate && !mtu && 'tbf: when "peakrate" is specified, "mtu" must also be specified.',
    !limit && !latency && 'tbf: either "limit" or "latency" is required.',
  ].filter(Boolean);
  if (faults.length > 0) throw new Refused(faults.join('\n'));
  if (peakrate && peakrate <= rate!) throw new KernelError('EINVAL');
}

/** How long the last byte of a full queue waits for this bucket. */
function latencyOf(limit: number, { rate, burst }: Bucket): Nanos {
  return ((limit - burst) * 8 * SECOND) / rate;
}

export const tbf: Kind<TbfSettings> = {
  read(words) {
    const given = readTbf(words);
    checkTbf(given);
    const { latency = 0, rate = 0, burst = 0, peakrate, mtu = 0 } = given;
    const peak = peakrate ? { rate: peakrate, burst: mtu } : undefined;
    const rooms = [{ rate, burst }, peak ?? []]
      .flat()
      .map((each) => (each.rate / 8) * (latency / SECOND) + each.burst);
    const limit = given.limit || Math.floor(Math.min(...rooms));
    return { kind: 'tbf', limit, inBytes: true, rate, burst, peak, children: [undefined] };
  },
  write: ({ rate, burst, limit }) => `rate ${Math.round(rate)}bit burst ${burst} limit ${limit}`,
  show(settings) {
    const { rate, burst, peak, limit, inBytes } = settings;
    const latency = Math.max(latencyOf(limit, settings), peak ? latencyOf(limit, peak) : -1);
    const size = inBytes ? formatSize(limit) : `${limit}p`;
    return spaced(
      `rate ${formatRate(rate)} burst ${formatSize(burst)}`,
      peak && `peakrate ${formatRate(peak.rate)} minburst ${formatSize(peak.burst)}`,
      inBytes && latency >= 0 ? `lat ${formatTime(latency)} ` : `limit ${size} `,
    );
  },
};

function priorityQueue(bands: number, priomap: readonly number[], limit: number): PrioSettings {
  const bandOf = Array.from({ length: DSCP_COUNT }, (_, dscp) => priomap[PRIORITIES[(dscp >> 1) & 3]]);
  return { kind: 'prio', limit, bandOf, priomap, children: Array.from({ length: bands }, () => undefined) };
}

export const prio: Kind<PrioSettings> = {
  read(words, { queueLength, old }) {
    let bands = 3;
    const priomap = [...USUAL_PRIOMAP];
    if (words.take('bands')) bands = valueOf(words, parseUnsigned, illegal('bands'));
    if (words.take('priomap')) {
      for (let index = 0; !words.done; index++) {
        const band = valueOf(words, parseUnsigned, () => 'Illegal "priomap" element');
        if (band >= bands) throw new Refused('"priomap" element is out of bands');
        if (index === USUAL_PRIOMAP.length) throw new Refused('"priomap" index > TC_PRIO_MAX=15');
        priomap[index] = band;
      }
    }
    if (!words.done) throw unknownParameter(words, 'prio', ['multiqueue']);
    if (bands < 2 || bands > MOST_BANDS || priomap.some((band) => band >= bands))
      throw new KernelError('EINVAL');
    return { ...priorityQueue(bands, priomap, queueLength), filters: old?.filters };
  },
  write: ({ children, bandOf }) =>
    `bands ${children.length} priomap ${USUAL_PRIOMAP.map(() => bandOf[0]).join(' ')}`,
  show: ({ children, priomap }) =>
    spaced(`bands ${children.length}`, priomap && `priomap ${priomap.join(' ')}`),
};
