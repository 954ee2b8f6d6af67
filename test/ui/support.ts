import { expect, onTestFinished } from 'vitest';
import { loadOptions } from '../../src/lab/lab.ts';
import { loadPlan, parsePlan } from '../../src/topology/load.ts';
import { Dashboard, type DashboardOptions } from '../../src/ui/dashboard.ts';
import { keyOf } from '../../src/ui/keys.ts';

export const SMALL = { width: 80, height: 24 };
export const LARGE = { width: 160, height: 48 };

const NAMED: Record<string, string> = { enter: '\r', escape: '\x1b', tab: '\t', space: ' ' };

interface Options extends Omit<DashboardOptions, 'load'> {
  readonly size?: typeof SMALL;
}

/** A dashboard without a terminal, on a file, a bundled topology or a document. */
export async function dash(topology: string | object, { size = SMALL, ...options }: Options = {}) {
  const load = () => {
    const loading = loadOptions({ features: options.features });
    const plan =
      typeof topology === 'string'
        ? loadPlan(topology, loading)
        : parsePlan(JSON.stringify(topology), 'topology.yaml', loading);
    return { plan, seed: plan.seed, script: plan.script };
  };
  const dashboard = new Dashboard({ load, ...options });
  onTestFinished(() => {
    dashboard.quit();
    return dashboard.closed;
  });
  /** Drawing may set off work, and the work changes the drawing. */
  const settle = async () => {
    await dashboard.player.idle();
    dashboard.draw(size);
    await dashboard.player.idle();
    return String(dashboard.draw(size));
  };
  /** Keys by their names, or characters one by one. Gives the screen once time stands still. */
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      const isName = key in NAMED || /^(up|down|left|right|page\w+)$/.test(key);
      for (const each of isName
        ? [keyOf(NAMED[key], { name: key })]
        : Array.from(key, (text) => keyOf(text))) {
        dashboard.press(each);
        await dashboard.player.idle();
      }
      await settle();
    }
    return settle();
  };
  const click = async (text: string) => {
    const rows = (await settle()).split('\n');
    const y = rows.findIndex((row) => row.includes(text));
    expect(y, `\`${text}\` is on the screen`).not.toBe(-1);
    dashboard.point({ action: 'click', x: rows[y].indexOf(text), y });
    return settle();
  };
  await settle();
  return {
    dashboard,
    player: dashboard.player,
    press,
    click,
    type: (line: string) => press(':', line, 'enter', 'escape'),
    screen: settle,
  };
}

/** Two hosts, two ways between them, and random delays and losses, so that any slip in a replay shows. */
export const NOISY = {
  routers: { r1: { ospf: true }, r2: { ospf: true }, r3: { ospf: true } },
  hosts: { alice: {}, bob: { services: { iperf: {} } } },
  links: [
    ['alice', 'r1'],
    { members: ['r1', 'r2'], jitter: '500us', loss: '2%', bandwidth: '10Mbps' },
    ['r1', 'r3'],
    { members: ['r3', 'r2'], jitter: '500us' },
    ['r2', 'bob'],
  ],
  script: ['wait converged', { alice: 'ping -c 5 bob' }],
};
