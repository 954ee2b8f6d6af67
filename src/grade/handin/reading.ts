// Which file of one folder is which of the lab's. An honest slip costs nothing; where there is doubt, none is chosen.
import { posix } from 'node:path';
import type { FileTree } from '../../text/file-tree.ts';
import { decodeLeniently, MEBIBYTE } from '../../text/files.ts';
import { InputError } from '../../text/problem.ts';
import { someOf } from '../../text/words.ts';
import { type Files, MAX_FILE_BYTES } from '../folders.ts';
import { ANSWERS_FILE } from '../questions.ts';
import { kindOf, plainName, STUDENT_FILE, type Wanted } from './wanted.ts';

const MAX_BYTES = 4 * MEBIBYTE;
const MAX_KATHARA_BYTES = 32 * MEBIBYTE;
const MOST_NAMED = 5;
const LONGEST_ID = 200;
const TOOLING = /\.(?:d|test|spec|config)\.\w+$/;
const IMPORT = /(?:from|import)[\s(]*['"](\.[^'"\n]+)['"]/g;
const TOPOLOGY_KEY = /(?:^|[{,]) *["']?(?:routers|hosts)["']? *:/m;

export function claimedId(files: Files): string | undefined {
  return files.get(STUDENT_FILE)?.trim().slice(0, LONGEST_ID) || undefined;
}

function withoutLayout(text: string): string {
  // Most spaces are single already, and to replace each of those takes long.
  return text
    .replace(/^# yaml-language-server.*/, '')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

function stemOf(path: string): string {
  return posix.parse(plainName(path)).name;
}

function doubt(name: string, paths: readonly string[]): InputError {
  return new InputError(`it is not clear which file is meant as ${name}: ${someOf(paths, MOST_NAMED)}`);
}

export class Reading {
  /** By the lab's names for them. */
  readonly files = new Map<string, string>();
  readonly notes: string[] = [];
  private readonly texts = new Map<string, string | undefined>();
  private readonly unclaimed: Set<string>;
  private bytes = 0;

  /** `ids` are what the site calls the student. Throws an InputError. */
  constructor(
    private readonly tree: FileTree,
    private readonly wanted: Wanted,
    private readonly ids: readonly string[],
  ) {
    this.unclaimed = new Set(tree.paths);
    this.takeByName();
    if (!wanted.isKathara) this.takeRenamed();
    this.takeAdded();
    this.takeFlattened();
    this.noteUnread();
  }

  /** Whether any of the work is there, and differs from the starter. */
  get isWorked(): boolean {
    const { own, names, isKathara } = this.wanted;
    // In a Kathará lab's folder, the work may be in files that the starter lacks.
    const mayAdd =
      isKathara && names.some((name) => this.files.has(name) && ![STUDENT_FILE, ANSWERS_FILE].includes(name));
    const isWork = (name: string): boolean => own.includes(name) || (mayAdd && !names.includes(name));
    return [...this.files].some(([name, text]) => isWork(name) && !this.isUntouched(name, text));
  }

  /** The student may have started with any of their IDs, or with none. */
  private isUntouched(name: string, text: string): boolean {
    return [...new Set([claimedId(this.files), ...this.ids, undefined])].some((student) => {
      const original = this.wanted.starterFor(student).get(name);
      return original !== undefined && withoutLayout(original) === withoutLayout(text);
    });
  }

  /** In one go, which a zip needs. What is too large or is not text gets no text. */
  private load(paths: readonly string[]): void {
    const { tree, texts } = this;
    const fresh = paths.filter((path) => !texts.has(path));
    for (const path of fresh) texts.set(path, undefined);
    const small = fresh.filter((path) => tree.sizeOf(path) <= MAX_FILE_BYTES);
    if (small.length === 0) return;
    const limit = this.wanted.isKathara ? MAX_KATHARA_BYTES : MAX_BYTES;
    for (const path of small) this.bytes += tree.sizeOf(path);
    if (this.bytes > limit)
      throw new InputError(`its files are larger than the limit of ${limit / MEBIBYTE} MiB`);
    for (const [path, bytes] of tree.read(small)) {
      const text = decodeLeniently(bytes).replaceAll('\r\n', '\n');
      if (!text.includes('\0')) texts.set(path, text);
    }
  }

  private textOf(path: string): string {
    this.load([path]);
    const text = this.texts.get(path);
    if (text !== undefined) return text;
    const isLarge = this.tree.sizeOf(path) > MAX_FILE_BYTES;
    throw new InputError(
      `${path} is ${isLarge ? `larger than the limit of ${MAX_FILE_BYTES / MEBIBYTE} MiB` : 'not text'}`,
    );
  }

  private take(name: string, path: string): void {
    this.files.set(name, this.textOf(path));
    this.unclaimed.delete(path);
    if (path !== name) this.notes.push(`${path} was read as ${name}`);
  }

  private takeByName(): void {
    const { names, own } = this.wanted;
    const spellings = new Map(names.map((name): [string, string[]] => [plainName(name), []]));
    for (const path of this.tree.paths) spellings.get(plainName(path))?.push(path);
    this.load([...spellings.values()].flat());
    for (const name of names) {
      const paths = spellings.get(plainName(name))!.filter((path) => path === name || !names.includes(path));
      if (paths.length === 0) continue;
      const exactFirst = paths.toSorted((a, b) => Number(b === name) - Number(a === name));
      const mayChange = paths.length > 1 && (own.includes(name) || name === ANSWERS_FILE);
      const changed = mayChange
        ? exactFirst.filter((path) => !this.isUntouched(name, this.textOf(path)))
        : [];
      if (new Set(changed.map((path) => withoutLayout(this.textOf(path)))).size > 1)
        throw doubt(name, changed);
      this.take(name, changed[0] ?? exactFirst[0]);
      for (const path of paths) this.unclaimed.delete(path);
    }
  }

  /** YAML is told apart by what it says, whatever it is called. */
  private fits(name: string, path: string): boolean {
    const text = this.texts.get(path);
    if (text === undefined) return false;
    if (kindOf(name) !== '.yaml') return kindOf(name) === kindOf(path) || stemOf(name) === stemOf(path);
    if (name !== ANSWERS_FILE) return TOPOLOGY_KEY.test(text);
    return text.split('\n').some((line) => this.wanted.questions.includes(line.split(':')[0]));
  }

  private takeRenamed(): void {
    const { own, questions } = this.wanted;
    const isVacant = (name: string): boolean =>
      !this.files.has(name) || this.isUntouched(name, this.files.get(name)!);
    // Beside work that is under way, a file that is still the starter's may simply need no change.
    const vacant = this.isWorked ? own.filter((name) => !this.files.has(name)) : [...own];
    if (questions.length > 0 && !own.includes(ANSWERS_FILE) && isVacant(ANSWERS_FILE))
      vacant.push(ANSWERS_FILE);
    if (vacant.length === 0) return;
    const kinds = new Set(['', '.txt', ...vacant.map(kindOf)]);
    const others = [...this.unclaimed].filter(
      (path) => !path.includes('/') && kinds.has(kindOf(path)) && !TOOLING.test(path),
    );
    this.load(others);
    const imported = new Set(
      [...this.texts.values()].flatMap((text = '') =>
        Array.from(text.matchAll(IMPORT), ([, path]) => stemOf(path)),
      ),
    );
    const strays = others.filter(
      (path) => !imported.has(stemOf(path)) || vacant.some((name) => stemOf(name) === stemOf(path)),
    );
    const choicesFor = (name: string): string[] =>
      strays.filter(
        (path) =>
          this.unclaimed.has(path) && this.fits(name, path) && !this.isUntouched(name, this.texts.get(path)!),
      );
    const unnamed = vacant.filter((name) => {
      const [path, other] = choicesFor(name).filter((each) => stemOf(each).includes(stemOf(name)));
      if (path === undefined || other !== undefined) return true;
      this.take(name, path);
      return false;
    });
    for (const name of unnamed) {
      const choices = choicesFor(name);
      if (choices.length > 1) throw doubt(name, choices);
      if (choices.length === 0) continue;
      const rivals = unnamed.filter((each) => choicesFor(each).includes(choices[0]));
      const absent = rivals.filter((each) => !this.files.has(each));
      const meant = absent.length > 0 ? absent : rivals;
      if (meant.length > 1)
        throw new InputError(`it is not clear whether ${choices[0]} is meant as ${meant.join(' or ')}`);
      this.take(meant[0], choices[0]);
    }
  }

  private takeAdded(): void {
    const added = [...this.unclaimed].filter((path) => this.wanted.takes(path));
    this.load(added);
    for (const path of added) {
      // A device's folder may hold pictures and captures.
      if (this.wanted.isKathara && this.texts.get(path) === undefined) this.unclaimed.delete(path);
      else this.take(path, path);
    }
  }

  /** Some sites take files but no folders, so `lib/queue.ts` arrives as `queue.ts`. */
  private takeFlattened(): void {
    const programs = [...this.unclaimed].filter((path) => kindOf(path) === '.ts' && !path.includes('/'));
    const byStem = new Map(programs.map((path) => [stemOf(path), path]));
    for (const [name, text] of this.files) {
      if (kindOf(name) !== '.ts' || byStem.size === 0) continue;
      for (const [, written] of text.matchAll(IMPORT)) {
        const path = byStem.get(stemOf(written));
        if (path === undefined) continue;
        const place = posix.join(
          posix.dirname(name),
          posix.dirname(written),
          posix.parse(written).name + posix.extname(path),
        );
        if (!this.files.has(place) && this.wanted.takes(place)) this.take(place, path);
      }
    }
  }

  /** They may count under `hoplab run`, but do not here. */
  private noteUnread(): void {
    const { own, patterns, isKathara } = this.wanted;
    const kinds = new Set(isKathara ? ['.startup', '.conf'] : own.map(kindOf));
    const unread = [...this.unclaimed].filter((path) => kinds.has(kindOf(path)));
    if (unread.length === 0) return;
    const taken = patterns.length > 0 ? patterns : own;
    this.notes.push(`not read: ${someOf(unread, MOST_NAMED)}; this lab takes only ${taken.join(', ')}`);
  }
}
