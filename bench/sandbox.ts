import { oneLan } from '../test/support/networks.ts';
import { scratchFile, timeRun } from './measure.ts';

const PROGRAM = `
import { RpcClient, serveRpc } from 'hoplab/host';
export default function (host) {
  serveRpc(host, { port: 7000 }, { echo: (value) => value });
  const server = new RpcClient(host, { port: 7000 }).to('h1');
  return { async repeat(calls) { while (calls-- > 0) await server.echo(calls); } };
}`;

/** What it costs to start a sandbox, and to make a remote call between two. */
export function bench(): object[] {
  const file = scratchFile('echo.js', PROGRAM);
  const sizes = [
    { sandboxes: 2, calls: 0 },
    { sandboxes: 100, calls: 0 },
    { sandboxes: 2, calls: 10_000 },
  ];
  return sizes.map(({ sandboxes, calls }) => {
    const members = Array.from({ length: sandboxes }, (_, index) => `h${index + 1}`);
    const topology = {
      ...oneLan(members),
      systems: { program: { file, members } },
    };
    const { wallSeconds, peakMiB } = timeRun(topology, [`h2: call repeat ${calls}`]);
    return { sandboxes, calls, wallSeconds, peakMiB };
  });
}
