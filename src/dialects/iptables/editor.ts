import { deleteRow, type Edit, type Origin, setRow } from '../../feature/config.ts';
import type { Call } from '../../feature/utility.ts';
import { chainKey, CHAINS, originOfRule, RULES, setChain } from '../../protocols/firewall/tables.ts';
import type { Chain, ChainTable, LiveRule } from '../../stack/netfilter/chains.ts';
import { compareOrders, isBuiltIn, orderBetween, type RuleBody } from '../../stack/netfilter/rule.ts';
import { Ruleset } from '../../stack/netfilter/ruleset.ts';
import { grammarOf } from './arguments.ts';
import { BadParameter, failure } from './extension.ts';
import { isAmong, OTHER_TARGETS } from './names.ts';
import { checkRule, kernelFault, NO_DROP_IN_NAT } from './placement.ts';
import { formatTarget, formatTests } from './spec.ts';

const MAX_CHAIN_NAME = 28;

function checkNewName(name: string): void {
  if (name.length > MAX_CHAIN_NAME)
    throw new BadParameter(`chain name \`${name}' too long (must be under ${MAX_CHAIN_NAME + 1} chars)`);
  if (/^[!-]/.test(name)) throw new BadParameter(`chain name not allowed to start with \`${name[0]}'`);
  if (grammarOf().targets.has(name) || isAmong(OTHER_TARGETS, name))
    throw new BadParameter('chain name may not clash with target name');
  if (!/^\S+$/.test(name)) throw new BadParameter(`Invalid chain name \`${name}'`);
}

/** Changes one table. Like the real program, it reads the rules from the kernel. */
export class Editor {
  private readonly ruleset: Ruleset;

  constructor(
    private readonly call: Call,
    readonly table: ChainTable,
    private readonly origin: Origin,
  ) {
    this.ruleset = Ruleset.of(call.kernel, table.family);
  }

  chain(name: string): Chain {
    const chain = this.table.chains.get(name);
    if (!chain) throw failure('No chain/target/match by that name');
    return chain;
  }

  /** The one that is named, or else all. */
  chains(name: string | undefined): Chain[] {
    return name === undefined ? this.table.listed() : [this.chain(name)];
  }

  /** Throws unless the rule may go in the chain. */
  check(rule: RuleBody, chain: string, operation: string): void {
    checkRule(rule, this.table, chain);
    const fault = kernelFault(rule, this.table, this.chain(chain).name);
    if (fault) throw this.refusal(operation, fault, `rule in chain ${chain}`);
  }

  /** `place` counts from 0. */
  insert(body: RuleBody, { name, rules }: Chain, place: number, [packets, bytes]: readonly number[]): void {
    const order = orderBetween(rules[place - 1]?.rule.order, rules.at(place)?.rule.order);
    const key = this.ruleset.newKey();
    const rule = {
      ...body,
      table: this.table.name,
      family: this.table.family,
      chain: name,
      order,
      text: formatTests(body, this.call.kernel),
    };
    this.call.apply([setRow(RULES, key, rule, this.origin)]);
    this.ruleset.byKey.get(key)!.counter.reset(packets, bytes);
  }

  /** The first that has these tests and this target. */
  find(body: RuleBody, name: string): LiveRule | undefined {
    const { kernel } = this.call;
    checkRule(body, this.table, name);
    const chain = this.chain(name);
    const [tests, target] = [formatTests(body, kernel), formatTarget(body.target)];
    const compiled = [...chain.withText(undefined)].filter(({ rule }) => formatTests(rule, kernel) === tests);
    return [...compiled, ...chain.withText(tests)]
      .sort((a, b) => compareOrders(a.rule.order, b.rule.order))
      .find(({ rule }) => formatTarget(rule.target) === target);
  }

  /** The last goes first, so that none has to move up. */
  remove(rules: readonly LiveRule[]): void {
    this.call.apply(rules.map(({ key }) => deleteRow(RULES, key, this.origin)).reverse());
  }

  addChain(name: string): void {
    checkNewName(name);
    if (this.table.chains.has(name)) throw failure('Chain already exists');
    this.call.apply([setChain({ table: this.table.name, family: this.table.family, name }, this.origin)]);
  }

  removeChains(name: string | undefined): void {
    const chains = this.chains(name).filter(({ policy }) => !policy || name !== undefined);
    for (const chain of chains) {
      if (chain.policy || chain.rules.length > 0 || this.table.references(chain.name) > 0)
        throw this.refusal('CHAIN_DEL', 'Device or resource busy', `chain ${chain.name}`);
    }
    this.call.apply(chains.map((chain) => this.withoutChain(chain.name)));
  }

  renameChain(old: string, name: string): void {
    checkNewName(name);
    const chain = this.chain(old);
    if (chain.policy) throw failure('No chain/target/match by that name');
    if (this.table.chains.has(name)) throw failure('File exists');
    const { config } = this.call.node;
    const edits = [setChain({ table: this.table.name, family: this.table.family, name }, this.origin)];
    for (const { key } of chain.rules) edits.push(setRow(RULES, key, { chain: name }, this.origin));
    for (const caller of this.table.callers.from(old).keys()) {
      for (const { key, rule } of this.chain(caller).rules) {
        if (!('chain' in rule.target) || rule.target.chain !== old) continue;
        edits.push(
          setRow(RULES, key, { target: { ...rule.target, chain: name } }, originOfRule(config, key)),
        );
      }
    }
    this.call.apply([...edits, this.withoutChain(old)]);
  }

  setPolicy(name: string, policy: string): void {
    if (!isBuiltIn(this.table.name, name)) throw failure('Bad built-in chain name');
    if (policy !== 'ACCEPT' && policy !== 'DROP')
      throw failure("Bad policy name. Run `dmesg' for more information");
    if (policy === 'DROP' && this.table.name === 'nat') throw new BadParameter(NO_DROP_IN_NAT);
    this.call.apply([
      setChain({ table: this.table.name, family: this.table.family, name, policy }, this.origin),
    ]);
  }

  private withoutChain(name: string): Edit {
    return deleteRow(CHAINS, chainKey(this.table.name, name, this.table.family), this.origin);
  }

  private refusal(operation: string, fault: string, subject: string): Error {
    return this.call.name.includes('legacy')
      ? failure(fault)
      : new BadParameter(` ${operation} failed (${fault}): ${subject}`, 4);
  }
}
