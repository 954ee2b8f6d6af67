import { isUnfinished } from '../dialects/shell/language/source.ts';
import { LACKING } from '../dialects/shell/programs/absent.ts';
import { utilitiesOf } from '../dialects/shell/programs/call.ts';
import { shellCommand, stateOn } from '../dialects/shell/step.ts';
import { StepError } from '../feature/command.ts';
import type { Dialogue } from '../feature/utility.ts';
import type { World } from '../feature/world.ts';
import { messageOf, shellQuoted } from '../text/words.ts';
import { complete } from './language/complete.ts';
import { entersVtysh } from './language/habits.ts';
import { languageOf } from './language/language.ts';
import { Misplaced, namedNodes, parseStep } from './language/parse.ts';
import { splitTarget, typedStep } from './language/words.ts';

/** What a typed line asks for. With nothing set, it has only moved the prompt. */
interface Request {
  readonly step?: string;
  /** Why the step cannot run, if that is plain already. */
  readonly fault?: string;
  /** To be called if the step fails. */
  readonly undo?: () => void;
  /** Help, to be shown. */
  readonly text?: string;
  readonly quit?: true;
}

const LEAVE = ['exit', 'quit', 'logout'];
const HAS_TARGET = /^\s*[^\s:=]+:/;

/** Where someone is typing: at the lab, inside a node, or inside one of its programs. Each line becomes a step. */
export class LabPrompt {
  /** The node that was entered. */
  node: string | undefined;
  private program: { readonly name: string; readonly mode: Dialogue } | undefined;
  /** The lines of a loop or a here-document that has yet to end. */
  private unfinished: string | undefined;

  /** `selected` gives a node that takes the lines for nodes while none is entered. */
  constructor(
    private readonly worldNow: () => World,
    private readonly selected: () => string | undefined = () => undefined,
  ) {}

  /** Undefined at the lab. */
  get label(): string | undefined {
    if (this.unfinished !== undefined) return '> ';
    if (this.program || this.node === undefined) return this.program?.mode.prompt;
    const folder = stateOn(this.worldNow().nodes.get(this.node)?.kernel)?.folder ?? '/';
    return `root@${this.node}:${folder}# `;
  }

  /** Forgets an unfinished command. */
  cancel(): void {
    this.unfinished = undefined;
  }

  /** What a `?` after the line shows, inside a program. */
  help(line: string): string | undefined {
    return this.program?.mode.help(line);
  }

  complete(line: string): [candidates: string[], unfinished: string] {
    if (this.program) return [this.program.mode.complete(line), /\S*$/.exec(line.slice(-1000))![0]];
    const node = this.node ?? this.selected();
    const [words, unfinished] = complete(line, this.worldNow());
    if (node === undefined || HAS_TARGET.test(line)) return [words, unfinished];
    return [[...new Set([...words, ...complete(`${node}: ${line}`, this.worldNow())[0]])], unfinished];
  }

  read(typed: string): Request {
    if (this.unfinished !== undefined) return this.readShell(`${this.unfinished}\n${typed}`);
    if (this.program) return this.readInProgram(typed.trim());
    const line = typedStep(typed);
    if (line === '') return {};
    if (LEAVE.includes(line)) return this.leave();
    const request = this.toStep(line);
    if (this.enter(line, request))
      return this.program && line.includes('conf') ? this.readInProgram('configure terminal') : {};
    const isShell = request.fault === undefined && this.parse(request.step!).command === shellCommand;
    return isShell && this.node !== undefined && !HAS_TARGET.test(line) ? this.readShell(line) : request;
  }

  private leave(): Request {
    if (this.node === undefined) return { quit: true };
    this.node = undefined;
    return {};
  }

  /** Gives whether the line has entered a node or a program. A command comes before a node of the same name. */
  private enter(line: string, { fault }: Request): boolean {
    const world = this.worldNow();
    const alone = line.replace(/:$/, '').normalize();
    if (world.nodes.has(alone) && (fault !== undefined || !this.isSpelledOut(line))) {
      this.node = alone;
      return true;
    }
    const { target = this.node ?? this.selected(), command } = splitTarget(line);
    const node = target === undefined ? undefined : world.nodes.get(target);
    const [name, ...args] = entersVtysh(command) ? ['vtysh'] : command.replace(/^sudo\s+/, '').split(/\s+/);
    const mode = node?.kernel && utilitiesOf(world.features).get(name)?.converse?.(node, world, args);
    if (!mode) return false;
    this.node = node.name;
    this.program = { name, mode };
    return true;
  }

  private isSpelledOut(word: string): boolean {
    const { commands } = languageOf(this.worldNow().features);
    return commands.some(({ on, usage }) => on === 'lab' && usage.split(' ')[0] === word);
  }

  private readShell(text: string): Request {
    this.unfinished = isUnfinished(text) ? text : undefined;
    return this.unfinished === undefined ? { step: `${this.node}: ${text}` } : {};
  }

  private readInProgram(line: string): Request {
    const before = this.program!;
    if (line.endsWith('?')) return { text: this.help(line.slice(0, -1)) };
    if (HAS_TARGET.test(line) || /^wait\s/.test(line)) return this.toStep(line);
    if (/^why\s/.test(line)) return this.toStep(`${this.node}: ${line}`);
    if (line === '') return {};
    const { program = before.name, args, text, next } = before.mode.enter(line);
    // The mode changes at once, since the next line may come before this one has run.
    const after = (this.program = next && { name: before.name, mode: next });
    const undo = (): void => {
      if (this.program === after) this.program = before;
    };
    return args ? { step: `${this.node}: ${[program, ...args].map(shellQuoted).join(' ')}`, undo } : { text };
  }

  private parse(step: string): ReturnType<typeof parseStep> {
    const { features, nodes } = this.worldNow();
    const invocation = parseStep(step, languageOf(features));
    if (invocation.line.target !== undefined) namedNodes(invocation.line.target, nodes);
    return invocation;
  }

  private faultOf(step: string): StepError | undefined {
    try {
      this.parse(step);
      return undefined;
    } catch (error) {
      if (error instanceof StepError) return error;
      throw error;
    }
  }

  /** A node would take these too: `node r1 crash` for Linux's program, and `set systems` for its own `set`. */
  private isLabsAlone(line: string): boolean {
    const [first, second] = line.split(/\s+/);
    if (LACKING.has(first)) return this.isSpelledOut(first);
    const { commands } = languageOf(this.worldNow().features);
    const begun = commands.filter(({ usage }) => `${usage} `.startsWith(`${first} ${second} `));
    return begun.length > 0 && begun.every(({ on }) => on === 'lab');
  }

  /** A line without a node goes to the present one, if it is a command that nodes have. */
  private toStep(line: string): Request {
    const node = this.node ?? (/^help\b/.test(line) ? undefined : this.selected());
    const isWhole = node === undefined || HAS_TARGET.test(line) || this.isLabsAlone(line);
    const steps = isWhole ? [line] : [`${node}: ${line}`, line];
    const tries = steps.map((step) => ({ step, fault: this.faultOf(step) }));
    const { step, fault } =
      tries.find((each) => each.fault === undefined) ??
      tries.find((each) => !(each.fault instanceof Misplaced)) ??
      tries[0];
    return { step, fault: fault && messageOf(fault) };
  }
}
