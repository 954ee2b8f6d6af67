import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { setRow, deleteRow } from '../../src/feature/config.ts';
import { FILES } from '../../src/feature/tables/files.ts';
import { Refused, LEFT_OUT, SKIPPED } from '../../src/feature/utility.ts';
import { Lab } from '../../src/lab/lab.ts';
import { complete } from '../../src/lab/language/complete.ts';
import { nameOf } from '../../src/lab/language/grammar.ts';
import { languageOf } from '../../src/lab/language/language.ts';
import { LabPrompt } from '../../src/lab/prompt.ts';
import { toYaml } from '../../src/topology/running.ts';
import { labOf, runOk, show } from '../support/lab.ts';

const PAIR = 'routers: [r1]\nhosts: [a]\nlinks: [[r1, a]]';

async function outputs(lab: Lab, ...steps: string[]) {
  return (await runOk(lab, steps)).map(({ result }) => (result as any)?.output);
}

async function errorOf(lab: Lab, step: string) {
  return (await lab.run(step))[0].error;
}

function booted(startup: string, options = {}) {
  const skips = [];
  const watch = (world) =>
    [SKIPPED, LEFT_OUT].forEach((type) =>
      world.sim.trace.on(world.scope, type, ({ data }) =>
        skips.push(`${data.origin.line} ${data.kind}: ${data.message}`),
      ),
    );
  const yaml = `hosts:\n  a:\n    startup: |\n${startup.replace(/^/gm, '      ')}`;
  return { lab: labOf(yaml, { ...options, watch }), skips };
}

describe('steps', () => {
  test('a line of shell has its text as written, and its output', async () => {
    const [result] = await labOf(PAIR).run(`a: echo "x  y" 'z'`);
    expect({ ...result }).toEqual({
      time: 0,
      node: 'a',
      command: `echo "x  y" 'z'`,
      ok: true,
      result: { output: 'x  y z\n' },
    });
  });

  test('variables and the folder last until a restart, and files outlast it', async () => {
    const lab = labOf(PAIR);
    const steps = [
      'a: X=1',
      'a: cd /tmp',
      'a: echo $X > f',
      'r1: echo $X $PWD',
      'node a restart',
      'a: echo $X $PWD; cat /tmp/f',
    ];
    expect((await outputs(lab, ...steps)).slice(3)).toEqual(['/\n', undefined, '/\n1\n']);
  });

  test.each([
    ['a: cat /none', 'cat: /none: No such file or directory'],
    ['a: false', 'exit status 1'],
    ['a: nft list ruleset', '`nft` is not emulated'],
    ['a: sh frobnicate', 'bash: frobnicate: command not found'],
    ['a: if true', 'syntax error'],
    ['a: sh sockets x', 'Usage: show sockets'],
    ['a: conf t', "a: vtysh -c 'configure terminal'"],
    ['grep x', 'runs on a node. Write `NODE: grep x`'],
  ])('%s fails', async (step, message) => {
    expect(await errorOf(labOf(PAIR), step)).toContain(message);
  });

  test("hoplab's commands are programs with a status", async () => {
    const steps = [
      'a: show route | grep -c static',
      'a: TO=r1',
      'a: ping -q -c1 $TO 2>&1 >/dev/null',
      'a: ping -c1 r1 > /dev/null && echo up',
      'a: sh ping -c1 10.9.9.9 > /dev/null || echo down',
    ];
    expect(await outputs(labOf(PAIR), ...steps)).toEqual(['1\n', '', '', 'up\n', 'down\n']);
  });

  test('`sh` is still short for `show`, and the files app keeps `cat`', async () => {
    const lab = Lab.load('file-service');
    const node = [...lab.world.nodes.keys()].find((name) =>
      complete(`${name}: wri`, lab.world)[0].includes('write'),
    );
    const results = await runOk(lab, [
      'wait converged',
      `${node}: write /f app`,
      `${node}: echo shell > /f`,
      `${node}: cat /f`,
      `${node}: sh cat /f`,
      `${node}: sh ip route`,
    ]);
    lab.close();
    expect(results.slice(3, 5).map((result) => result.text())).toEqual(['app', 'shell']);
    expect(results[5].result).toBeInstanceOf(Array);
  });

  test('a step in the background can be killed, and `after` keeps quotes', async () => {
    const results = await runOk(labOf(PAIR), ['a: sleep 100 &', 'after 2s a: echo "x  y"', 'a: kill %1']);
    expect(results.map(({ time }) => time)).toEqual([2, 2, 2]);
    expect(results[0].result).toEqual({ output: 'x  y\n' });
  });

  test('a crash ends a line', async () => {
    const results = await labOf(PAIR).runScript([
      'a: sleep 5; touch /late &',
      'node a restart',
      'wait 9s',
      'a: ls /late',
    ]);
    expect(results.filter(({ ok }) => !ok).map(({ error }) => error)).toEqual([
      'a crashed',
      expect.stringContaining('No such file'),
    ]);
  });
});

describe('limits', () => {
  test.each([
    ['while true; do :; done', 'still running after'],
    ['while true; do sleep 1; done', 'still running after'],
    ['i=0; while :; do ((i++)); done', 'Look for a loop that never ends'],
    ['f() { f; }; f', 'nested more than'],
    ['for i in {1..2000}; do sleep 9 & done', 'at most'],
    ['x=a; while :; do x=$x$x; done', 'at most 4194304 characters'],
    ['echo a > f; while :; do cat f >> f; done', 'at most 4194304 characters'],
    ['echo {1..99999999}', 'at most 100000 words'],
    ['x=x; echo $((x))', 'recursion'],
    [`echo ${'a'.repeat(60)} | grep -E '(a*)*b'`, 'exit status 1'],
  ])('%s', async (line, message) => {
    const [{ error, result }] = await labOf(PAIR).run(`a: ${line}`);
    expect(error ?? (result as any).output).toContain(message);
  });

  test('damaged scripts neither crash nor hang it', async () => {
    const lines = readFileSync('test/fixtures/shell-scripts.txt', 'utf8')
      .split('\n')
      .filter((line) => !/while|until|\(\(\w=/.test(line));
    const pieces = [
      ...Array.from('\'"`$(){}[]<>|&;\\*?!#=-~/%:,. \n0'),
      '$((',
      '${',
      '<<',
      '999999',
      'constructor',
      '__proto__',
    ];
    const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom('', ...pieces));
    const lab = labOf(PAIR);
    const property = fc.asyncProperty(
      fc.constantFrom(...lines),
      fc.array(edit, { maxLength: 4 }),
      async (line, edits) => {
        const damaged = edits.reduce(
          (text, [at, cut, piece]) =>
            text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + cut),
          line,
        );
        const [{ error = '', result }] = await lab.run(`a: (eval '${damaged.replaceAll("'", `'\\''`)}')`);
        expect(error + JSON.stringify(result)).not.toContain('a fault in hoplab');
      },
    );
    await fc.assert(property, { seed: 16, numRuns: Number(process.env.RUNS ?? 1000) });
  }, 600_000);
});

describe('startup', () => {
  test('the shared lines come first, at each boot, before any step', async () => {
    const lab = labOf({
      startup: 'echo shared >> /log',
      hosts: { a: { files: { log: 'file\n' }, startup: ['for i in 1 2; do', 'echo $i >> /log', 'done'] } },
    });
    expect(await outputs(lab, 'a: cat /log', 'node a restart', 'a: cat /log')).toEqual([
      'file\nshared\n1\n2\n',
      undefined,
      'file\nshared\n1\n2\n',
    ]);
  });

  test('nothing is left out in silence', async () => {
    const { lab, skips } = booted(
      [
        'set -e',
        'for i in 1 2; do',
        '  ovs-vsctl show 2> /dev/null',
        'done',
        'apt install x',
        'set +e',
        'nonsense',
        'cp a b',
        'service ssh start',
        'touch /end',
        'fi',
        'touch /never',
      ].join('\n'),
    );
    expect(await outputs(lab, 'a: ls /end; [ ! -e /never ]')).toEqual(['/end\n']);
    expect(skips).toEqual([
      '6 lacking: `ovs-vsctl` is not emulated',
      expect.stringMatching(/^8 harmless/),
      '10 refused: bash: nonsense: command not found',
      "11 refused: cp: cannot stat 'a': No such file or directory",
      expect.stringMatching(/^12 harmless/),
      expect.stringMatching(/^14 refused: bash: syntax error/),
    ]);
  });

  test('a script that a here-document wrote has the lines of that document', async () => {
    const { lab, skips } = booted('cat > /s <<E\ntrue\npython3 x.py\nE\nbash /s');
    await lab.run('wait 0s');
    expect(skips).toEqual(['6 lacking: `python3` is not emulated']);
  });

  test('a check that says no, and a program that is killed, were not left out', async () => {
    const { lab, skips } = booted(
      'iptables -C INPUT -j DROP || iptables -A INPUT -j DROP\ntcpdump -i lo &\nsleep 1\npkill tcpdump',
    );
    await lab.run('wait 2s');
    expect(skips).toEqual([]);
  });

  test('an array that grows an item at a time stays within the limit of work', async () => {
    const { lab } = booted('for i in $(seq 6000); do a+=($i); done; echo ${#a[@]} > /f');
    expect(await outputs(lab, 'wait converged', 'a: cat /f')).toEqual([undefined, '6000\n']);
  });

  test('CRLF is the same as LF', async () => {
    const lab = labOf({ hosts: { a: { startup: 'if true; then\r\n echo a \\\r\n b > /f\r\nfi\r\n' } } });
    expect(await outputs(lab, 'a: cat /f')).toEqual(['a b\n']);
  });

  test.each([
    ['sleep 20', 20],
    ['(sleep 30; touch /f) &', 30],
    ['sleep infinity', 0],
    ['tail -f /dev/null', 0],
    ['until [ -f /f ]; do :; done', 300],
    ['while :; do sleep 1; done', 300],
  ])('`wait converged` and %s', async (line, seconds) => {
    const [{ time }] = await runOk(booted(line).lab, ['wait converged']);
    expect(time).toBeCloseTo(seconds, 0);
  });

  test('a loop without a sleep sees what happens later', async () => {
    const { lab } = booted('until [ -f /go ]; do :; done; echo went > /f');
    expect((await outputs(lab, 'wait 40s', 'a: touch /go', 'wait 1s', 'a: cat /f'))[3]).toBe('went\n');
  });
});

test('services are started, stopped and asked in all three ways', async () => {
  const service = {
    names: ['toy'],
    summary: 'a toy',
    isActive: (node) => node.config.row(FILES, '/run/toy') !== undefined,
    start(call) {
      call.print('started\n');
      call.apply([setRow(FILES, '/run/toy', { text: '' }, call.origin)]);
    },
    stop: (call) => call.apply([deleteRow(FILES, '/run/toy')]),
  };
  const lab = labOf(PAIR, { features: [{ name: 'toy', services: [service] }] });
  const steps = [
    'systemctl start toy.service',
    'service toy start',
    '/etc/init.d/toy restart',
    'systemctl is-active toy',
    'pkill toy',
    'systemctl is-active toy || echo $?',
    'sudo systemctl enable --now toy',
  ];
  expect(await outputs(lab, ...steps.map((step) => `a: ${step}`))).toEqual([
    'started\n',
    '',
    'started\n',
    'active\n',
    '',
    'inactive\n3\n',
    'started\n',
  ]);
});

describe('saving', () => {
  async function reloaded(lab: Lab, ...steps: string[]) {
    await runOk(lab, steps);
    return labOf(toYaml(show(lab, 'show config')));
  }

  test('keeps the lines that changed something, and what they depend on', async () => {
    const lab = labOf(PAIR);
    const again = await reloaded(
      lab,
      'a: X=1',
      'a: ls',
      'a: cd /etc',
      'a: echo $X >> f',
      'a: sleep 5',
      'a: Y=2',
    );
    expect(show(lab, 'a: show config').startup).toBe('X=1\ncd /etc\necho $X >> f\n');
    expect(await outputs(again, 'a: cat /etc/f')).toEqual(['1\n']);
  });

  test.each(['cd /tmp; exit 0', 'sleep infinity', 'done'])(
    'after a startup that ends in `%s`',
    async (end) => {
      const again = await reloaded(booted(`echo a > /f\n${end}`).lab, 'a: echo b >> f');
      expect(await outputs(again, 'a: cat /f')).toEqual(['a\nb\n']);
    },
  );

  test('keeps files that were written before a restart', async () => {
    const again = await reloaded(booted('echo boot >> /f').lab, 'a: echo typed > /f', 'node a restart');
    expect(await outputs(again, 'a: cat /f')).toEqual(['typed\nboot\n']);
  });
});

describe('the prompt', () => {
  function promptOf() {
    const { world } = labOf(PAIR);
    return new LabPrompt(() => world);
  }

  test('enters a node, and leaves it', () => {
    const prompt = promptOf();
    expect([prompt.read('a'), prompt.label]).toEqual([{}, 'root@a:/# ']);
    const steps = [
      'ping r1',
      'ls',
      'wait 1s',
      'r1: ls',
      'for i in 1; do',
      'cat <<E',
      '# $i',
      'E',
      'done',
    ].map((line) => prompt.read(line).step);
    expect(steps.filter(Boolean)).toEqual([
      'a: ping r1',
      'a: ls',
      'wait 1s',
      'r1: ls',
      'a: for i in 1; do\ncat <<E\n# $i\nE\ndone',
    ]);
    expect([prompt.read('exit'), prompt.label, prompt.read('exit')]).toEqual([{}, undefined, { quit: true }]);
  });

  test("turns each line of vtysh's into a whole step", () => {
    const prompt = promptOf();
    for (const line of ['r1', 'conf t']) prompt.read(line);
    expect(prompt.label).toBe('r1(config)# ');
    expect(prompt.read('ip route 10.9.0.0/16 blackhole').step).toMatch(
      /^r1: vtysh -c 'conf.* -c 'ip route 10.9.0.0\/16 blackhole'$/,
    );
    expect(prompt.read('ip ?').text).toContain('route');
    for (const line of ['end', 'exit']) prompt.read(line);
    expect(prompt.label).toBe('root@r1:/# ');
  });

  test('completes programs and paths, and `help` knows them', async () => {
    const lab = labOf({ hosts: { a: { files: { '/etc/frr/frr.conf': '' } } } });
    const wordsAfter = (line) => complete(line, lab.world)[0];
    expect(['a: systemc', 'a: show route | gre', 'a: cat /e', 'a: systemctl rest'].map(wordsAfter)).toEqual([
      ['systemctl'],
      ['grep'],
      ['/etc/frr/frr.conf'],
      ['restart'],
    ]);
    expect((await lab.run('help grep'))[0].text()).toContain('match a pattern');
  });
});

test('/proc/sys is read, written and listed through `sysctl`', async () => {
  const values = new Map([
    ['net.ipv4.conf.all.rp_filter', '0'],
    ['net.ipv4.conf.eth0/10.rp_filter', '0'],
  ]);
  function run(call) {
    const [option, argument = ''] = call.args;
    const [key, value] = argument.split('=');
    const below = [...values.keys()].filter((each) => key === '-a' || `${each}.`.startsWith(`${key}.`));
    if (option === '-N') return call.print(below.map((each) => `${each}\n`).join(''));
    if (!values.has(key)) throw new Refused(`no ${key}`);
    if (option === '-w') values.set(key, value);
    call.print(`${values.get(key)}\n`);
  }
  const lab = labOf(PAIR, {
    features: [{ name: 'toy', utilities: [{ names: ['sysctl'], summary: '', run }] }],
  });
  const line = 'a: for f in /proc/sys/net/ipv4/conf/*/rp_filter; do echo 2 > $f; grep -H . $f; done';
  expect(await outputs(lab, line)).toEqual([
    '/proc/sys/net/ipv4/conf/all/rp_filter:2\n/proc/sys/net/ipv4/conf/eth0.10/rp_filter:2\n',
  ]);
  expect(await errorOf(lab, 'a: echo 1 > /proc/sys/none')).toBe('no none');
  expect(await errorOf(lab, 'a: cat /proc/sys/none')).toContain('No such file');
});

test('with a node selected, a command goes to the node if nodes have it, and else to the lab', () => {
  const { world } = labOf(PAIR);
  const prompt = new LabPrompt(
    () => world,
    () => 'r1',
  );
  const { commands } = languageOf(world.features);
  const onNodes = new Set(commands.filter(({ on }) => on === 'node').map(nameOf));
  for (const command of commands.filter((each) => !['', 'help'].includes(nameOf(each)))) {
    const line = command.example?.replace(/^\S+: /, '') ?? nameOf(command);
    if (command.on === 'node') expect(prompt.read(line).step).toBe(`r1: ${line}`);
    else if (!onNodes.has(nameOf(command))) expect(prompt.read(line).step).toBe(line);
  }
});
