import { checkLength } from '../limits.ts';

/** As in bash, every variable is an array, and a plain one has only the item `0`. */
interface Variable {
  readonly items: ReadonlyMap<string, string>;
  /** One more than its highest index. */
  readonly end: number;
  readonly exported?: boolean;
  /** Its keys are text, not numbers. */
  readonly associative?: boolean;
}

/** One that no other shell can see, so that it may be changed in place. */
interface Owned extends Variable {
  readonly items: Map<string, string>;
  end: number;
}

const EMPTY: Variable = { items: new Map(), end: 0 };

export const NAME = /^[A-Za-z_]\w*$/;

export class Variables {
  /** Counts up, so that a loop can tell whether a round has changed anything. */
  changes = 0;
  /** For each function that is running, what its local variables hide. */
  private hidden: Map<string, Variable | undefined>[] = [];
  /** The others are copied when they are first changed. */
  private readonly owned = new WeakSet<Variable>();

  constructor(readonly all = new Map<string, Variable>()) {}

  get(name: string, key = '0'): string | undefined {
    return this.all.get(name)?.items.get(key);
  }

  set(name: string, value: string, key = '0'): void {
    checkLength(value.length, 'a variable');
    if (this.get(name, key) === value) return;
    const variable = this.toChange(name);
    variable.items.set(key, value);
    if (Number(key) >= variable.end) variable.end = Number(key) + 1;
  }

  append(name: string, value: string): void {
    this.set(name, value, String(this.all.get(name)?.end ?? 0));
  }

  setList(name: string, values: readonly string[]): void {
    this.replace(name, { ...this.all.get(name), ...EMPTY });
    for (const value of values) this.append(name, value);
  }

  unsetItem(name: string, key: string): void {
    if (this.get(name, key) === undefined) return;
    const variable = this.toChange(name);
    const { items } = variable;
    items.delete(key);
    if (Number(key) + 1 !== variable.end) return;
    variable.end = items.has(String(Number(key) - 1))
      ? Number(key)
      : [...items.keys()].reduce((end, each) => Math.max(end, Number(each) + 1 || 0), 0);
  }

  mark(name: string, flags: Pick<Variable, 'exported' | 'associative'>): void {
    Object.assign(this.toChange(name), flags);
  }

  setExported(name: string, value: string): void {
    this.replace(name, { items: new Map([['0', value]]), end: 1, exported: true });
  }

  /** How many items the next change of it must copy. */
  costToChange(name: string): number {
    const variable = this.all.get(name) ?? EMPTY;
    return this.owned.has(variable) ? 0 : variable.items.size;
  }

  /** Later changes leave this value as it is. */
  keep(name: string): Variable | undefined {
    const variable = this.all.get(name);
    if (variable) this.owned.delete(variable);
    return variable;
  }

  replace(name: string, variable: Variable | undefined): void {
    this.changes++;
    if (variable) this.all.set(name, variable);
    else this.all.delete(name);
  }

  /** Until `leave`, what `makeLocal` names is kept aside. */
  enter(): void {
    this.hidden.push(new Map());
  }

  makeLocal(name: string): void {
    const hidden = this.hidden.at(-1);
    if (!hidden || hidden.has(name)) return;
    hidden.set(name, this.all.get(name));
    this.all.delete(name);
  }

  leave(): void {
    for (const [name, variable] of this.hidden.pop()!) {
      if (variable) this.all.set(name, variable);
      else this.all.delete(name);
    }
  }

  /** For a subshell that ends before this shell goes on, unless it is detached. */
  copy(): Variables {
    return new Variables(new Map(this.all));
  }

  /** Those that another script inherits. */
  environment(): Variables {
    return new Variables(new Map([...this.all].filter(([, { exported }]) => exported)));
  }

  /** Takes a copy of each, since the shell that it shares them with goes on. Gives the number of items. */
  detach(): number {
    return [...this.all.keys()].reduce((count, name) => count + this.toChange(name).items.size, 0);
  }

  private toChange(name: string): Owned {
    const variable = this.all.get(name) ?? EMPTY;
    this.changes++;
    if (this.owned.has(variable)) return variable as Owned;
    const own = { ...variable, items: new Map(variable.items) };
    this.owned.add(own);
    this.all.set(name, own);
    return own;
  }
}
