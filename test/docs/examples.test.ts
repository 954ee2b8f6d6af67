// Runs the YAML and TypeScript blocks of the manual. Those of the tutorial run in transcripts.test.ts.
import { join, posix } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { assignmentOf } from '../../src/grade/assignment.ts';
import { gradeFiles } from '../../src/grade/grade.ts';
import { selfTest } from '../../src/grade/self-test.ts';
import { readLab } from '../../src/grade/source.ts';
import { type Host, toText } from '../../src/host/index.ts';
import { packagePath } from '../../src/text/package.ts';
import { dissectWith } from '../../src/wire/dissect/dissect.ts';
import { folderWith, labOf, runOk } from '../support/lab.ts';
import { dash } from '../ui/support.ts';
import { udpFrame } from '../wire/captured.ts';
import { type Block, filesOf, PAGES, readPage } from './pages.ts';

const pages = PAGES.filter(({ path }) => path !== 'docs/learning/tutorial.md');

function pair(services: object = {}) {
  return { hosts: { alice: {}, bob: { services } }, links: [['alice', 'bob']] };
}

/** Imports a block as if it stood where its first line says. */
function load({ file, text }: Block) {
  const placed = text.replace(/from '(hoplab|\.[^']+)'/g, (_, name: string) => {
    const path = name === 'hoplab' ? 'src/lab/index.ts' : posix.join(posix.dirname(file!), name);
    return `from ${JSON.stringify(packagePath(path))}`;
  });
  return import(join(folderWith({ 'example.ts': placed }), 'example.ts'));
}

/** For each TypeScript block that no topology on its page deploys. */
const TRIALS: Record<string, (block: Block) => Promise<void>> = {
  async 'loss.ts'(block) {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    await load(block);
    // The page's transcript has the same count.
    expect(log).toHaveBeenCalledWith('72 of 100 came back');
  },

  async 'herald.ts'(block) {
    const routers = {
      a: { herald: true, loopback: '10.255.0.1' },
      b: { herald: true, loopback: '10.255.0.2', ospf: { redistribute: ['herald'] } },
      c: { ospf: true },
    };
    const links = [
      ['a', 'b'],
      ['b', 'c'],
    ];
    const lab = labOf({ routers, links }, { features: [(await load(block)).herald] });
    await runOk(lab, ['wait 60s']);
    expect(await lab.result('b: show route herald')).toMatchObject([{ prefix: '10.255.0.1/32' }]);
    expect(await lab.result('c: show route a')).toMatchObject([{ protocol: 'ospf' }]);
    await runOk(lab, ['b: set herald false']);
    expect(await lab.result('b: show route herald')).toEqual([]);
  },

  async 'mirror.ts'(block) {
    const lab = labOf(pair({ mirror: {} }), { features: [(await load(block)).mirror] });
    const heard: string[] = [];
    lab.spawn('alice', (host: Host) => {
      host.udp.open({ receive: ({ data }) => heard.push(toText(data)) }).send('bob', 7, 'hello');
    });
    await runOk(lab, ['wait 1s', { line: 'bob: show mirror', expect: { echoed: 1 } }]);
    expect(heard).toEqual(['hello']);
  },

  async 'hub.ts'(block) {
    const links = [
      { members: { alice: '10.0.0.1/24', hub: 'none' } },
      { members: { bob: '10.0.0.2/24', hub: 'none' } },
    ];
    const lab = labOf({ hosts: ['alice', 'bob', 'hub'], links });
    lab.spawn('hub', (await load(block)).default);
    await runOk(lab, [{ line: 'alice: ping -c 1 bob', expect: { received: 1 } }]);
  },

  async 'beacon.ts'(block) {
    const dissect = dissectWith([(await load(block)).beacon]);
    expect(dissect(udpFrame(4000, Uint8Array.of(7))).at(-1)).toMatchObject({
      protocol: 'Beacon',
      summary: 'round 7',
    });
  },

  async 'echo.ts'(block) {
    const { serveEcho } = await load(block);
    const echo = { configure: () => ({}), start: (context: unknown) => serveEcho(context) ?? {} };
    const lab = labOf(pair(), { features: [{ name: 'echo', protocols: [echo] }] });
    let heard;
    lab.spawn('alice', async (host: Host) => {
      const connection = await host.tcp.connect('bob', 7);
      connection.write('hello\n');
      heard = await connection.readLine();
    });
    await runOk(lab, ['wait 1s']);
    expect(heard).toBe('hello');
  },

  async 'src/apps/tally/program.ts'(block) {
    const { default: tally } = await load(block);
    const lab = labOf(pair());
    const members = ['alice', 'bob'];
    const processes = members.map((name) => lab.spawn(name, tally, { members }));
    const added = processes.map((process, index) => process.call('add', index + 1));
    await runOk(lab, ['wait 1s']);
    await Promise.all(added);
    expect(processes.map((process) => process.inspect('total'))).toEqual([3, 3]);
  },
};

/** The TypeScript blocks that no topology of their page deploys. */
function undeployed(blocks: readonly Block[]): Block[] {
  const topologies = blocks.filter(({ language }) => language === 'yaml');
  return blocks.filter(
    ({ language, file }) => language === 'ts' && !topologies.some(({ text }) => text.includes(`: ${file}`)),
  );
}

const runnable = pages.filter(
  ({ blocks }) =>
    undeployed(blocks).length > 0 ||
    blocks.some(({ language, file }) => language === 'steps' || (language === 'yaml' && !file)),
);

describe.each(runnable)('$path', ({ blocks }) => {
  const topologies = blocks.filter(({ language, file }) => language === 'yaml' && !file);
  const steps = blocks
    .filter(({ language }) => language === 'steps')
    .flatMap(({ text }) => text.trim().split('\n'));

  for (const [index, { text }] of topologies.entries()) {
    test(`topology ${index + 1} has no warning, and its script holds`, async () => {
      const lab = labOf(text, { file: join(folderWith(filesOf(blocks)), 'example.yaml') });
      expect(lab.world.plan.warnings).toEqual([]);
      expect(await runOk(lab)).not.toEqual([]);
    });
  }

  if (steps.length > 0) {
    test('its steps run on its first topology', async () => {
      await runOk(labOf(blocks.find(({ language }) => language === 'yaml')!.text), steps);
    });
  }

  for (const block of undeployed(blocks)) {
    test(`${block.file} does what the page says`, () => TRIALS[block.file!](block));
  }
});

test('each block is of a kind that some test takes', () => {
  const kinds = ['yaml', 'zone', 'ts', 'js', 'steps', 'console', 'prompt', 'json', 'edn', 'sh', 'screen'];
  const strays = PAGES.filter(({ blocks }) => blocks.some(({ language }) => !kinds.includes(language)));
  expect(strays.map(({ path }) => path)).toEqual([]);
});

test('the screen in the manual is the second scene of the story on its page', async () => {
  const screens = PAGES.flatMap(({ blocks }) => blocks.filter(({ language }) => language === 'screen'));
  expect(screens).toHaveLength(1);
  const folder = folderWith(filesOf(readPage('docs/learning/dashboard.md').blocks));
  const { press } = await dash(join(folder, 'story.yaml'), { present: true });
  const shown = await press('right', 'right');
  for (const line of screens[0].text.trimEnd().split('\n')) expect(shown).toContain(line);
});

test('a YAML block with a name is used by a transcript, or is part of the lab below', () => {
  const unused = PAGES.filter(({ blocks }) =>
    blocks.some(
      ({ language, file }) =>
        language === 'yaml' &&
        file &&
        !blocks.some(({ text }) => text.startsWith('$ hoplab') && text.includes(file)),
    ),
  );
  expect(unused.map(({ path }) => path)).toEqual(['docs/teaching/writing-labs.md']);
});

/** A triangle, in which the routes that are more specific take the short way while its link is up. */
function triangle(r1: string, r2: string, r3: string): string {
  return `
routers:
  r1: { routes: { ${r1} } }
  r2: { routes: { ${r2} } }
  r3: { routes: { ${r3} } }
hosts: [alice, bob]
lans: { home: [r1, alice], work: [r2, bob] }
links: [[r1, r2], [r1, r3], [r2, r3]]
`;
}

test('the blocks of docs/teaching/writing-labs.md make a lab that passes its self-test', async () => {
  const [main, varying, directed, wire, question, wrong, variants, key, ...others] = readPage(
    'docs/teaching/writing-labs.md',
  ).blocks.filter(({ file }) => file && !file.startsWith('first/'));
  const folder = folderWith({
    'README.md': 'Add routes.',
    'lab.yaml': variants.text + main.text + question.text.replace(/^(?=.)/gm, '      '),
    'starter/network.yaml': triangle('', '', ''),
    'solution/network.yaml': triangle(
      '10.0.2.0/24: r2, 10.0.0.0/16: r3',
      'default: r3, 10.0.1.0/24: r1',
      '10.0.1.0/24: r1, 10.0.2.0/24: r2',
    ),
    'solution/answers.yaml': 'cost: 0',
    [wrong.file!]: wrong.text,
    [key.file!]: key.text,
  });
  const lab = readLab(folder);
  const proofs = [];
  for await (const { subject, ok, message } of selfTest(lab, 1))
    proofs.push(ok ? subject : `${subject}: ${message}`);
  expect(proofs).toEqual(['solution', 'starter', 'wrong/one-way']);
  expect(assignmentOf(lab).checks.map(({ id }) => id)).toEqual(['reach', 'any-link', 'cost']);
  expect(others).toEqual([]);

  const store = folderWith({
    'lab.yaml': `title: Store\n${varying.text}`,
    'starter/network.yaml': `hosts: [s1, s2, s3, alice, bob]
lans: { lan: [s1, s2, s3, alice, bob] }
systems: { multi-paxos: { members: [s1, s2, s3] } }`,
  });
  expect((await gradeFiles(assignmentOf(readLab(store)), () => new Map())).checks[0].status).toBe('passed');

  const cluster = `
hosts: [s1, s2, s3, alice, bob]
lans: { lan: [s1, s2, s3, alice, bob] }
systems: { multi-paxos: { members: [s1, s2, s3] } }
script:
${directed.text}
${wire.text}`;
  expect(await runOk(labOf(cluster))).toHaveLength(7);
});
