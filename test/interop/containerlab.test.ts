// Runs exported labs on real FRR, with a network namespace in place of each container.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'js-yaml';
import { describe, it } from 'vitest';
import { FEATURES } from '../../src/lab/features.ts';
import { toContainerlab } from '../../src/topology/export/containerlab.ts';
import { loadPlan } from '../../src/topology/load.ts';
import { available, shared } from '../support/interop.ts';

const CASES = shared('conformance', 'routing');
const DAEMONS = '/usr/lib/frr';
const QUICK = ['static-routes', 'ospf-totally-stubby', 'bgp-relations', 'bgp-filters'];

const run = async (program, ...args) => (await promisify(execFile)(program, args)).stdout;
const ip = (...args) => run('ip', ...args);

class RealLab {
  folder = mkdtempSync(join(tmpdir(), 'hoplab-'));
  namespaces = [];
  daemons = [];

  namespaceOf(node) {
    return `${this.folder.slice(-13)}-${node}`;
  }

  vtysh(node, ...args) {
    return run(
      'vtysh',
      '--vty_socket',
      join(this.folder, node),
      '--config_dir',
      join(this.folder, node),
      ...args,
    );
  }

  async deploy({ nodes, links }, expect) {
    chmodSync(this.folder, 0o755);
    for (const node of Object.keys(nodes)) {
      await ip('netns', 'add', this.namespaceOf(node));
      this.namespaces.push(this.namespaceOf(node));
      await ip('-n', this.namespaceOf(node), 'link', 'set', 'lo', 'up');
    }
    for (const { endpoints } of links) {
      const ends = endpoints
        .map((end) => end.split(':'))
        .map(([node, device]) => [this.namespaceOf(node), device]);
      const [near, far] = ends.map(([namespace, device]) => ['name', device, 'netns', namespace]);
      await ip('link', 'add', ...near, 'type', 'veth', 'peer', ...far);
      for (const [namespace, device] of ends) await ip('-n', namespace, 'link', 'set', 'dev', device, 'up');
    }
    for (const [node, { exec, env }] of Object.entries(nodes)) {
      for (const command of exec) await ip('netns', 'exec', this.namespaceOf(node), ...command.split(' '));
      if (env) await this.startFrr(node, env.FRR_CONFIG, expect);
    }
  }

  async startFrr(node, config, expect) {
    const folder = join(this.folder, node);
    mkdirSync(folder);
    chmodSync(folder, 0o777);
    writeFileSync(join(folder, 'frr.conf'), config);
    writeFileSync(join(folder, 'vtysh.conf'), '');
    const wanted = ['ospf', 'bgp'].filter((protocol) => config.includes(`router ${protocol}`));
    for (const name of ['zebra', 'staticd', ...wanted.map((protocol) => `${protocol}d`)]) {
      const files = ['-z', join(folder, 'zserv'), '-i', join(folder, `${name}.pid`), '--vty_socket', folder];
      const command = [join(DAEMONS, name), '-P', '0', '-f', '/dev/null', ...files];
      this.daemons.push(
        spawn('ip', ['netns', 'exec', this.namespaceOf(node), ...command], { stdio: 'ignore' }),
      );
      await expect.poll(() => readdirSync(folder), { timeout: 30_000 }).toContain(`${name}.vty`);
    }
    await this.vtysh(node, '-f', join(folder, 'frr.conf'));
  }

  async routes(node) {
    const table = JSON.parse(await this.vtysh(node, '-c', 'show ip route json'));
    const inUse = Object.values(table).flatMap((routes) => routes.filter(({ selected }) => selected));
    return inUse
      .filter(({ protocol, nexthops }) => protocol === 'static' || !nexthops[0].blackhole)
      .map((route) =>
        summarise(
          route,
          route.nexthops.filter((hop) => hop.active && !hop.recursive).map((hop) => hop.ip),
        ),
      )
      .sort(byText);
  }

  async destroy() {
    const running = this.daemons.filter((daemon) => daemon.exitCode === null && daemon.signalCode === null);
    await Promise.all(running.map((daemon) => (daemon.kill() ? once(daemon, 'exit') : Promise.resolve())));
    for (const namespace of this.namespaces) await ip('netns', 'delete', namespace);
    rmSync(this.folder, { recursive: true });
  }
}

const byText = (a, b) => a.localeCompare(b);

function summarise({ prefix, protocol }, hops) {
  return `${prefix} ${protocol} ${[...new Set(hops.filter(Boolean))].sort(byText).join(' ')}`;
}

/** Each router's table before the script breaks anything. */
function firstTables(name) {
  const records = JSON.parse(readFileSync(join(CASES, `${name}.expected.json`), 'utf8'));
  const tables = new Map();
  for (const { node, command, result } of records) {
    if (command !== 'show route') continue;
    if (tables.has(node)) break;
    tables.set(
      node,
      result
        .map((route) =>
          summarise(
            route,
            route.nextHops.map(({ via }) => via),
          ),
        )
        .sort(byText),
    );
  }
  return tables;
}

const ready = available('exported labs on FRR', {
  programs: ['vtysh', 'ip'],
  files: [CASES, DAEMONS],
  root: true,
});

describe.runIf(ready)('a lab exported to containerlab', () => {
  const all = ready ? readdirSync(CASES).filter((file) => file.endsWith('.yaml')) : [];
  const names = process.env.HOPLAB_SWEEP ? all.map((file) => file.replace('.yaml', '')) : QUICK;

  it.concurrent.for(names)(
    '%s converges to the reference tables',
    { timeout: 240_000 },
    async (name, { expect }) => {
      const { text } = toContainerlab(loadPlan(join(CASES, `${String(name)}.yaml`), { features: FEATURES }));
      const lab = new RealLab();
      try {
        await lab.deploy(load(text).topology, expect);
        for (const [node, routes] of firstTables(name)) {
          await expect.poll(() => lab.routes(node), { timeout: 80_000, interval: 2000 }).toEqual(routes);
        }
      } finally {
        await lab.destroy();
      }
    },
  );
});
