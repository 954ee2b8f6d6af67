// The built dashboard in a real terminal: a tmux server on a socket of the test's own.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { widthOf } from '../../src/text/width.ts';
import { bundledTopologies } from '../../src/topology/bundled.ts';
import { available } from '../support/interop.ts';
import { folderWith, hoplab } from '../support/lab.ts';

const ESCAPE = '\x1b';

interface Setup {
  readonly files?: Record<string, string>;
  readonly env?: string;
  /** What shows that it has started. */
  readonly first?: string;
  readonly size?: readonly [number, number];
}

async function open(args: string, { files, env = '', size = [80, 24], first = 'paused' }: Setup = {}) {
  const folder = folderWith(files);
  const tmux = (...words: string[]) =>
    execFileSync('tmux', ['-u', '-S', join(folder, 'socket'), '-f', '/dev/null', ...words], {
      cwd: folder,
      encoding: 'utf8',
    });
  const dash = `sh -c 'echo $$ > pid; exec "$@"' sh "${process.execPath}" "${packagePath('bin/hoplab.js')}" dash ${args}`;
  const restored = '[ "$(stty -g)" = "$before" ] && echo restored';
  writeFileSync(
    join(folder, 'run.sh'),
    `before=$(stty -g)\n${env} ${dash}\necho "exit $?"\n${restored}\nread line\n`,
  );
  tmux('new-session', '-d', '-x', `${size[0]}`, '-y', `${size[1]}`, 'sh run.sh');
  onTestFinished(() => void tmux('kill-server'));
  const screen = (...flags: string[]) => tmux('capture-pane', '-p', ...flags);
  const shows = (text: string | RegExp) =>
    expect.poll(screen, { timeout: 60_000, interval: 100 }).toMatch(text);
  const hasEnded = async (status: number) => {
    await shows(new RegExp(`exit ${status}\\nrestored`));
    const modes = tmux(
      'display-message',
      '-p',
      '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{mouse_sgr_flag}',
    );
    expect(modes.trim()).toBe('0 1 0 0');
  };
  await shows(first);
  const pid = Number(readFileSync(join(folder, 'pid'), 'utf8'));
  return {
    folder,
    pid,
    tmux,
    screen,
    shows,
    hasEnded,
    keys: (...keys: string[]) => tmux('send-keys', ...keys),
  };
}

it('says to use run when there is no terminal', () => {
  const { status, stderr } = hoplab(['dash', 'hello']);
  expect([status, stderr]).toEqual([
    2,
    'the dashboard needs a terminal. Without one, use `hoplab run hello`.\n',
  ]);
});

describe.runIf(available('the dashboard in tmux', { programs: ['tmux'] }))('in tmux', () => {
  it('presents what is picked from the list, and opens a lab', async () => {
    const story = await open('', { first: 'Which network?' });
    story.keys('vrrp', 'Tab');
    await story.shows('vrrp, in 3 scenes');
    story.keys('Right');
    await story.shows('master of 1');
    story.keys('q');
    await story.hasEnded(0);
    const lab = await open('', { first: 'Which network?' });
    lab.keys('ospf-basics', 'Enter');
    await lab.shows(/1 Map[^]*paused/);
  });

  it('plays, takes a command, saves a script that runs, and quits without a trace', async () => {
    const { keys, shows, screen, hasEnded, folder } = await open('hello -c "wait 1s"');
    keys('Space');
    await shows('• wait 1s');
    keys('Space', ':', 'alice: ping -c 2 b', 'Tab', 'Enter');
    await shows('2 sent, 2 received');
    keys('Escape');
    await shows('q quit');
    keys('w', 'Enter');
    await shows('saved');
    keys('q');
    await hasEnded(0);
    expect(screen().trim()).toBe('exit 0\nrestored');
    expect(hoplab(['run', 'hello-session.yaml'], { cwd: folder }).stdout).toContain('2 sent, 2 received');
  });

  it('runs a real process only with --allow-native', async () => {
    const system = {
      members: ['n0'],
      program: packagePath('topologies/programs/maelstrom/echo.js'),
      native: true,
    };
    const script = ['workload maelstrom echo --time-limit 1', 'check maelstrom'];
    const files = { 'a.yaml': JSON.stringify({ hosts: ['n0'], systems: { maelstrom: system }, script }) };
    for (const [option, outcome] of [
      ['', '--allow-native'],
      ['--allow-native', 'valid: echo on 1 node'],
    ]) {
      const { keys, shows, hasEnded } = await open(`a.yaml ${option}`, { files, size: [200, 60] });
      keys('Space');
      await shows(outcome);
      keys('q');
      await hasEnded(0);
    }
  });

  it('opens at a moment, and follows the arrows, the mouse and the size', async () => {
    const { keys, tmux, shows, screen } = await open('hello --at 1.5s --node bob --seed 7');
    await shows(/╭ bob [^]*1\.500000s/);
    keys('Left');
    await shows('╭ work ');
    const rows = screen().split('\n');
    const y = rows.findIndex((row) => row.includes('alice'));
    const at = `0;${rows[y].indexOf('alice') + 1};${y + 1}`;
    keys('-l', `${ESCAPE}[<${at}M${ESCAPE}[<${at}m`);
    await shows('╭ alice ');
    const tab = '0;12;1';
    keys('-l', `${ESCAPE}[<${tab}M${ESCAPE}[<${tab}m`);
    await shows('╭ Packets ');
    keys('1');
    tmux('resize-window', '-x', '160', '-y', '48');
    await shows(/seed 7[^]*╭ Events/);
  });

  it('reloads a saved file, and shows an error in one', async () => {
    const { shows, folder } = await open('net.yaml', { files: { 'net.yaml': 'hosts: { one: }\n' } });
    writeFileSync(join(folder, 'net.yaml'), 'hosts: { one: }\nlinks: [[one, two]]\n');
    await shows(/net\.yaml:2:\d+: no node `two`/);
    writeFileSync(join(folder, 'net.yaml'), 'hosts: { one: , two: }\nlinks: [[one, two]]\n');
    await shows('□ two');
  });

  it('keeps wide names in line, and tags and escapes as text', async () => {
    const topology = {
      hosts: { 東京: {}, 大阪: {} },
      links: [['東京', '大阪']],
      script: [`say {bold} ${ESCAPE}[31mred`],
    };
    const { keys, shows, screen } = await open('net.yaml', {
      files: { 'net.yaml': JSON.stringify(topology) },
    });
    keys('s', ':', 'ping -c 1 大阪', 'Enter');
    await shows(/# \{bold\} \\u001b\[31mred[^]*東京: ping -c 1 大阪/);
    expect(new Set(screen().split('\n').slice(1, 22).map(widthOf))).toEqual(new Set([80]));
  });

  it('has colour, unless NO_COLOR is set', async () => {
    expect((await open('hello', { env: 'NO_COLOR=' })).screen('-e')).toContain('38;5;');
    expect((await open('hello', { env: 'NO_COLOR=1' })).screen('-e')).not.toContain('38;5;');
  });

  it.each([
    ['SIGTERM', 143],
    ['SIGQUIT', 131],
    ['SIGINT', 130],
    ['SIGHUP', 129],
  ])('restores the terminal after %s, and exits with %i', async (signal, status) => {
    const { pid, hasEnded } = await open('hello');
    process.kill(pid, signal);
    await hasEnded(status);
  });

  it('restores the terminal after an error, and then tells of it', async () => {
    const files = { 'fault.cjs': "process.on('SIGUSR2', () => { throw new Error('a planted fault'); });" };
    const { pid, hasEnded, shows } = await open('hello', {
      files,
      env: 'NODE_OPTIONS=--require=./fault.cjs',
    });
    process.kill(pid, 'SIGUSR2');
    await hasEnded(1);
    await shows('a planted fault');
  });

  it.each(bundledTopologies())('shows %s in every view and overlay', async (name) => {
    const { keys, shows, hasEnded } = await open(`${name} --at 60s`, { size: [160, 48] });
    await shows(/paused +60\.000000s/);
    keys('oooooo', ...Array<string>(24).fill('Tab'));
    for (const [index, title] of ['Packets', 'Events', 'Messages', 'Plots', 'Reach', 'Console'].entries()) {
      keys(`${index + 2}`);
      await shows(new RegExp(`\\n╭ ${title} `));
    }
    keys('q');
    await hasEnded(0);
  });
});
