// Files at a usual size and at ten times that. The cost of an item should not grow.
import { timeRun } from './measure.ts';

const TOPOLOGY = {
  hosts: { a: {}, b: {}, server: {} },
  lans: { lan: { members: ['a', 'b', 'server'] } },
  systems: { files: { groups: { home: 'server' }, clients: ['a', 'b'], disk: { size: '128MiB' } } },
};

const CASES: Record<string, [usual: number, steps: (count: number, top: string) => string[]]> = {
  'random calls': [
    2000,
    (count, top) => [`workload files --ops ${count} --clients 8 --in ${top}/`, 'check files'],
  ],
  'files in a directory': [
    500,
    (count, top) => [
      ...Array.from({ length: count }, (_, index) => `a: write ${top}/f${index} x`),
      `a: ls ${top}/`,
    ],
  ],
  'KiB in a file': [1024, (count, top) => [`a: write ${top}/f x --size ${count}KiB`, `a: cat ${top}/f`]],
};

export function bench(): object[] {
  return Object.entries(CASES).flatMap(([items, [usual, steps]]) =>
    ['', '/home'].flatMap((top) =>
      [usual, 10 * usual].map((count) => {
        const { runSeconds, cpuSeconds, peakMiB } = timeRun({ ...TOPOLOGY, script: steps(count, top) });
        const microsecondsEach = Math.round((runSeconds * 1e6) / count);
        return { items, on: top ? 'server' : 'own disk', count, cpuSeconds, microsecondsEach, peakMiB };
      }),
    ),
  );
}
