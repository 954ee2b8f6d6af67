// Judges transactions by what their clients saw, with no versions from the store, after Elle: Kingsbury and
// Alvaro, "Inferring isolation anomalies from experimental observations" (2020).
import { groupBy } from '../../sim/group-by.ts';
import { type Anomaly, type Findings, findingsOf, keyName } from '../anomaly.ts';
import { succeeded, type Value } from '../history.ts';
import { Budget, DEFAULT_BUDGET, NOTHING_SUCCEEDED, outOfBudget } from '../verdict.ts';
import { Accesses, type Write } from './accesses.ts';
import { type Cycle, kindOf, orderOf, shortestCycle } from './cycles.ts';
import { Dependencies } from './dependencies.ts';
import { explainLink } from './explain.ts';
import type { Datatype, Transaction } from './history.ts';
import {
  type AnomalyName,
  CYCLES,
  ISOLATION_LEVELS,
  type IsolationName,
  type Level,
  MEANINGS,
  mindsMissedWrites,
  type Order,
  ORDERS,
} from './levels.ts';
import { orderList } from './lists.ts';
import { checkAtomicity, checkReads, type Note, said } from './reads.ts';
import { orderRegister } from './registers.ts';
import { witnessOf } from './words.ts';
import { refuteEveryOrder } from './write-orders.ts';

/** Spent on finding a G-single where the verdict does not depend on it. */
const NAMING_STEPS = 1_000_000;
const UNRELATED: Findings = { verdict: 'unknown', reason: 'no transaction depends on another' };

interface IsolationOptions {
  readonly datatype: Datatype;
  /** All must hold. */
  readonly levels: readonly IsolationName[];
  /** What a register holds at first. The default is nothing. */
  readonly initial?: Value;
  readonly budget?: number;
}

export type IsolationJudgement = Findings & { readonly consistency: string; readonly operations: number };

/** The first example of each anomaly. */
class Examples {
  private readonly found = new Map<AnomalyName, Anomaly>();

  constructor(private readonly history: readonly Transaction[]) {}

  get isEmpty(): boolean {
    return this.found.size === 0;
  }

  get gravestFirst(): Anomaly[] {
    return Object.keys(MEANINGS).flatMap((name) => this.found.get(name as AnomalyName) ?? []);
  }

  add(kind: AnomalyName, nodes: readonly number[], explain: () => string[], order: Order = 'data'): void {
    if (this.found.has(kind)) return;
    this.found.set(kind, {
      name: order === 'data' ? kind : `${kind}-${order}`,
      meaning: MEANINGS[kind],
      witnesses: [...new Set(nodes)].map((node) => witnessOf(this.history[node], node)),
      explanation: explain(),
    });
  }

  addCycle(cycle: Cycle): void {
    const nodes = cycle.map(({ from }) => from);
    this.add(kindOf(cycle), nodes, () => cycle.map(explainLink), orderOf(cycle));
  }

  addRefutation(cycles: readonly Cycle[]): void {
    const links = cycles.flat();
    const nodes = links.map(({ from }) => from).sort((a, b) => a - b);
    const keys = new Set(
      links.flatMap(({ kind, later }) => (kind === 'write-read' ? [] : (later?.step.key ?? []))),
    );
    this.add('no-write-order', nodes, () => [
      `in whichever order the writes of ${[...keys].map(keyName).join(' and ')} took effect, some of these transactions must come before themselves`,
    ]);
  }
}

/** The graph, and for each key the writes whose order it may leave open. */
function infer(accesses: Accesses, datatype: Datatype, level: Level, note: Note): [Dependencies, Write[][]] {
  const { history, keys } = accesses;
  const graph = new Dependencies(history.length);
  const open = [...keys.values()].map((key) => {
    for (const read of key.reads) {
      const { version } = read;
      if (version && accesses.isCommitted(version.node)) graph.conflict('write-read', version, read);
    }
    return datatype === 'list-append'
      ? orderList(accesses, key, graph, note)
      : orderRegister(accesses, key, graph, level);
  });
  if (level.order === 'data') return [graph, open];
  const nodes = [...history.keys()].filter((node) => accesses.isCommitted(node));
  for (const own of groupBy(nodes, (node) => history[node].client).values())
    graph.inTurn(own, history, 'process');
  if (level.order === 'realtime') graph.inTurn(nodes, history, 'realtime');
  return [graph, open];
}

/** A cycle of each forbidden kind that shows, with the weakest order that shows any. */
function forbiddenCycles(graph: Dependencies, level: Level, budget: Budget): Cycle[] {
  const isSingle = level.cycles === 'G-single';
  if (!shortestCycle(graph, isSingle ? 'G-nonadjacent' : level.cycles, level.order, budget)) return [];
  const kinds = CYCLES.slice(0, CYCLES.indexOf(level.cycles) + 1);
  for (const order of ORDERS.slice(0, ORDERS.indexOf(level.order) + 1)) {
    const cycles = kinds
      .map((kind) => shortestCycle(graph, kind, order, isSingle ? budget : new Budget(NAMING_STEPS)))
      .filter((cycle) => cycle !== undefined);
    if (cycles.length > 0) return cycles;
  }
  return [];
}

function judge(history: readonly Transaction[], options: IsolationOptions): Findings {
  const { datatype, levels, initial, budget: steps = DEFAULT_BUDGET } = options;
  if (!history.some(succeeded)) return NOTHING_SUCCEEDED;
  const accesses = new Accesses(history, datatype === 'rw-register' ? initial : null);
  if (accesses.repeated) {
    const reason = `${said(accesses.repeated)}, which was done before, but each value may go to a key only once`;
    return { verdict: 'unknown', reason };
  }
  const examples = new Examples(history);
  const budget = new Budget(steps);
  let isRelated = false;
  for (const level of levels.map((name): Level => ISOLATION_LEVELS[name])) {
    const note: Note = (name, nodes, explain) => {
      if (level.forbids.includes(name)) examples.add(name, nodes, () => [explain()]);
    };
    checkReads(accesses, note);
    if (level.forbids.includes('fractured-read') || level.forbids.includes('vanished-transaction'))
      checkAtomicity(accesses, note);
    const [graph, open] = infer(accesses, datatype, level, note);
    isRelated ||= graph.reasons.length > 0;
    for (const cycle of forbiddenCycles(graph, level, budget)) examples.addCycle(cycle);
    if (!examples.isEmpty || !mindsMissedWrites(level.cycles)) continue;
    const refutation = refuteEveryOrder(history, graph, open, level);
    if (refutation) examples.addRefutation(refutation);
  }
  if (examples.isEmpty && !budget.spend(0)) return outOfBudget(steps);
  return examples.isEmpty && !isRelated ? UNRELATED : findingsOf(examples.gravestFirst);
}

export function checkIsolation(
  history: readonly Transaction[],
  options: IsolationOptions,
): IsolationJudgement {
  return { consistency: options.levels.join(', '), operations: history.length, ...judge(history, options) };
}
