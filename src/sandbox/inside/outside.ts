// The one way out of the sandbox.
import { HostError } from '../../host/guest/errors.ts';
import { type Reply, unwrap, wrap } from '../parcel.ts';

/** Given by the engine. Bytes for the reply are left in `incoming`. */
declare const cross: (text: string, buffer?: ArrayBufferLike) => string;
const wall = globalThis as { incoming?: ArrayBuffer };

/** The values that have just come in. */
export function received(text: string): unknown[] {
  const { incoming } = wall;
  wall.incoming = undefined;
  return unwrap([text, incoming && new Uint8Array(incoming)]);
}

export function callOutside<Result>(name: string, ...args: unknown[]): Result {
  const [text, bytes] = wrap([name, ...args]);
  const reply = received(bytes ? cross(text, bytes.slice().buffer) : cross(text)) as Reply;
  if (!reply[0]) return reply[1] as Result;
  const [, kind, message, code] = reply;
  if (code !== undefined) throw new HostError(code, message);
  throw kind === 'RangeError' ? new RangeError(message) : new TypeError(message);
}
