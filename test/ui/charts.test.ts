import { expect, it } from 'vitest';
import { Charts } from '../../src/feature/charts.ts';
import { eventsOf, type Sample } from '../../src/sim/trace.ts';
import { labOf } from '../support/lab.ts';

const SAMPLED = {
  ...eventsOf('test')<Sample[]>('sampled', () => '', 'detail'),
  samples: (data: Sample[]) => data,
};

it('keeps a shared chart, and a transfer that begins late, among many short connections', () => {
  const { world } = labOf({ hosts: { alice: {} } });
  const charts = new Charts(world);
  const sample = (connection: string, times: number) => {
    const both = ['window', 'round trip'].map((what) => ({
      chart: `${what} ${connection}`,
      line: what,
      value: 1,
    }));
    for (let time = 0; time < times; time++) world.sim.trace.emit('alice', SAMPLED, both);
  };
  world.sim.trace.emit('alice', SAMPLED, [{ chart: 'term', value: 1 }]);
  for (let short = 0; short < 150; short++) sample(`early ${short}`, 3);
  sample('long', 50);
  for (let short = 0; short < 150; short++) sample(`late ${short}`, 3);
  expect(charts.titles()).toHaveLength(200);
  expect(charts.titles().slice(0, 3)).toEqual(['term', 'alice: window long', 'alice: round trip long']);
});
