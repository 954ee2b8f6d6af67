import { oneLan } from '../test/support/networks.ts';
import { type MeasuredRun, scratchFile, timeRun } from './measure.ts';

const PROGRAM = `
import { RpcClient, serveRpc } from 'hoplab/host';
export default function (host) {
  serveRpc(host, { port: 7000 }, { echo: (value) => value });
  const server = new RpcClient(host, { port: 7000 }).to('h1');
  return { async repeat(calls) { while (calls-- > 0) await server.echo(calls); } };
}`;

const CALLS = 50_000;
const MANY = 200;

function measure(sandboxes: number, calls: number): MeasuredRun {
  const members = Array.from({ length: sandboxes }, (_, index) => `h${index + 1}`);
  const file = scratchFile('echo.js', PROGRAM);
  return timeRun({ ...oneLan(members), systems: { program: { file, members } } }, [
    `h2: call repeat ${calls}`,
  ]);
}

/** What it costs to start a sandbox, and to make a remote call between two. Each is a difference from the first run. */
export function bench(): object[] {
  const [two, many, busy] = [measure(2, 0), measure(MANY, 0), measure(2, CALLS)];
  const row = (work: string, { wallSeconds, peakMiB }: MeasuredRun, each: string): object => ({
    work,
    wallSeconds,
    peakMiB,
    each,
  });
  return [
    row('2 sandboxes', two, ''),
    row(`${MANY} sandboxes`, many, `${((many.peakMiB - two.peakMiB) / (MANY - 2)).toFixed(2)} MiB`),
    row(`${CALLS} calls`, busy, `${((1000 * (busy.wallSeconds - two.wallSeconds)) / CALLS).toFixed(3)} ms`),
  ];
}
