// What a script has done in this turn, and the outside has not yet heard.
import { callOutside } from '../inside/outside.ts';
import { type Batch, packBatch } from './batch.ts';

/** Beyond this it leaves at once, so that a loop which prints meets its budget. */
const MOST_HELD = 16_384;

export const outbox: Batch = { timers: '', output: '', errors: '' };

/** It is empty if there is nothing to tell, as after most timers and replies. */
export function takeBatch(): string {
  if (!outbox.output && !outbox.timers && !outbox.errors) return '';
  const text = packBatch(outbox);
  outbox.timers = outbox.output = outbox.errors = '';
  return text;
}

export function write(descriptor: 1 | 2, text: string): void {
  const held = descriptor === 1 ? (outbox.output += text) : (outbox.errors += text);
  if (held.length > MOST_HELD) callOutside('hear', takeBatch());
}
