// Sorts a command line's words among the program's options and those of the extensions that it loads on the way.
// No option library fits: `-m` and `-j` add options, `!` negates the next, and some take two words.
import { NotEmulated, Refused } from '../../feature/utility.ts';
import type { Target, Test } from '../../stack/netfilter/rule.ts';
import { BadParameter, type Extension, Given, type Option, options } from './extension.ts';
import { matchExtensions } from './matches.ts';
import { isAmong, OTHER_MATCHES, OTHER_TARGETS, PROTOCOL_NAMES } from './names.ts';
import { targetExtensions } from './targets.ts';

/** By their letters: how many words each needs, and how many more it may take. */
export const ACTIONS = {
  A: { name: 'append', needs: 1, takes: 0 },
  C: { name: 'check', needs: 1, takes: 0 },
  D: { name: 'delete', needs: 1, takes: 1 },
  I: { name: 'insert', needs: 1, takes: 1 },
  R: { name: 'replace', needs: 1, takes: 1 },
  L: { name: 'list', needs: 0, takes: 2 },
  S: { name: 'list-rules', needs: 0, takes: 2 },
  F: { name: 'flush', needs: 0, takes: 1 },
  Z: { name: 'zero', needs: 0, takes: 2 },
  N: { name: 'new-chain', needs: 1, takes: 0 },
  X: { name: 'delete-chain', needs: 0, takes: 1 },
  E: { name: 'rename-chain', needs: 1, takes: 1 },
  P: { name: 'policy', needs: 1, takes: 1 },
} as const;
export type Action = keyof typeof ACTIONS;

interface Grammar {
  readonly general: readonly Option[];
  readonly matches: ReadonlyMap<string, Extension<Test[]>>;
  readonly targets: ReadonlyMap<string, Extension<Target>>;
}

function buildGrammar(): Grammar {
  const general = options(
    ...Object.entries(ACTIONS).map(([letter, { name, needs }]) => `${letter}|${name} ${needs}`),
    ...['s|source|src', 'd|destination|dst', 'p|protocol', 'i|in-interface', 'o|out-interface'].map(
      (each) => `${each} 1 !`,
    ),
    ...['t|table', 'm|match', 'j|jump', 'g|goto', 'W|wait-interval', 'M|modprobe'].map((each) => `${each} 1`),
    ...[
      'n|numeric',
      'v|verbose',
      'x|exact',
      'line-numbers',
      'w|wait',
      '4|ipv4',
      '6|ipv6',
      'V|version',
      'h|help',
    ],
    'f|fragments 0 !',
    'c|set-counters 2',
  );
  return { general, matches: matchExtensions(), targets: targetExtensions() };
}

let grammar: Grammar | undefined;

export function grammarOf(): Grammar {
  return (grammar ??= buildGrammar());
}

interface Loaded<Result> {
  readonly name: string;
  readonly extension: Extension<Result>;
  readonly given: Given;
}

interface Found {
  readonly option: Option;
  /** Undefined for the program's own. */
  readonly owner?: Loaded<unknown>;
}

export class Arguments {
  /** The program's own options, by their letters. */
  readonly general = new Map<string, { words: readonly string[]; negated: boolean }>();
  readonly matches: Loaded<Test[]>[] = [];
  /** Undefined for a jump to a chain. */
  target: Loaded<Target> | undefined = undefined;
  /** The words that are left, last first. */
  private readonly rest: string[];
  private negated = false;

  constructor(words: readonly string[]) {
    this.rest = words.toReversed();
    while (this.rest.length > 0) this.read(this.rest.pop()!);
    if (this.negated) throw new BadParameter('nothing appropriate following !');
  }

  word(letter: string): string | undefined {
    return this.general.get(letter)?.words[0];
  }

  private read(word: string): void {
    if (word === '!') {
      if (this.negated) throw new BadParameter('multiple consecutive ! not allowed');
      this.negated = true;
    } else if (word.startsWith('--')) this.readLong(word);
    else if (word.length > 1 && word.startsWith('-')) this.readShort(word);
    else throw new Refused(`Bad argument \`${word}'`, 2);
  }

  private readLong(word: string): void {
    const [, name, attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word)!;
    const found = this.find(name) ?? (this.loadProtocol() ? this.find(name) : undefined);
    if (!found) throw new BadParameter(`unknown option "${word}"`);
    if (found.option.lacking) throw new NotEmulated(`\`iptables --${found.option.names[0]}\``);
    this.take(found, `--${name}`, attached);
  }

  /** `-nvL` is three options, and `-tnat` one. */
  private readShort(word: string): void {
    for (let at = 1; at < word.length; at++) {
      const letter = word[at];
      const option = grammarOf().general.find(({ names }) => names[0] === letter);
      if (!option) throw new BadParameter(`unknown option "-${letter}"`);
      if (option.words > 0 || letter in ACTIONS || letter === 'w')
        return this.take({ option }, `-${letter}`, word.slice(at + 1) || undefined);
      this.take({ option }, `-${letter}`, undefined);
    }
  }

  /** A whole name wins, and the extension that came last. An abbreviation must fit one option only. */
  private find(name: string): Found | undefined {
    const owners = [...(this.target ? [this.target] : []), ...this.matches.toReversed()];
    const fitting = (fits: (each: string) => boolean): Found[] => {
      const isNamed = ({ names }: Option): boolean => names.some((each) => each.length > 1 && fits(each));
      return [
        ...grammarOf()
          .general.filter(isNamed)
          .map((option) => ({ option })),
        ...owners.flatMap((owner) =>
          owner.extension.options.filter(isNamed).map((option) => ({ option, owner })),
        ),
      ];
    };
    const exact = fitting((each) => each === name).at(0);
    if (exact) return exact;
    const begun = fitting((each) => each.startsWith(name));
    return begun.every(({ option }) => option === begun[0].option) ? begun.at(0) : undefined;
  }

  /** `-p tcp` loads `-m tcp` when an option is not known without it. */
  private loadProtocol(): boolean {
    const word = this.word('p')?.toLowerCase() ?? '';
    const name = (PROTOCOL_NAMES.nameOf(Number(word || NaN)) ?? word).replace(
      /^(ipv6-icmp|icmpv6)$/,
      'icmp6',
    );
    if (name === 'sctp' || name === 'dccp' || name === 'esp' || name === 'ah') this.loadMatch(name);
    if (!['tcp', 'udp', 'icmp', 'icmp6'].includes(name) || this.matches.some((each) => each.name === name))
      return false;
    this.loadMatch(name);
    return true;
  }

  private take({ option, owner }: Found, written: string, attached: string | undefined): void {
    const [name] = option.names;
    const { negated, rest } = this;
    this.negated = false;
    if (negated && !option.negatable) {
      throw new BadParameter(
        owner ? `${owner.name}: option "--${name}" cannot be inverted.` : `cannot have ! before -${name}`,
      );
    }
    const words = attached === undefined ? [] : [attached];
    while (words.length < option.words) {
      if (rest.length === 0) throw new BadParameter(`option "${written}" requires an argument`);
      words.push(rest.pop()!);
    }
    if (owner) return owner.given.set(name, words, negated);
    const most = option.words + (name === 'w' ? 1 : (ACTIONS[name as Action]?.takes ?? 0));
    while (words.length < most && /^[^!-]/.test(rest.at(-1) ?? '')) words.push(rest.pop()!);
    if (name === 'm') return this.loadMatch(words[0]);
    if (this.general.has(name) && !'vt'.includes(name))
      throw new BadParameter(`multiple -${name} flags not allowed`);
    this.general.set(name, { words, negated });
    if (name === 'j') this.loadTarget(words[0]);
  }

  private loadMatch(written: string): void {
    const name = written === 'icmpv6' ? 'icmp6' : written;
    const extension = grammarOf().matches.get(name);
    if (extension) this.matches.push({ name, extension, given: new Given(name) });
    else if (isAmong(OTHER_MATCHES, name)) throw new NotEmulated(`\`iptables -m ${name}\``);
    else throw new BadParameter(`Couldn't load match \`${name}':No such file or directory`);
  }

  private loadTarget(name: string): void {
    const extension = grammarOf().targets.get(name);
    if (extension) this.target = { name, extension, given: new Given(name) };
    else if (isAmong(OTHER_TARGETS, name)) throw new NotEmulated(`\`iptables -j ${name}\``);
  }
}
