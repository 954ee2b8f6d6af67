import { NotEmulated, Refused } from '../../../feature/utility.ts';
import type { Correlated, Distribution, NetemSettings } from '../../../net/qdisc/settings.ts';
import { MICROSECOND } from '../../../sim/time.ts';
import { spaced } from '../../../text/words.ts';
import type { Words } from '../ip/words.ts';
import { parseUnsigned } from '../values.ts';
import { illegal, type Kind, unknownParameter, valueOf } from './kind.ts';
import { formatPercent, formatRate, formatTime, parsePercent, parseRate, parseTime } from './units.ts';

type Draft = { -readonly [Key in keyof NetemSettings]: NetemSettings[Key] };

const NEVER: Correlated = { amount: 0, correlation: 0 };
const DISTRIBUTIONS: readonly Distribution[] = ['uniform', 'normal', 'pareto', 'paretonormal'];

export const PLAIN_NETEM: NetemSettings = {
  kind: 'netem',
  limit: 1000,
  delay: 0,
  jitter: NEVER,
  distribution: 'uniform',
  loss: NEVER,
  duplicate: NEVER,
  corrupt: NEVER,
  reorder: NEVER,
  gap: 0,
  ecn: false,
  children: [undefined],
};

function isNumberNext(words: Words): boolean {
  return /^\d/.test(words.peek() ?? '');
}

function optionalPercent(words: Words, name: string): number | undefined {
  return isNumberNext(words) ? valueOf(words, parsePercent, illegal(name)) : undefined;
}

function readChance(words: Words, name: string): Correlated {
  const amount = valueOf(words, parsePercent, illegal(name));
  return { amount, correlation: optionalPercent(words, name) ?? 0 };
}

function readDelay(words: Words): Partial<Draft> {
  const delay = valueOf(words, parseTime, illegal('latency'));
  const amount = isNumberNext(words) ? valueOf(words, parseTime, illegal('latency')) : 0;
  return { delay, jitter: { amount, correlation: optionalPercent(words, 'latency') ?? 0 } };
}

function readLoss(words: Words): Partial<Draft> {
  if (isNumberNext(words) || words.take('random')) return { loss: readChance(words, 'loss percent') };
  const model = words.next();
  if (model === 'state') throw new NotEmulated('`loss state` in `netem`');
  if (model !== 'gemodel') throw new Refused(`Unknown loss parameter: ${model}`);
  const start = valueOf(words, parsePercent, illegal('loss gemodel p'));
  const end = optionalPercent(words, 'loss gemodel r') ?? 1 - start;
  const loss = optionalPercent(words, 'loss gemodel h') ?? 1;
  const amount = optionalPercent(words, 'loss gemodel k') ?? 0;
  return { bursts: { start, end, loss }, loss: { amount, correlation: 0 } };
}

function readDistribution(words: Words): Distribution {
  const word = words.next();
  const distribution = DISTRIBUTIONS.find((each) => each === word);
  if (word === 'experimental') throw new NotEmulated('the distribution `experimental`');
  if (!distribution) throw new Refused(`No distribution data for ${word}`);
  return distribution;
}

function readRate(words: Words): number | undefined {
  const rate = valueOf(words, parseRate, illegal('rate'));
  if (/^-?\d/.test(words.peek() ?? '')) throw new NotEmulated("overheads after netem's `rate`");
  return rate || undefined;
}

function readParameter(words: Words): Partial<Draft> {
  if (words.take('l|imit')) return { limit: valueOf(words, parseUnsigned, illegal('limit')) };
  if (words.take('la|tency', 'd|elay')) return readDelay(words);
  if (words.take('lo|ss', 'dr|op')) return readLoss(words);
  if (words.take('e|cn')) return { ecn: true };
  if (words.take('r|eorder')) return { reorder: readChance(words, 'reorder') };
  if (words.take('c|orrupt')) return { corrupt: readChance(words, 'corrupt') };
  if (words.take('g|ap')) return { gap: valueOf(words, parseUnsigned, illegal('gap')) };
  if (words.take('du|plicate')) return { duplicate: readChance(words, 'duplicate') };
  if (words.take('di|stribution')) return { distribution: readDistribution(words) };
  if (words.take('ra|te')) return { rate: readRate(words) };
  throw unknownParameter(words, 'netem', ['slot', 'seed']);
}

function check({
  delay = 0,
  jitter,
  reorder,
  gap = 0,
  ecn,
  loss,
  bursts,
  distribution,
}: Partial<Draft>): void {
  if (reorder?.amount && delay === 0)
    throw new Refused('reordering not possible without specifying some delay');
  if (!reorder?.amount && gap > 0) throw new Refused('gap specified without reorder probability');
  if (ecn && !loss?.amount && !bursts) throw new Refused('ecn requested without loss model');
  if (distribution && !(delay && jitter?.amount))
    throw new Refused('distribution specified but no latency and jitter values');
}

function chance(name: string, { amount, correlation }: Correlated): string | false {
  return amount > 0 && spaced(name, formatPercent(amount), correlation > 0 && formatPercent(correlation));
}

function chances(settings: NetemSettings): string {
  return spaced(
    ...(['duplicate', 'reorder', 'corrupt'] as const).map((name) => chance(name, settings[name])),
  );
}

export const netem: Kind<NetemSettings> = {
  read(words, { old }) {
    const given: Partial<Draft> = {};
    while (!words.done) Object.assign(given, readParameter(words));
    check(given);
    // tc sends these only if they are written, so a change keeps the old ones.
    const { corrupt, rate, distribution, ecn } = old ?? PLAIN_NETEM;
    const gap = given.reorder?.amount ? given.gap || 1 : 0;
    return { ...PLAIN_NETEM, corrupt, rate, distribution, ecn, ...given, gap };
  },

  write(settings) {
    const { limit, delay, jitter, loss, bursts, rate } = settings;
    const model = bursts && [bursts.start, bursts.end, bursts.loss, loss.amount].map(formatPercent);
    return spaced(
      `delay ${Math.round(delay / MICROSECOND)}us`,
      jitter.amount > 0 && `${Math.round(jitter.amount / MICROSECOND)}us`,
      rate !== undefined && `rate ${Math.round(rate)}bit`,
      model ? `loss gemodel ${model.join(' ')}` : chance('loss', loss),
      chances(settings),
      limit !== PLAIN_NETEM.limit && `limit ${limit}`,
    );
  },

  show(settings) {
    const { limit, delay, jitter, loss, bursts, rate, ecn, gap } = settings;
    const spread = jitter.amount > 0 && ` ${formatTime(jitter.amount)}`;
    return spaced(
      `limit ${limit}`,
      delay > 0 &&
        spaced(
          `delay ${formatTime(delay)}`,
          spread,
          spread && jitter.correlation > 0 && formatPercent(jitter.correlation),
        ),
      bursts
        ? `loss gemodel p ${formatPercent(bursts.start)} r ${formatPercent(bursts.end)} ` +
            `1-h ${formatPercent(bursts.loss)} 1-k ${formatPercent(loss.amount)}`
        : chance('loss', loss),
      chances(settings),
      rate !== undefined && `rate ${formatRate(rate)}`,
      ecn && 'ecn ',
      gap > 0 && `gap ${gap}`,
    );
  },
};
