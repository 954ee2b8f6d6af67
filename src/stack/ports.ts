import type { Random } from '../sim/random.ts';

/** Linux's range. */
const FIRST_EPHEMERAL = 32_768;
const EPHEMERAL_PORTS = 61_000 - FIRST_EPHEMERAL;

/** A socket could not be opened. Its message is for the user. */
export class SocketError extends Error {}

/** A free port, searched for from a random start (RFC 6056 §3.3.1). */
export function ephemeralPort(random: Random, isFree: (port: number) => boolean): number {
  const start = random.integer(0, EPHEMERAL_PORTS - 1);
  for (let step = 0; step < EPHEMERAL_PORTS; step++) {
    const port = FIRST_EPHEMERAL + ((start + step) % EPHEMERAL_PORTS);
    if (isFree(port)) return port;
  }
  throw new SocketError('no free port is left');
}
