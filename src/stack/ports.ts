import type { Random } from '../sim/random.ts';

/** Both ends are included. */
export interface PortRange {
  readonly first: number;
  readonly last: number;
}

/** Linux's range. */
const EPHEMERAL: PortRange = { first: 32_768, last: 60_999 };

const RANDOM_DRAWS = 32;

/** A socket could not be opened. Its message is for the user. */
export class SocketError extends Error {}

export function inRange({ first, last }: PortRange, port: number): boolean {
  return port >= first && port <= last;
}

/** A free port. Random draws come first, as a search is slow where taken ports lie in a row (RFC 6056 §3.3). */
export function findPort(
  random: Random,
  { first, last }: PortRange,
  isFree: (port: number) => boolean,
): number | undefined {
  for (let draw = 0; draw < RANDOM_DRAWS; draw++) {
    const port = random.integer(first, last);
    if (isFree(port)) return port;
  }
  const count = last - first + 1;
  const start = random.integer(0, count - 1);
  for (let step = 0; step < count; step++) {
    const port = first + ((start + step) % count);
    if (isFree(port)) return port;
  }
  return undefined;
}

export function ephemeralPort(random: Random, isFree: (port: number) => boolean): number {
  const port = findPort(random, EPHEMERAL, isFree);
  if (port === undefined) throw new SocketError('no free port is left');
  return port;
}
