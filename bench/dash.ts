// The real dashboard in a pseudo-terminal: how soon a key is answered, its memory, and its CPU at rest.
// And what `run --html` adds to a run.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from '../src/topology/generate/generate.ts';
import { Driven, type Text } from './driven.ts';
import { scratchFile, timeHoplab } from './measure.ts';

/** In milliseconds. */
const BETWEEN_KEYS = 50;
const ROUNDS = 4;
const PACKETS_A_ROUND = 250_000;
const REST_SECONDS = 5;

/** A key, and what is on the screen once it has been answered. Brackets stand round what is highlighted. */
type Press = readonly [key: string, answer: Text];

const BARE_MAP = 'Map crowded';
const TABS = ['arp', 'ospf', 'ospf neighbors', 'ospf interfaces', 'ospf database', 'ospf tree'];
const VIEWS = ['2 Packets', '3 Events', '4 Messages', '5 Plots', '7 Console', '1 Map'];
const CONVERGE: Press = ['c', 'running'];
const PAUSE: Press = [' ', 'paused'];
const HELP: readonly Press[] = [
  ['?', 'Anywhere'],
  ['y', '? help'],
];

/** Overlays, labels, zoom, the neighbourhood, a move, the inspector, the views, the prompt and the help. It ends as it began. */
const TOUR: readonly Press[] = [
  ...['Map OSPF areas', 'Map OSPF tree', 'Map link load', BARE_MAP].map((title): Press => ['o', title]),
  ...['addresses', 'link names', 'none'].map((labels): Press => ['t', `labels: ${labels}`]),
  ['+', 'Map zoom'],
  ['0', BARE_MAP],
  ['f', /Map (laying out|near)/],
  ['0', BARE_MAP],
  ['l', '╭ r21 '],
  ['h', '╭ r1 '],
  ['z', 'Nothing is folded'],
  ...TABS.map((tab): Press => [']', `[ ${tab} ]`]),
  ...['route', ...TABS.slice(0, -1)].reverse().map((tab): Press => ['[', `[ ${tab} ]`]),
  ['a', '╭ The lab '],
  ...['config', 'log'].map((tab): Press => ['[', `[ ${tab} ]`]),
  ...['config', 'topology'].map((tab): Press => [']', `[ ${tab} ]`]),
  ['a', '╭ r1 '],
  [']', '[ route ]'],
  ...VIEWS.map((view): Press => [view[0], `[ ${view} ]`]),
  [':', 'a command; Tab'],
  ['\x03', '? help'],
  ...HELP,
];

function row(workload: string, measure: string, value: number): object {
  return { workload, measure, value: Number(value.toFixed(1)) };
}

function spread(workload: string, measure: string, milliseconds: readonly number[]): object[] {
  const sorted = milliseconds.toSorted((a, b) => a - b);
  return Object.entries({ [`median of ${sorted.length}`]: 0.5, '95th percentile': 0.95, worst: 1 }).map(
    ([name, share]) =>
      row(workload, `${measure}, ${name}, ms`, sorted[Math.round(share * (sorted.length - 1))]),
  );
}

/** Presses `first`, and then goes through the tour, again and again, until `end` has been drawn. */
async function answers(
  dash: Driven,
  workload: string,
  first: readonly Press[],
  tour: readonly Press[],
  end: Text,
  pause = BETWEEN_KEYS,
): Promise<object[]> {
  const timed = [];
  for (const press of first) {
    await sleep(BETWEEN_KEYS);
    timed.push(await dash.press(...press));
  }
  let isOver = false;
  const over = dash.shows(end).then(() => (isOver = true));
  while (!isOver) {
    for (const press of tour) {
      await sleep(pause);
      // The rest of the tour only puts things back.
      const counts = !isOver;
      const answer = await dash.press(...press);
      if (counts) timed.push(answer);
    }
  }
  await over;
  return [
    ...spread(
      workload,
      'answer to a key',
      timed.map(({ waited }) => waited),
    ),
    ...spread(
      workload,
      'CPU time in that',
      timed.map(({ worked }) => worked),
    ),
  ];
}

function gridFile(): string {
  return scratchFile('grid.yaml', JSON.stringify(generate('grid', '20x20')));
}

/** Keys follow one another with no pause while a long tab is filled, so that none of its work goes unnoticed. */
async function labTabs(dash: Driven): Promise<object[]> {
  const labels = TOUR.filter(([key]) => key === 't');
  const fill = (tab: string, end: Text): Promise<object[]> =>
    answers(dash, `400 routers, the lab's ${tab}`, [['[', `[ ${tab} ]`]], labels, end, 0);
  await dash.press('a', 'nodes:');
  return [...(await fill('config', 'routers:')), ...(await fill('log', /TIME +PLACE/))];
}

async function converging(): Promise<object[]> {
  const workload = '400 routers converge';
  const dash = new Driven([gridFile()]);
  const opened = await dash.press('', 'paused');
  const rows = [
    ...(await answers(
      dash,
      workload,
      [CONVERGE, ...Array.from({ length: 5 }, () => [PAUSE, CONVERGE]).flat()],
      TOUR,
      'paused',
    )),
    ...(await answers(dash, '400 routers rewind', [['B', 'running']], TOUR, 'paused')),
    ...(await answers(dash, '400 routers, Reach', [['6', 'Replaying']], HELP, 'pairs answer')),
  ];
  await dash.press('1', BARE_MAP);
  rows.push(...(await labTabs(dash)));
  await sleep(1000);
  const before = dash.cpuSeconds;
  await sleep(REST_SECONDS * 1000);
  const resting = (dash.cpuSeconds - before) / REST_SECONDS;
  await dash.quit();
  return [
    row(workload, 'first picture, ms', opened.waited),
    ...rows,
    row('400 routers, paused', 'CPU, %', 100 * resting),
  ];
}

/** The grid in two OSPF areas, which its tenth row joins. It opens folded, and the first router's fold is opened. */
async function unfolding(): Promise<object[]> {
  const grid = generate('grid', '20x20');
  const links = (grid.links as string[][]).map((members) => ({
    members,
    ospf: { area: members.some((name) => Number(name.slice(1)) > 200) ? 1 : 0 },
  }));
  const dash = new Driven([scratchFile('areas.yaml', JSON.stringify({ ...grid, links }))]);
  await dash.shows('folded');
  const rows = await answers(dash, '400 routers, a fold opens', [['\r', 'laying out']], HELP, 'crowded');
  await dash.quit();
  return rows;
}

function page(): object[] {
  const cpuOf = (...options: string[]): number => timeHoplab(['run', gridFile(), ...options]).cpuSeconds;
  return [
    row('400 routers, run', 'CPU, s', cpuOf()),
    row('400 routers, run --html', 'CPU, s', cpuOf('--html', scratchFile('grid.html'))),
  ];
}

async function flooding(): Promise<object[]> {
  const step = `alice: iperf -u -b 100Mbps -l 100 -n ${100 * PACKETS_A_ROUND} bob`;
  const file = scratchFile(
    'flood.yaml',
    JSON.stringify({
      routers: { router: {} },
      hosts: { alice: {}, bob: { services: { iperf: {} } } },
      links: [
        ['alice', 'router'],
        ['router', 'bob'],
      ],
      script: Array<string>(ROUNDS).fill(step),
    }),
  );
  const dash = new Driven([file]);
  await dash.shows('paused');
  await dash.press('2', '╭ Packets');
  const rows: object[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await dash.press('s', 'running');
    await dash.shows('paused');
    if (dash.screen.includes('failure')) throw new Error(`\`${step}\` failed`);
    rows.push(row(`${round * PACKETS_A_ROUND} packets`, 'memory, MiB', dash.memoryMiB));
  }
  await dash.quit();
  return rows;
}

export async function bench(): Promise<object[]> {
  if (!existsSync('/proc/self/stat') || spawnSync('script', ['--version']).status !== 0) {
    console.error("\n*** NOT RUN: the dashboard's benchmark needs Linux and util-linux's script ***");
    return [];
  }
  return [...(await converging()), ...(await unfolding()), ...(await flooding()), ...page()];
}
