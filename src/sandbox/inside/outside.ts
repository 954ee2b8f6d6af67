// The one way out of the sandbox.
import { HostError } from '../../host/guest/errors.ts';
import { type Reply, unwrap, wrap } from '../parcel.ts';

/** Given by the engine. A number, or nothing, comes back as it is; bytes are left in `incoming`. */
declare const cross: (text: string, buffer?: ArrayBufferLike) => string | number | undefined;
const wall = globalThis as { incoming?: ArrayBuffer };

/** The values that have just come in. */
export function received(text: string): unknown[] {
  const { incoming } = wall;
  wall.incoming = undefined;
  return unwrap([text, incoming && new Uint8Array(incoming)]);
}

export function callOutside<Result>(...nameAndArguments: [string, ...unknown[]]): Result {
  const { 0: text, 1: bytes } = wrap(nameAndArguments);
  const answer = bytes ? cross(text, bytes.slice().buffer) : cross(text);
  if (typeof answer !== 'string') return answer as Result;
  const reply = received(answer) as Reply;
  if (!reply[0]) return reply[1] as Result;
  const [, kind, message, code] = reply;
  if (code !== undefined) throw new HostError(code, message);
  throw kind === 'RangeError' ? new RangeError(message) : new TypeError(message);
}
