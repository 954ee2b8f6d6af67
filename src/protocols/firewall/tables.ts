// The chains and rules of all of netfilter's tables. The kernel follows them row by row.
import {
  type Config,
  type Edit,
  formatOrigin,
  type Origin,
  setRow,
  type Table,
} from '../../feature/config.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { Ipv6Tracker } from '../../stack/netfilter/ipv6-tracker.ts';
import { isBuiltIn, type Policy, type Rule, type TableName } from '../../stack/netfilter/rule.ts';
import { Ruleset } from '../../stack/netfilter/ruleset.ts';
import { Tracker } from '../../stack/netfilter/tracker.ts';
import type { Family } from '../../wire/address.ts';

interface ChainRow {
  readonly table: TableName;
  readonly family?: Family;
  readonly name: string;
  readonly policy?: Policy;
}

function inWords(origin: Origin | undefined): string | undefined {
  return origin && formatOrigin(origin);
}

function startTracker(kernel: Kernel, family: Family = 4): void {
  (family === 4 ? Tracker : Ipv6Tracker).of(kernel);
}

/** By `chainKey`. A built-in chain needs no row while its policy is ACCEPT. */
export const CHAINS: Table<ChainRow> = {
  name: 'chains',
  realize(changes, { kernel, config }) {
    for (const { key, before, after } of changes) {
      const { table, name, family } = (after ?? before)!;
      const chains = Ruleset.of(kernel, family)[table];
      const chain = chains.chain(name);
      if (isBuiltIn(table, name)) chain.policy = after?.policy ?? 'ACCEPT';
      else if (!after) chains.chains.delete(name);
      chain.origin = inWords(config.originOf(CHAINS, key, 'policy'));
      if (chain.policy === 'DROP') startTracker(kernel, family);
    }
  },
};

/** The step that last changed a part of it, or else its line. */
export function originOfRule(config: Config, key: string): Origin | undefined {
  const origins = (['header', 'matches', 'target'] as const).map((part) => config.originOf(RULES, key, part));
  return origins.find((origin) => origin && 'step' in origin) ?? origins[0];
}

/** A key means nothing: `order` gives a rule's place. */
export const RULES: Table<Rule> = {
  name: 'rules',
  realize(changes, { kernel, config }) {
    for (const { key, before, after } of changes) {
      const { family } = (after ?? before)!;
      Ruleset.of(kernel, family).set(key, after, inWords(originOfRule(config, key)));
      startTracker(kernel, family);
    }
  },
};

export function chainKey(table: TableName, name: string, family: Family = 4): string {
  return `${table}${family === 4 ? '' : family} ${name}`;
}

export function setChain(row: ChainRow, origin: Origin | undefined): Edit {
  return setRow(CHAINS, chainKey(row.table, row.name, row.family), row, origin);
}

/** Collects the chains and rules that a topology compiles to. */
export class RuleWriter {
  readonly edits: Edit[] = [];
  private readonly lengths = new Map<string, number>();

  constructor(
    private readonly table: TableName,
    readonly family: Family = 4,
  ) {}

  chain(name: string, policy: Policy | undefined, origin: Origin | undefined): void {
    this.edits.push(setChain({ table: this.table, family: this.family, name, policy }, origin));
  }

  append(chain: string, rule: Partial<Rule> & Pick<Rule, 'target'>, origin: Origin | undefined): void {
    const { table, family } = this;
    const place = (this.lengths.get(chain) ?? 0) + 1;
    this.lengths.set(chain, place);
    // What `iptables -A` adds stays after all of these, however many a `set` makes.
    const row = { table, family, chain, order: [0, place], header: [], matches: [], ...rule };
    this.edits.push(setRow(RULES, `${chainKey(table, chain, family)} ${place}`, row, origin));
  }
}
