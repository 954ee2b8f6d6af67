// The limits that the manual states for a page. That of frames is in replay.test.ts.
import { expect, test } from 'vitest';
import type { Charts } from '../../src/feature/charts.ts';
import type { Overlay } from '../../src/feature/feature.ts';
import type { LiveNode, World } from '../../src/feature/world.ts';
import { Lab } from '../../src/lab/lab.ts';
import { Layers } from '../../src/ui/html/record/layers.ts';
import { plotsOf } from '../../src/ui/html/record/plots.ts';
import { RouteHistory } from '../../src/ui/html/record/routes.ts';
import { StepKeeper } from '../../src/ui/html/record/steps.ts';
import { ReplayRecorder } from '../../src/ui/html/replay.ts';

const AT = { time: 0, turn: 0 };

test('past 300,000 changes of routes a node loses all its routes, and the others keep theirs', () => {
  const { world } = Lab.load('hello');
  const history = new RouteHistory(() => AT);
  const [west, east]: LiveNode[] = [world.node('west'), world.node('east')];
  history.follow(west);
  history.follow(east);
  const counts = () =>
    history.toData().changes.map(([node, all]) => [node, all.flatMap((each) => each.prefixes).length]);
  const before = counts();
  const [[prefix, route]] = east.kernel!.routes.active.sorted();
  const change = () => east.kernel!.routes.changed.emit(prefix, route, route);
  for (let count = before[0][1] + before[1][1]; count < 300_000; count++) change();
  expect(history.leftOut).toEqual([]);
  change();
  expect(history.leftOut).toEqual([expect.stringContaining('lacks the routes of 1 node: east')]);
  expect(counts()).toEqual([before[0]]);
});

test('past 2,000 results the captions and failures are still kept, up to as many', () => {
  const keeper = new StepKeeper();
  const add = (step: object) => keeper.add({ ...AT, line: 'wait 1s', text: '', ...step });
  for (let count = 0; count < 2000; count++) add({});
  expect(keeper.leftOut).toEqual([]);
  expect([add({}), add({ error: 'no' })]).toEqual([false, true]);
  for (let count = 0; count < 2000; count++) add({ line: '' });
  expect(keeper.leftOut).toEqual(["The page has 4000 of the script's 4002 results."]);
});

test('a result is cut after 20,000 characters', () => {
  const keeper = new StepKeeper();
  for (const length of [20_000, 20_001]) keeper.add({ ...AT, line: 'a: cat f', text: 'x'.repeat(length) });
  expect(keeper.steps.map(({ text }) => text.slice(19_999))).toEqual(['x', 'x\n(the rest is left out)']);
  expect(keeper.leftOut).toEqual(['It has only the first 20000 characters of 1 result.']);
});

test('past 200,000 marks the layers are blank, not out of date', () => {
  let time = 0;
  const names = Array.from({ length: 1000 }, (_, index) => `n${index}`);
  const overlay: Overlay = {
    name: 'count',
    applies: () => true,
    marks: () => ({ nodes: new Map(names.map((name) => [name, { label: String(time) }])) }),
  };
  const layers = new Layers(
    { features: [{ name: 'count', overlays: [overlay] }] } as unknown as World,
    overlay,
  );
  for (; time < 200; time++) layers.sample({ time, turn: 0 });
  expect(layers.leftOut).toEqual([]);
  for (; time < 210; time++) layers.sample({ time, turn: 0 });
  expect(layers.toData()[0].states.at(-1)).toEqual({ time: 200, turn: 0, marks: [] });
  expect(layers.leftOut).toEqual([expect.stringContaining('layers end early')]);
});

test('past 200,000 points the last plots are left out', () => {
  const points = Array.from({ length: 100_000 }, (_, x) => ({ x, y: 1 }));
  const byTitle = new Map(['a', 'b', 'c'].map((title) => [title, new Map([['line', { points }]])]));
  const charts = { sampleClocks() {}, titles: () => [...byTitle.keys()], byTitle };
  const { plots, leftOut } = plotsOf(charts as unknown as Charts);
  expect(plots.map(({ title }) => title)).toEqual(['a', 'b']);
  expect(leftOut).toEqual(["The page has 2 of the run's 3 plots."]);
});

test("a broadcast's arrow goes to 16 receivers, and says how many there were", async () => {
  const hosts = Array.from({ length: 20 }, (_, index) => `h${index}`);
  const recorder = new ReplayRecorder(Lab.parse(JSON.stringify({ hosts, lans: { lan: hosts } })).world.plan);
  await recorder.lab.run('h0: ping -c 1 h1');
  const asked = recorder.toReplay().arrows.find(({ label }) => label.includes('who has'))!;
  expect(asked.to).toHaveLength(16);
  expect(asked.label).toContain('(to 19 nodes)');
});
