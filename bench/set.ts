// What one `set` costs on a lab of 1,024 routers.
import { type Bench, timeHoplab, timeRun } from './measure.ts';

const COUNT = 500;
/** Of addresses, since each plans the whole topology again. */
const FEW = 10;

const KINDS: Record<string, (count: number) => string> = {
  route: (count) => `set routes 172.${16 + (count >> 8)}.${count & 255}.0/24 blackhole`,
  'ospf metric': (count) => `set ospf externalMetric ${count + 1}`,
  firewall: (count) => `set firewall rules [{ action: drop, protocol: tcp, port: ${count + 1} }]`,
  'web page': (count) => `set services http pages /${count} text`,
  address: (count) => `set loopback 172.16.0.${count + 1}`,
  clock: (count) => `set clock offset ${count}ms`,
};

export const bench: Bench = () => {
  const grid = timeHoplab(['generate', 'grid', '32x32']).stdout;
  const [, node] = /^routers:\s+([^\s:]+):/m.exec(grid)!;
  const cpuOf = (count: number, step: (count: number) => string): number =>
    timeRun(grid, ['wait 0', ...Array.from({ length: count }, (_, index) => `${node}: ${step(index)}`)])
      .cpuSeconds;
  return Object.entries(KINDS).map(([kind, step]) => {
    const later = kind === 'address' ? FEW : COUNT;
    const [none, one, many] = [0, 1, later + 1].map((count) => cpuOf(count, step));
    return { set: kind, firstCpuMs: 1000 * (one - none), laterCpuMs: (1000 * (many - one)) / later };
  });
};
