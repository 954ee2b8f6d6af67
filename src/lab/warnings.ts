// What is likely wrong in a lab that commands have set up. Only running them can show that.
import type { Origin } from '../feature/config.ts';
import type { Path } from '../feature/document.ts';
import { hasStartup, type Plan, type Report } from '../feature/plan.ts';
import { LEFT_OUT, type Skip, SKIPPED } from '../feature/utility.ts';
import type { Observer, World } from '../feature/world.ts';
import { type Problem, withFacts } from '../text/problem.ts';
import { counted, someOf } from '../text/words.ts';
import { MAX_PROBLEMS } from '../topology/limits.ts';
import { warnOfMistakes } from '../topology/mistakes/mistakes.ts';
import { observedPlan } from '../topology/plan/observed.ts';

const MOST_NAMED = 5;

/** The lines that were skipped, each once, although every node may run the same line. */
export const SKIPS: Observer<Map<string, Skip & { node: string }>> = ({ sim, scope }) => {
  const skips = new Map<string, Skip & { node: string }>();
  for (const type of [SKIPPED, LEFT_OUT])
    sim.trace.on(scope, type, ({ place, data }) => {
      if ('file' in data.origin)
        skips.set(`${data.origin.file}:${data.origin.line} ${data.message}`, { ...data, node: place });
    });
  return skips;
};

function warningAt(origin: Origin | undefined, message: string): Problem {
  const place = origin && 'file' in origin ? { file: origin.file, line: origin.line } : {};
  return { severity: 'warning', message, ...place };
}

function byPlace(a: Problem, b: Problem): number {
  const [first = '', second = ''] = [a.file, b.file];
  return Number(first > second) - Number(first < second) || (a.line ?? 0) - (b.line ?? 0);
}

function noteOf(harmless: readonly Skip[]): Problem[] {
  if (harmless.length === 0) return [];
  const programs = [
    ...new Set(harmless.map(({ program, message }) => (program ? `\`${program}\`` : message))),
  ];
  const named = someOf(programs, MOST_NAMED);
  const verb = harmless.length === 1 ? 'does' : 'do';
  const message = `skipped ${counted(harmless.length, 'line')} that ${verb} not touch the network: ${named}`;
  return [{ severity: 'note', message }];
}

export function gistOf({ message }: Skip): string {
  return message.trim().split('\n')[0].replace(/\.$/, '');
}

function warningOf(skip: Skip & { node: string }): Problem {
  const { origin, kind, node } = skip;
  const mayDiffer = kind !== 'refused';
  const outcome = mayDiffer ? ', so results may differ' : '';
  const warning = {
    ...warningAt(origin, `skipped: ${gistOf(skip)}${outcome}`),
    ...(mayDiffer && { mayDiffer }),
  };
  return withFacts(warning, { node });
}

/** Those that the real program would refuse too, but for the ones that are `known`. */
export function refusedLines(world: World, known: readonly Origin[]): Problem[] {
  return [...world.observed(SKIPS).values()]
    .filter(({ kind, origin }) => kind === 'refused' && !known.includes(origin))
    .map(warningOf)
    .sort(byPlace);
}

export function skippedLines(world: World): Problem[] {
  const skips = [...world.observed(SKIPS).values()];
  const warnings = skips
    .filter(({ kind }) => kind !== 'harmless')
    .map(warningOf)
    .sort(byPlace);
  const unlisted = warnings.length - MAX_PROBLEMS;
  const more = unlisted > 0 ? [warningAt(undefined, `and ${counted(unlisted, 'more skipped line')}`)] : [];
  return [
    ...warnings.slice(0, MAX_PROBLEMS),
    ...more,
    ...noteOf(skips.filter(({ kind }) => kind === 'harmless')),
  ];
}

function mistakesIn(world: World, plan = observedPlan(world)): Problem[] {
  const found = world.features
    .flatMap((feature) => feature.doubts?.(world) ?? [])
    .map(({ origin, message }) => warningAt(origin, message));
  const report: Pick<Report, 'warn'> = {
    warn: (path: Path, message: string) => found.push(warningAt(plan.originOf(path), message)),
  };
  warnOfMistakes(plan, report);
  return found.sort(byPlace).slice(0, MAX_PROBLEMS);
}

/** The file's own warnings, and with a startup those of the lab as it now is. `observed` saves observing it again. */
export function warningsOf(world: World, observed?: Plan): Problem[] {
  const { plan } = world;
  const obstacles = [...world.nodes.values()].flatMap((node) =>
    node.obstacles.map((cause) => warningAt(undefined, `on \`${node.name}\`, ${cause}`)),
  );
  if (!hasStartup(plan)) return [...plan.warnings, ...obstacles];
  const known = new Set(plan.warnings.map(({ message }) => message));
  const fresh = mistakesIn(world, observed).filter(({ message }) => !known.has(message));
  return [...plan.warnings, ...fresh, ...obstacles, ...skippedLines(world)];
}
