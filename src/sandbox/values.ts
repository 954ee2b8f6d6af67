// How values cross the sandbox's wall. quickjs-emscripten's handles cost more than a small handler does, so this
// goes through the layer below them.
import type {
  EitherFFI,
  JSContextPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  JSVoidPointer,
  OwnedHeapCharPointer,
  QuickJSContext,
  QuickJSHandle,
} from 'quickjs-emscripten-core';
import { pack, unpack } from '../host/guest/data.ts';

/** The place of a value in the engine's memory. */
export type Pointer = QuickJSHandle['value'];

/** In quickjs.h, a value is a word and then a tag. Any tag that is not listed there is half of a float. */
const Tag = {
  bigInt: -9,
  string: -7,
  rope: -6,
  int: 0,
  boolean: 1,
  undefined: 3,
  exception: 6,
  float: 8,
} as const;
const WORD_BYTES = 4;
const VALUE_BYTES = 2 * WORD_BYTES;
const MOST_ARGUMENTS = 16;
/** Text is put here on its way in, if it surely fits. A UTF-16 unit takes at most three bytes. */
const DESK_BYTES = 16_384;

/** The library's functions for what is not a number, a boolean or ordinary text. See inside/outside.ts. */
interface Helpers {
  readonly flatten: Pointer;
  readonly restore: Pointer;
}

/** Code inside has thrown this value. */
export class Thrown extends Error {
  constructor(readonly value: JSValuePointer) {
    super('an error was thrown in the sandbox');
  }
}

export class Values {
  /** How many bytes and characters have come out. */
  taken = 0;
  helpers!: Helpers;
  private readonly heap: ReturnType<QuickJSContext['getMemory']>;
  private readonly ffi: EitherFFI;
  private readonly context: JSContextPointer;
  private readonly bytes: Buffer;
  private readonly words: Int32Array;
  private readonly slots: number;
  private readonly desk: OwnedHeapCharPointer;
  private readonly nothing: Pointer;
  private readonly truths: readonly [Pointer, Pointer];
  private readonly lengthKey: Pointer;

  /** `memory` is the whole of the context's, and must never grow. */
  constructor(context: QuickJSContext, memory: ArrayBuffer) {
    this.heap = context.getMemory(context.runtime['rt'].value);
    this.ffi = this.heap.ffi;
    this.context = this.heap.ctx.value;
    this.bytes = Buffer.from(memory);
    this.words = new Int32Array(memory);
    this.slots = this.allocate(MOST_ARGUMENTS * WORD_BYTES);
    this.desk = this.allocate(DESK_BYTES) as OwnedHeapCharPointer;
    this.nothing = context.undefined.value;
    this.truths = [context.false.value, context.true.value];
    this.lengthKey = this.makeText('length');
  }

  /** A copy of a value that is inside. */
  read(value: Pointer): unknown {
    const tag = this.tagOf(value);
    if (tag === Tag.int) return this.wordOf(value);
    if (tag === Tag.undefined) return undefined;
    if (tag === Tag.boolean) return this.wordOf(value) !== 0;
    if (tag >= Tag.float || tag < Tag.bigInt) return this.ffi.QTS_GetFloat64(this.context, value);
    if (tag === Tag.string || tag === Tag.rope) {
      // C's text ends at a NUL, and cannot hold half of a surrogate pair.
      const text = this.readText(value);
      if (text.length === this.lengthOf(value) && !text.includes('\ufffd')) return text;
    }
    const flat = this.invoke(this.helpers.flatten, [value]);
    const isText = this.tagOf(flat) === Tag.string || this.tagOf(flat) === Tag.rope;
    try {
      return isText ? unpack(this.readText(flat)) : this.readBuffer(flat);
    } finally {
      this.free(flat);
    }
  }

  /** Copies of the arguments of a call from inside. */
  readAll(first: Pointer, count: number): unknown[] {
    const values: unknown[] = [];
    for (let index = 0; index < count; index++)
      values.push(this.read((first + index * VALUE_BYTES) as Pointer));
    return values;
  }

  /** Copies plain data in. The caller owns the result. */
  make(value: unknown): JSValuePointer {
    const { ffi, context } = this;
    if (typeof value === 'number') return ffi.QTS_NewFloat64(context, value);
    if (typeof value === 'boolean') return ffi.QTS_DupValuePointer(context, this.truths[Number(value)]);
    if (value === undefined) return ffi.QTS_DupValuePointer(context, this.nothing);
    if (typeof value === 'string' && !value.includes('\0') && value.isWellFormed())
      return this.makeText(value);
    const flat = value instanceof Uint8Array ? this.makeBuffer(value) : this.makeText(pack(value));
    try {
      return this.invoke(this.helpers.restore, [flat]);
    } finally {
      this.free(flat);
    }
  }

  /** Calls a function inside with plain data, and gives a copy of its result. */
  call(target: Pointer, values: readonly unknown[]): unknown {
    const result = this.callForPointer(target, values);
    const copy = this.read(result);
    this.free(result);
    return copy;
  }

  callForPointer(target: Pointer, values: readonly unknown[]): JSValuePointer {
    const args = values.map((value) => this.make(value));
    try {
      return this.invoke(target, args);
    } finally {
      for (const argument of args) this.free(argument);
    }
  }

  /** What a function of the outside returns in order to throw `error`, which it gives up. */
  throwing(error: JSValuePointer): JSValuePointer {
    const exception = this.ffi.QTS_Throw(this.context, error);
    this.free(error);
    return exception;
  }

  handleOf(value: JSValuePointer): QuickJSHandle {
    return this.heap.heapValueHandle(value);
  }

  private invoke(target: Pointer, args: readonly Pointer[]): JSValuePointer {
    const { ffi, context, slots } = this;
    if (args.length > MOST_ARGUMENTS) throw new RangeError(`a call has at most ${MOST_ARGUMENTS} arguments`);
    for (let index = 0; index < args.length; index++) this.words[slots / WORD_BYTES + index] = args[index];
    const result = ffi.QTS_Call(
      context,
      target,
      this.nothing,
      args.length,
      slots as JSValueConstPointerPointer,
    );
    if (this.tagOf(result) !== Tag.exception) return result;
    const error = ffi.QTS_ResolveException(context, result);
    this.free(result);
    throw new Thrown(error);
  }

  private wordOf(value: Pointer): number {
    return this.words[value / WORD_BYTES];
  }

  private tagOf(value: Pointer): number {
    return this.words[value / WORD_BYTES + 1];
  }

  private lengthOf(text: Pointer): number {
    const property = this.ffi.QTS_GetProp(this.context, text, this.lengthKey);
    const length = this.wordOf(property);
    this.free(property);
    return length;
  }

  private readText(value: Pointer): string {
    const start = this.ffi.QTS_GetString(this.context, value);
    const text = this.bytes.toString('utf8', start, this.bytes.indexOf(0, start));
    this.ffi.QTS_FreeCString(this.context, start);
    this.taken += text.length;
    return text;
  }

  private readBuffer(value: Pointer): Uint8Array {
    const start = this.ffi.QTS_GetArrayBuffer(this.context, value);
    if (!start) throw new TypeError('the bytes could not be read');
    const length = this.ffi.QTS_GetArrayBufferLength(this.context, value);
    const copy = new Uint8Array(this.bytes.subarray(start, start + length));
    this.heap.module._free(start);
    this.taken += length;
    return copy;
  }

  private makeText(text: string): JSValuePointer {
    const { bytes, desk } = this;
    const room = 3 * text.length < DESK_BYTES ? DESK_BYTES : Buffer.byteLength(text) + 1;
    const start = room === DESK_BYTES ? desk : (this.allocate(room) as OwnedHeapCharPointer);
    bytes[start + bytes.write(text, start, room, 'utf8')] = 0;
    const made = this.ffi.QTS_NewString(this.context, start);
    if (start !== desk) this.heap.module._free(start);
    return this.checked(made);
  }

  /** QuickJS frees the copy, together with the ArrayBuffer. */
  private makeBuffer(content: Uint8Array): JSValuePointer {
    const start = this.allocate(content.length) as JSVoidPointer;
    this.bytes.set(content, start);
    return this.checked(this.ffi.QTS_NewArrayBuffer(this.context, start, content.length));
  }

  private allocate(length: number): number {
    const start = this.heap.module._malloc(length);
    if (!start) throw new RangeError('the memory is full');
    return start;
  }

  private checked(made: JSValuePointer): JSValuePointer {
    if (!made || this.tagOf(made) === Tag.exception) throw new RangeError('the memory is full');
    return made;
  }

  private free(value: JSValuePointer): void {
    this.ffi.QTS_FreeValuePointer(this.context, value);
  }
}
