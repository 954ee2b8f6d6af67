import { type Host, ignoreHostError, RpcClient, serveRpc } from 'hoplab/host';

interface TimeServer {
  time(): number;
}

/** When the monotonic clock read `at`, the server's read `time`, give or take half the round trip. */
interface Reading {
  at: number;
  time: number;
  roundTrip: number;
}

const POLL = 3000;
/** The quickest of this many readings is believed. */
const WINDOW = 6;
const MAX_DRIFT = 500e-6;
const FASTEST_SLEW = 0.1;

export default function (host: Host, { server, port }: { server: string; port: number }): void {
  const endpoint = { port, transport: 'udp' } as const;
  if (host.name === server) {
    serveRpc<TimeServer>(host, endpoint, { time: () => host.clock.now() });
    return;
  }
  const { clock } = host;
  const source = new RpcClient<TimeServer>(host, { ...endpoint, semantics: 'maybe', deadline: 500 }).to(server);
  let readings: Reading[] = [];
  let best: Reading | undefined;
  /** The best of the first readings, from which the drift is measured. */
  let anchor: Reading | undefined;
  let rate = 1;

  const serverTime = (at: number) => best!.time + (at - best!.at) * rate;

  function learn(reading: Reading): void {
    const wasSet = best && Math.abs(reading.time - serverTime(reading.at)) > reading.roundTrip + best.roundTrip;
    if (wasSet) [readings, anchor] = [[], undefined];
    readings = [...readings.slice(1 - WINDOW), reading];
    // An old reading has had time to drift.
    const doubt = ({ at, roundTrip }: Reading) => roundTrip / 2 + (reading.at - at) * 100e-6;
    best = readings.reduce((a, b) => (doubt(a) < doubt(b) ? a : b));
    if (readings.length < WINDOW) anchor = best;
    const span = best.at - anchor!.at;
    if (span < WINDOW * POLL) return;
    rate = Math.min(1 + MAX_DRIFT, Math.max(1 - MAX_DRIFT, (best.time - anchor!.time) / span));
  }

  /** Aims to be right at the next poll. */
  function steer(): void {
    if (!best) return;
    const gap = serverTime(clock.monotonic() + POLL) - (clock.now() + POLL);
    clock.slew(gap, Math.min(FASTEST_SLEW, Math.abs(gap) / POLL));
  }

  host.every(POLL, async () => {
    steer();
    const asked = clock.monotonic();
    const time = await source.time().catch(ignoreHostError);
    const roundTrip = clock.monotonic() - asked;
    if (time !== undefined) learn({ at: asked + roundTrip / 2, time, roundTrip });
  });
}
