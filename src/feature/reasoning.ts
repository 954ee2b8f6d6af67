// Follows each answer's further questions down to the root causes. `why` and `multicast why` share it.
import type { Scope } from '../sim/scope.ts';
import { type Config, formatOrigin, type Origin, type Table } from './config.ts';
import type { InterfacePlan } from './plan.ts';
import { asCause, type Cause, type Question } from './question.ts';
import type { Setting } from './setting.ts';
import type { World } from './world.ts';

/** A network that is broken in many ways is still explained promptly. */
const MOST_QUESTIONS = 40;
const MOST_ROOTS = 6;

/** A step of the reasoning. */
export interface Reason {
  readonly text: string;
  /** It explains the nearest reason before it that is less deep. */
  readonly depth: number;
}

interface Reasoning {
  /** The leaves, the likeliest first, and then the remarks. */
  readonly roots: Cause[];
  readonly chain: Reason[];
}

export function cite(...origins: (Origin | undefined)[]): string {
  const places = new Set(origins.flatMap((origin) => (origin ? formatOrigin(origin) : [])));
  return places.size > 0 ? ` (${[...places].join(', ')})` : '';
}

/** The step that changed a field of a row, or else what made the row. */
export function originOfRow<Row extends object>(
  config: Config,
  table: Table<Row>,
  key: string,
): Origin | undefined {
  const fields = Object.keys(config.row(table, key) ?? {}) as (keyof Row)[];
  const origins = fields.map((field) => config.originOf(table, key, field));
  return origins.find((origin) => origin && 'step' in origin) ?? config.originOf(table, key);
}

/** Where the topology keeps a protocol off a port: on the member, or else on its segment. */
export function originOfExclusion(
  member: InterfacePlan | undefined,
  [ofMember, ofSegment]: readonly [Setting, Setting],
  { plan }: World,
): Origin | undefined {
  if (!member) return undefined;
  if (ofMember.of(member) === false) return plan.originOf(ofMember.pathIn(member));
  return ofSegment.of(member.segment) === false ? plan.originOf(ofSegment.pathIn(member.segment)) : undefined;
}

export function sentenceOf({ text, origins }: Cause): string {
  return text + cite(...origins);
}

function keyOf(question: Question): string {
  const facts =
    question.kind === 'loss'
      ? [question.node, question.loss.drop.reason.name, question.loss.destination]
      : Object.entries(question).sort(([a], [b]) => (a < b ? -1 : 1));
  return facts.join(' ');
}

function withoutIdleGuesses(causes: Cause[]): Cause[] {
  return causes.some(({ standing }) => !standing)
    ? causes.filter(({ standing }) => standing !== 'guess')
    : causes;
}

function isRemark({ standing }: Cause): boolean {
  return standing === 'remark';
}

async function answersTo(question: Question, world: World, scope: Scope): Promise<Cause[]> {
  const answers: Cause[] = [];
  for (const feature of world.features) {
    answers.push(...((await feature.answer?.(question, world, scope)) ?? []));
    if (question.kind === 'loss')
      answers.push(...(feature.explain?.(question.loss, world) ?? []).map(asCause));
  }
  answers.sort((a, b) => Number(!a.isForemost) - Number(!b.isForemost));
  return withoutIdleGuesses(answers);
}

/** `start` is what is known already. Probes that features send end with the scope. */
export async function reason(
  start: readonly (Cause | Question)[],
  world: World,
  scope: Scope,
): Promise<Reasoning> {
  /** Each root with the answers that led to it, itself last. */
  const paths = new Map<Cause, Cause[]>();
  /** Whether each answer, and each question, led to a cause. One that is still open has not, so a circle ends. */
  const said = new Map<string, boolean>();
  const asked = new Map<string, boolean>();

  async function ask(question: Question, path: readonly Cause[]): Promise<boolean> {
    const key = keyOf(question);
    if (asked.has(key) || asked.size === MOST_QUESTIONS) return asked.get(key) ?? false;
    asked.set(key, false);
    let isAnswered = false;
    for (const answer of await answersTo(question, world, scope))
      isAnswered = (await follow(answer, path)) || isAnswered;
    asked.set(key, isAnswered);
    return isAnswered;
  }

  async function follow(answer: Cause, before: readonly Cause[]): Promise<boolean> {
    // "Between a and b" says no more than "between b and a".
    const gist = answer.text
      .split(/[ ,:;]+/)
      .sort()
      .join(' ');
    if (said.has(gist)) return said.get(gist)!;
    said.set(gist, false);
    const path = [...before, answer];
    let isExplained = false;
    for (const question of answer.because) isExplained = (await ask(question, path)) || isExplained;
    if (!isExplained && answer.standing !== 'link') paths.set(answer, path);
    said.set(gist, isExplained || (paths.has(answer) && !isRemark(answer)));
    return said.get(gist)!;
  }

  for (const each of start) await ('kind' in each ? ask(each, []) : follow(each, []));
  const kept = withoutIdleGuesses([...paths.keys()]);
  const roots = kept.filter((root) => !isRemark(root)).slice(0, MOST_ROOTS);
  const depths = new Map(
    roots.flatMap((root) => paths.get(root)!.map((answer, depth) => [answer, depth] as const)),
  );
  const chain = Array.from(depths, ([answer, depth]) => ({ text: sentenceOf(answer), depth }));
  return { roots: [...roots, ...kept.filter(isRemark)], chain };
}
