// One table's chains of rules, with their counters.
import type { Family } from '../../wire/address.ts';
import type { Matcher } from './matchers.ts';
import { compareOrders, HOOKS, type Policy, type Rule, type TableName, targetName } from './rule.ts';

export class Counter {
  packets = 0;
  bytes = 0;

  count(bytes: number): void {
    this.packets++;
    this.bytes += bytes;
  }

  reset(packets = 0, bytes = 0): void {
    this.packets = packets;
    this.bytes = bytes;
  }
}

export interface LiveRule {
  readonly key: string;
  readonly rule: Rule;
  /** Where it was written, in words. */
  readonly origin: string | undefined;
  readonly matchers: readonly Matcher[];
  readonly counter: Counter;
}

export class Chain {
  /** In their order. */
  readonly rules: LiveRule[] = [];
  /** Of the packets that the policy decided. */
  readonly counter = new Counter();
  /** Where the policy was set, in words. */
  origin: string | undefined = undefined;
  private readonly byText = new Map<Rule['text'], Set<LiveRule>>();

  constructor(
    readonly name: string,
    /** Only a built-in chain has one. */
    public policy: Policy | undefined,
  ) {}

  add(live: LiveRule): void {
    const { text } = live.rule;
    this.rules.splice(this.placeOf(live.rule), 0, live);
    this.byText.set(text, (this.byText.get(text) ?? new Set<LiveRule>()).add(live));
  }

  remove(live: LiveRule): void {
    const twins = this.byText.get(live.rule.text);
    if (!twins?.delete(live)) return;
    if (twins.size === 0) this.byText.delete(live.rule.text);
    this.rules.splice(this.rules.lastIndexOf(live, this.placeOf(live.rule)), 1);
  }

  /** The rules whose tests were typed like this, in no order. A topology's rules have no text. */
  withText(text: Rule['text']): Iterable<LiveRule> {
    return this.byText.get(text) ?? [];
  }

  /** How many rules come before this one, or have its order. */
  placeOf({ order }: Rule): number {
    let [low, high] = [0, this.rules.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compareOrders(this.rules[middle].rule.order, order) <= 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** How many rules lead from one name to another. */
class Links {
  private readonly counts = new Map<string, Map<string, number>>();

  from(name: string): ReadonlyMap<string, number> {
    return this.counts.get(name) ?? new Map();
  }

  count(from: string, to: string, change: 1 | -1): void {
    const counts = this.counts.get(from) ?? new Map<string, number>();
    this.counts.set(from, counts);
    const count = (counts.get(to) ?? 0) + change;
    if (count > 0) counts.set(to, count);
    else counts.delete(to);
  }

  /** It includes the start. */
  reachedFrom(start: string): Set<string> {
    const reached = new Set([start]);
    for (const name of reached) for (const next of this.from(name).keys()) reached.add(next);
    return reached;
  }
}

export class ChainTable {
  readonly chains = new Map<string, Chain>();
  /** From each chain to the chains and targets that its rules name, and back. */
  readonly callees = new Links();
  readonly callers = new Links();
  /** How many rules it has. */
  size = 0;
  private readonly hooks: readonly Chain[];

  constructor(
    readonly name: TableName,
    readonly family: Family,
  ) {
    this.hooks = HOOKS[name].map((hook) => new Chain(hook, 'ACCEPT'));
    for (const hook of this.hooks) this.chains.set(hook.name, hook);
  }

  /** Whether it has a rule, or a policy other than ACCEPT. */
  get isUsed(): boolean {
    return this.size > 0 || this.hooks.some(({ policy }) => policy !== 'ACCEPT');
  }

  /** Makes a user's chain, if there is none of this name. */
  chain(name: string): Chain {
    if (!this.chains.has(name)) this.chains.set(name, new Chain(name, undefined));
    return this.chains.get(name)!;
  }

  /** The built-in ones, and then the user's by name. */
  listed(): Chain[] {
    const hooks = HOOKS[this.name].length;
    const names = [...this.chains.keys()];
    return [...names.slice(0, hooks), ...names.slice(hooks).sort()].map((name) => this.chain(name));
  }

  references(chain: string): number {
    return [...this.callers.from(chain).values()].reduce((sum, count) => sum + count, 0);
  }

  add(live: LiveRule): void {
    this.chain(live.rule.chain).add(live);
    this.link(live.rule, 1);
  }

  remove(live: LiveRule): void {
    this.chains.get(live.rule.chain)?.remove(live);
    this.link(live.rule, -1);
  }

  private link({ chain, target }: Rule, change: 1 | -1): void {
    this.size += change;
    this.callees.count(chain, targetName(target), change);
    this.callers.count(targetName(target), chain, change);
  }
}
