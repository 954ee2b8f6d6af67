import { expect, test } from 'vitest';
import { labOf } from '../support/lab.ts';

const NETWORK = `
hosts: { alice: {}, bob: { services: { iperf: {} } } }
links: [{ name: dsl, members: [alice, bob], bandwidth: 2Mbps, delay: 10ms, queue: 100 }]
`;

test('a window beyond the bandwidth-delay product shows as a queue and a longer round trip', async () => {
  const { charts } = await labOf(NETWORK).result<any>('plot alice: iperf -t 2 -w 29200 bob');
  const lineOf = (title: string, name: string) =>
    charts.find((chart) => chart.title.includes(title)).lines.find((line) => line.name === name);
  // The control connection is left out.
  expect(charts).toHaveLength(3);
  expect(lineOf('window', 'in flight').max).toBeLessThanOrEqual(29200);
  // Twenty frames of 1,514 bytes take 121 ms at 2 Mbps, and the path holds between three and five of them.
  expect(lineOf('round trip', 'measured').max).toBeCloseTo(121, -1);
  expect(lineOf('dsl: queue', 'waiting').max).toBeGreaterThanOrEqual(14);
  expect(lineOf('dsl: queue', 'waiting').max).toBeLessThanOrEqual(17);
});

test('it says when there is nothing to draw, and fails with its step', async () => {
  const lab = labOf(NETWORK);
  expect((await lab.run('plot wait 1s'))[0].text()).toContain('nothing to plot');
  expect((await lab.run('plot bob: iperf alice'))[0].error).toContain('connection refused');
});
