// The ways to read a connection: each takes its result from what has arrived, if that is enough.
import { HostError } from './errors.ts';
import type { Inbox } from './inbox.ts';
import { toText } from './text.ts';

/** Undefined if more must arrive first. `size` is the number of bytes that it needs, or the most that it may take. */
export type Take<Result> = (inbox: Inbox, size: number) => Result | undefined;

/** What to read, and whom to tell. The result is undefined at the end. */
export interface Read<Result = unknown> {
  readonly take: Take<Result>;
  readonly size: number;
  /** Called whenever only a part has come. */
  readonly onPart: (() => void) | undefined;
  resolve(result: Result | undefined): void;
  reject(error: unknown): void;
}

export const takeAll: Take<Uint8Array> = (inbox) =>
  inbox.length > 0 ? inbox.take(inbox.length).slice() : undefined;

export const takeBytes: Take<Uint8Array> = (inbox, count) =>
  inbox.length >= count ? inbox.take(count).slice() : undefined;

/** Without its LF or CRLF. */
export const takeLine: Take<string> = (inbox, limit) => {
  const length = inbox.lineLength();
  if ((length || inbox.length) > limit) throw new HostError('too-long', 'a line is too long');
  if (length === 0) return undefined;
  const line = toText(inbox.take(length));
  return line.slice(0, line[line.length - 2] === '\r' ? -2 : -1);
};

/** The text up to and with the first blank line. */
export const takeHead: Take<string> = (inbox, limit) => {
  const length = inbox.paragraphLength();
  if ((length || inbox.length) > limit) throw new HostError('too-long', 'the lines are too long');
  return length > 0 ? toText(inbox.take(length)) : undefined;
};

/** The lines of a head, without their ends, and without the blank one that comes last. */
export function linesOf(head: string): string[] {
  return head.split(/\r?\n/).slice(0, -2);
}
