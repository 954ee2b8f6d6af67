import { type LabContext, readWords, StepError } from '../../../feature/command.ts';
import { duration, listOf, oneOf } from '../../../feature/fields.ts';
import type { Plan } from '../../../feature/plan.ts';
import type { LiveNode } from '../../../feature/world.ts';
import { DAY, MILLISECOND } from '../../../sim/time.ts';
import {
  formatProperties,
  judgeProperties,
  propertyCheck,
  type PropertyVerdict,
} from '../../workload/properties.ts';
import { CLOCKS, NTP } from './system.ts';
import { clockWatch, errorOf, formatMilliseconds } from './watch.ts';

export const PROPERTIES = ['accuracy', 'agreement', 'monotonic', 'bound'] as const;
type Property = (typeof PROPERTIES)[number];

const DEFAULT_WITHIN = 10 * MILLISECOND;
/** How often it looks during `--over`. */
const LOOKS = 500;

export interface ClocksVerdict extends PropertyVerdict {
  /** In milliseconds: the furthest that a clock was from true time, and from another. */
  readonly error: number;
  readonly skew: number;
}

function promisedBy(plan: Plan): Property[] {
  const { algorithm = 'ntp', adjust } = CLOCKS.of(plan) ?? {};
  const promised: Record<Property, boolean> = {
    accuracy: algorithm !== 'berkeley',
    agreement: true,
    monotonic: algorithm === 'ntp' || adjust === 'slew',
    bound: true,
  };
  return PROPERTIES.filter((name) => promised[name]);
}

/** Those of `--on`; else the system's members; else the nodes that NTP adjusts. */
export function watchedNodes({ world, args }: LabContext): LiveNode[] {
  const named = args.optional('--on');
  if (named !== undefined) return world.nodesNamed(named);
  const nodes =
    CLOCKS.of(world.plan)?.members.map((name) => world.node(name)) ??
    [...world.nodes.values()].filter(({ plan }) => NTP.of(plan)?.reference === false);
  if (nodes.length === 0) throw new StepError('no clock is synchronized. Name the nodes to check with --on');
  return nodes;
}

class Extremes {
  /** Whether any of the nodes was up at any look. */
  seen = false;
  error = 0;
  errorWords = '';
  skew = 0;
  skewWords = '';

  /** A node that is down can do nothing about its clock. */
  look(nodes: readonly LiveNode[]): void {
    const sorted = nodes.filter((node) => node.kernel).sort((a, b) => errorOf(a) - errorOf(b));
    if (sorted.length === 0) return;
    this.seen = true;
    const [slowest, fastest] = [sorted[0], sorted.at(-1)!];
    for (const node of [slowest, fastest]) {
      if (Math.abs(errorOf(node)) <= this.error) continue;
      this.error = Math.abs(errorOf(node));
      const side = errorOf(node) > 0 ? 'ahead of' : 'behind';
      this.errorWords = `${node.name} was ${formatMilliseconds(this.error)} ${side} true time`;
    }
    if (errorOf(fastest) - errorOf(slowest) <= this.skew) return;
    this.skew = errorOf(fastest) - errorOf(slowest);
    this.skewWords = `${fastest.name} was ${formatMilliseconds(this.skew)} ahead of ${slowest.name}`;
  }
}

async function check(context: LabContext): Promise<ClocksVerdict> {
  const { world, args, scope } = context;
  const nodes = watchedNodes(context);
  const named = readWords(listOf(oneOf(PROPERTIES)), args.list('PROPERTY'));
  const within = (args.read('--within', duration(0, DAY)) ?? DEFAULT_WITHIN) / MILLISECOND;
  const over = args.read('--over', duration(0, DAY)) ?? 0;
  const extremes = new Extremes();
  const start = world.sim.now;
  extremes.look(nodes);
  for (let look = 1; look <= LOOKS && over > 0; look++) {
    await scope.sleep(start + Math.round((over * look) / LOOKS) - world.sim.now);
    extremes.look(nodes);
  }

  const { error, skew } = extremes;
  const { setBack, wrongBound, claimants } = world.observed(clockWatch);
  const firstIn = (notes: Map<string, string>): string | undefined =>
    nodes.map(({ name }) => notes.get(name)).find(Boolean);
  const found: Record<Property, string | undefined> = {
    accuracy: error > within ? extremes.errorWords : undefined,
    // Two clocks that are each within D of the truth agree within 2D.
    agreement: skew > 2 * within ? extremes.skewWords : undefined,
    monotonic: firstIn(setBack),
    bound: firstIn(wrongBound),
  };
  const claimed = nodes.some(({ name }) => claimants.has(name));
  const asked = (named.length > 0 ? named : promisedBy(world.plan)).filter(
    (name) => name !== 'bound' || claimed,
  );
  const untested = !extremes.seen
    ? 'none of the nodes is running'
    : asked.length === 0 && 'no node has claimed a bound';
  return {
    ...judgeProperties(Object.fromEntries(asked.map((name) => [name, found[name]])), untested),
    error,
    skew,
  };
}

export const checkClocks = propertyCheck<ClocksVerdict>({
  usage: 'check clocks [PROPERTY...] [--within TIME] [--over TIME] [--on NODES]',
  summary: `judge the clocks by true time: ${PROPERTIES.join(', ')}`,
  example: 'check clocks agreement --within 10ms',
  run: check,
  format(result) {
    const [error, skew] = [result.error, result.skew].map(formatMilliseconds);
    return `${formatProperties(result)}\nworst error ${error}, worst skew ${skew}`;
  },
});
