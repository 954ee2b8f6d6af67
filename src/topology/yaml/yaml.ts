// YAML text to plain data, remembering where each value was written.
import {
  type AliasEvent,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from 'js-yaml';
import { entriesOf, isMapping, mappingOf } from '../../feature/document.ts';
import { NODE_SECTIONS } from '../../feature/plan.ts';
import { InputError } from '../../text/problem.ts';
import { noSuch } from '../../text/words.ts';
import { MAX_ALIASED_VALUES, MAX_VALUES } from '../limits.ts';
import { Positions, type Spot } from './positions.ts';
import { explainSyntaxError } from './syntax.ts';

export interface YamlFile {
  readonly data: unknown;
  readonly positions: Positions;
  /** Faults that do not stop the reading, such as a repeated key. */
  readonly faults: readonly { offset: number; message: string }[];
}

/** The key under which a user's program gets plain data, which no field reads. */
const PROGRAM_DATA = 'settings';

/** Throws an InputError if the text is not YAML. `above` are the keys that lead to it, if it is part of a document. */
export function parseYaml(written: string, file: string, above: readonly string[] = []): YamlFile {
  const text = written.replace(/^\uFEFF/, '');
  const positions = new Positions(text);
  try {
    limitValues(text);
    const composer = new Composer(text, parseEvents(text, {}), positions, above.includes(PROGRAM_DATA));
    return { data: composer.compose(), positions, faults: composer.faults };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { offset, message } = explainSyntaxError(text, error.mark?.position ?? 0, error.reason);
    throw new InputError([{ severity: 'error', file, message, ...positions.lineAndColumn(offset) }]);
  }
}

/** Where the text passes the limit on values, if it does. Each follows a mark, and counting those costs no memory. */
export function offsetOfExcess(text: string): number | undefined {
  const mark = /[,[{]|[-:?]\s/g;
  for (let count = 1; mark.test(text); count++) if (count > MAX_VALUES) return mark.lastIndex;
  return undefined;
}

function limitValues(text: string): void {
  const offset = offsetOfExcess(text);
  if (offset === undefined) return;
  YAMLException.throwAt(text, offset, `the file has more than the limit of ${MAX_VALUES} values`);
}

/** Negative for a value that was left out. */
function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  if (event.type !== EVENT_ID.SCALAR) return 'start' in event ? event.start : -1;
  const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return event.valueStart - (quoted ? 1 : 0);
}

/** What may be a name: every key, and the items of a list of nodes. */
function namesIn(text: string, events: readonly Event[]): Set<string> {
  const names = new Set<string>();
  const open: { isMapping: boolean; listsNodes: boolean; children: number }[] = [];
  let latest = '';
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      open.pop();
      continue;
    }
    const parent = open.at(-1);
    const isName = parent?.isMapping ? parent.children++ % 2 === 0 : parent?.listsNodes;
    if (event.type === EVENT_ID.SCALAR) {
      if (isName) names.add((latest = getScalarValue(text, event)));
    } else if (event.type !== EVENT_ID.ALIAS) {
      const listsNodes = parent?.isMapping === true && Object.values<string>(NODE_SECTIONS).includes(latest);
      open.push({ isMapping: event.type === EVENT_ID.MAPPING, listsNodes, children: 0 });
    }
  }
  return names;
}

type Role = 'key' | 'name';

/** Deeper than a link's keys, as in an `expect`, `name: null` means nothing, not the name null. */
const LINK_DEPTH = 3;

class Composer {
  readonly faults: { offset: number; message: string }[] = [];
  private next = 0;
  private depth = 0;
  private readonly anchors = new Map<string, { value: unknown; size: number }>();
  /** How many values there are so far with aliases written out, and how many of them came by alias. */
  private size = 0;
  private aliased = 0;
  /** The numbers that were kept as text, in case an alias takes them into a program's data. */
  private readonly numerals = new Map<unknown, number>();
  private names: Set<string> | undefined;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
    private readonly positions: Positions,
    private inProgramData: boolean,
  ) {}

  compose(): unknown {
    let data: unknown = null;
    while (this.next < this.events.length) {
      this.next++;
      const offset = offsetOf(this.events[this.next]);
      const contents = this.value();
      this.next++;
      if (contents === null) continue;
      if (data !== null) this.fail(offset, 'a file holds one document. Remove the `---` above this line.');
      data = contents;
    }
    return data;
  }

  private fail(offset: number, message: string): never {
    return YAMLException.throwAt(this.text, Math.max(offset, 0), message);
  }

  private value(role?: Role): unknown {
    const event = this.events[this.next++];
    if (event.type === EVENT_ID.ALIAS) return this.alias(event);
    if (event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return null;
    const tag = event.tagStart < 0 ? undefined : this.text.slice(event.tagStart, event.tagEnd);
    if (tag !== undefined && !/^!!(?:str|int|float|bool|null|map|seq|merge)$/.test(tag)) {
      this.fail(
        event.tagStart,
        `YAML reads \`${tag}\` as a tag. Put quotes round text that starts with \`!\`.`,
      );
    }
    const sizeBefore = this.size++;
    const value =
      event.type === EVENT_ID.SCALAR ? this.scalar(event, tag === '!!str', role) : this.collection(event);
    if (event.anchorStart >= 0) {
      this.anchors.set(this.text.slice(event.anchorStart, event.anchorEnd), {
        value,
        size: this.size - sizeBefore,
      });
    }
    return value;
  }

  private alias(event: AliasEvent): unknown {
    const name = this.text.slice(event.anchorStart, event.anchorEnd);
    const anchor =
      this.anchors.get(name) ?? this.fail(offsetOf(event), noSuch('anchor', name, this.anchors.keys()));
    this.size += anchor.size;
    this.aliased += anchor.size;
    if (this.aliased > MAX_ALIASED_VALUES) {
      this.fail(offsetOf(event), `aliases expand to more than the limit of ${MAX_ALIASED_VALUES} values`);
    }
    return this.inProgramData && this.numerals.size > 0 ? this.withNumbers(anchor.value) : anchor.value;
  }

  private withNumbers(value: unknown): unknown {
    if (Array.isArray(value)) return value.map((item) => this.withNumbers(item));
    if (!isMapping(value)) return this.numerals.get(value) ?? value;
    return mappingOf(entriesOf(value).map(([key, inner]) => [key, this.withNumbers(inner)]));
  }

  private scalar(event: ScalarEvent, taggedAsText: boolean, role: Role | undefined): unknown {
    const source = getScalarValue(this.text, event);
    if (event.style !== SCALAR_STYLE.PLAIN || taggedAsText) return source;
    if (source === '') return null;
    if (role === 'key') return source;
    const { value } = CORE_SCHEMA.resolveImplicitScalarTag(source);
    if (value !== null && `${value as string | number | boolean}` === source) return value;
    // As a number, AS 65000.10 would be 65000.1. Fields read numbers from text, so it stays as it was written.
    if (typeof value === 'number' && !this.inProgramData) {
      this.numerals.set(source, value);
      return source;
    }
    if (role === 'name' && (value !== null || this.depth <= LINK_DEPTH)) return source;
    // As a number `007` would lose its zeros, so it stays text where it may be a name.
    this.names ??= namesIn(this.text, this.events);
    return this.names.has(source) ? source : value;
  }

  private collection(event: Event): unknown {
    this.depth++;
    const value = event.type === EVENT_ID.SEQUENCE ? this.sequence() : this.mapping();
    this.depth--;
    return value;
  }

  private atEnd(): boolean {
    if (this.events[this.next].type !== EVENT_ID.POP) return false;
    this.next++;
    return true;
  }

  private sequence(): unknown[] {
    const items: unknown[] = [];
    const offsets: number[] = [];
    while (!this.atEnd()) {
      offsets.push(offsetOf(this.events[this.next]));
      items.push(this.value());
    }
    this.positions.record(items, offsets);
    return items;
  }

  private mapping(): unknown {
    const entries = new Map<string, unknown>();
    const spots = new Map<string, Spot>();
    const written = new Set<string>();
    while (!this.atEnd()) {
      const keyOffset = offsetOf(this.events[this.next]);
      const key = this.key(keyOffset);
      const spot = { key: keyOffset, value: offsetOf(this.events[this.next]) };
      const value = this.valueUnder(key);
      if (key === '<<') {
        this.merge(value, spot.value, entries, spots);
      } else if (written.has(key)) {
        const { line } = this.positions.lineAndColumn(spots.get(key)!.key);
        this.faults.push({ offset: keyOffset, message: `\`${key}\` is already written, on line ${line}` });
      } else {
        written.add(key);
        entries.set(key, value);
        spots.set(key, spot);
      }
    }
    const mapping = mappingOf(entries);
    this.positions.record(mapping, spots);
    return mapping;
  }

  private valueUnder(key: string): unknown {
    const outer = this.inProgramData;
    this.inProgramData ||= key === PROGRAM_DATA;
    const value = this.value(key === 'name' ? key : undefined);
    this.inProgramData = outer;
    return value;
  }

  private key(offset: number): string {
    const key = this.value('key') ?? '';
    if (typeof key === 'object') this.fail(offset, 'a key must be a word, not a list or a map');
    return `${key as string | number | boolean}`.normalize();
  }

  private merge(
    sources: unknown,
    offset: number,
    entries: Map<string, unknown>,
    spots: Map<string, Spot>,
  ): void {
    for (const source of [sources].flat()) {
      if (!isMapping(source)) this.fail(offset, '`<<` merges a map, or a list of maps');
      for (const [key, value] of entriesOf(source)) {
        if (entries.has(key)) continue;
        entries.set(key, value);
        spots.set(key, this.positions.spotIn(source, key)!);
      }
    }
  }
}
