import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fifo } from '../../src/sim/fifo.ts';
import { EventQueue, NOT_QUEUED } from '../../src/sim/queue.ts';
import { Scope } from '../../src/sim/scope.ts';
import { LimitError, Simulator } from '../../src/sim/simulator.ts';
import { DAY, SECOND } from '../../src/sim/time.ts';
import { seeded } from '../support/seeds.ts';

test('the queue gives tasks by time, then by when they were last scheduled', () => {
  const kind = fc.constantFrom('schedule', 'arrival', 'arrival', 'arrival', 'cancel', 'take');
  const operation = fc.tuple(kind, fc.nat(200), fc.nat(20));
  const operations = fc.array(operation, { maxLength: 600, size: 'max' });
  // With a drift, later operations have later times, as arrivals mostly do.
  const property = fc.property(operations, fc.nat(3), (all, drift) => {
    const queue = new EventQueue();
    const tasks = Array.from({ length: 201 }, (_, id) => ({ id, queueIndex: NOT_QUEUED, fire() {} }));
    const model = new Map<number, number>();
    const [seen, expected]: number[][] = [[], []];
    const take = () => {
      const [id, time] = [...model].reduce((best, each) => (each[1] < best[1] ? each : best));
      model.delete(id);
      expected.push(time, id);
      seen.push(queue.nextTime, (queue.take() as any).id);
    };
    for (const [index, [action, id, offset]] of all.entries()) {
      expected.push(model.get(id) ?? Infinity);
      seen.push(queue.timeOf(tasks[id]));
      if (action === 'take') {
        if (model.size > 0) take();
        continue;
      }
      const time = drift * index + offset;
      model.delete(id);
      if (action === 'schedule') queue.schedule(tasks[id], time);
      else queue.cancel(tasks[id]);
      if (action === 'arrival') queue.scheduleArrival(tasks[id], time);
      if (action !== 'cancel') model.set(id, time);
    }
    while (model.size > 0) take();
    expect([...seen, queue.nextTime]).toEqual([...expected, Infinity]);
  });
  fc.assert(property, seeded(100));
});

test('a Fifo behaves as an array does', () => {
  const property = fc.property(
    fc.array(fc.option(fc.nat(), { freq: 3 }), { size: 'medium' }),
    (operations) => {
      const fifo = new Fifo<number>();
      const model: number[] = [];
      for (const item of operations) {
        if (item === null) expect(fifo.shift()).toBe(model.shift());
        else for (const queue of [fifo, model]) queue.push(item);
      }
      expect([...fifo]).toEqual(model);
    },
  );
  fc.assert(property, seeded(100));
});

test('code that awaits runs to its next wait before any later event', async () => {
  const sim = new Simulator(1);
  const order: string[] = [];
  void (async () => {
    await new Scope(sim).sleep(SECOND);
    for (let hop = 0; hop < 50; hop++) await Promise.resolve();
    order.push(`program at ${sim.now}`);
  })();
  sim.after(SECOND, () => order.push('next event'));
  await sim.run({});
  expect(order).toEqual([`program at ${SECOND}`, 'next event']);
});

test('closing a scope silences its timers and those of its children', async () => {
  const sim = new Simulator(1);
  const parent = new Scope(sim);
  const fired: number[] = [];
  parent.child().every('tick', SECOND, () => fired.push(sim.now / SECOND));
  sim.after(2.5 * SECOND, () => parent.close());
  await sim.run({ until: 10 * SECOND });
  expect([fired, sim.now]).toEqual([[1, 2], 10 * SECOND]);
});

test('a loop that lets no time pass, and a run past 100 days, are stopped', async () => {
  const spinning = new Simulator(1);
  new Scope(spinning).every('spin', 0, () => {});
  await expect(spinning.run({})).rejects.toThrow(/loops without letting time pass/);
  await expect(new Simulator(1).run({ until: 101 * DAY })).rejects.toThrow(LimitError);
});

test('a random stream depends on the seed and its name alone, and is even', () => {
  const draw = (seed: number, name: string) => new Simulator(seed).random(name).uint32();
  expect(draw(1, 'a')).toBe(draw(1, 'a'));
  expect(new Set([draw(1, 'a'), draw(2, 'a'), draw(1, 'b')]).size).toBe(3);
  const heads = Array.from({ length: 10_000 }, (_, seed) => draw(seed, 'a')).filter(
    (value) => value < 2 ** 31,
  );
  expect(Math.abs(heads.length - 5000)).toBeLessThan(200);
});
