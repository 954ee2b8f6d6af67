// The one way out of the sandbox, and the helpers that the engine calls for it. See ../values.ts.
import { pack, unpack } from '../../host/guest/data.ts';
import { HostError } from '../../host/guest/errors.ts';

/** Given by the engine. It takes and gives plain data. */
declare const cross: <Result>(name: string, ...args: unknown[]) => Result;

export const callOutside = cross;

/** Bytes travel beside the text, since hex is slow. */
function flatten(value: unknown): string | ArrayBuffer {
  return value instanceof Uint8Array ? new Uint8Array(value).buffer : pack(value);
}

function restore(flat: string | ArrayBuffer): unknown {
  return typeof flat === 'string' ? unpack(flat) : new Uint8Array(flat);
}

/** What a call throws when the outside has refused it. */
function refusal(kind: string, message: string, code: string | undefined): Error {
  if (code !== undefined) return new HostError(code, message);
  return kind === 'RangeError' ? new RangeError(message) : new TypeError(message);
}

export const HELPERS = { flatten, restore, refusal };
