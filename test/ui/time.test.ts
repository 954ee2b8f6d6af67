import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { World } from '../../src/feature/world.ts';
import { Lab } from '../../src/lab/lab.ts';
import { SECOND } from '../../src/sim/time.ts';
import type { Player } from '../../src/ui/player.ts';
import { readCapture } from '../../src/wire/pcap/read.ts';
import { folderWith } from '../support/lab.ts';
import { dash, NOISY } from './support.ts';

function describeFrame(time: number, bytes: Uint8Array) {
  return `${time} ${Buffer.from(bytes).toString('hex')}`;
}

function framesOf({ recorder }: Player) {
  return recorder.packets.frames
    .filter(({ port }) => !!port)
    .map(({ time, bytes }) => describeFrame(time, bytes));
}

/** What `hoplab run` sends. */
async function framesOfRun(file: string, steps?: string[]) {
  const frames: string[] = [];
  const watch = ({ network, scope, sim }: World) =>
    network.sent.on(scope, ({ bytes }) => frames.push(describeFrame(sim.now, bytes)));
  const lab = Lab.load(file, { watch });
  await lab.runScript(steps);
  lab.close();
  return frames;
}

function fileOf(document: object) {
  return join(folderWith({ 'net.yaml': JSON.stringify(document, null, 1) }), 'net.yaml');
}

/** Steps are typed in the middle of an instant, of the script and of each other. */
async function meddle({ press, type }: Awaited<ReturnType<typeof dash>>) {
  await press('s', 'nnn', '/', 'r3', 'enter', 'x');
  await type('bob: ping -c 20 -i 0.1 alice &');
  await press('nnnnn', 'x', 'c');
  await type('show route');
  await type('alice: ping -c 2 bob');
}

describe('time', () => {
  it('is not changed by looking, nor by the matrix and its why', async () => {
    const file = fileOf(NOISY);
    const { press, player } = await dash(file);
    await press('s', 'nnn', '6');
    expect(await press('enter')).toContain('alice: why bob');
    await press('escape', '1', ...Array<string>(20).fill('tab'), 'oooo', '23457', 's');
    expect(framesOf(player)).toEqual(await framesOfRun(file));
  });

  it('rewinds to the same run, with the typed steps in it', async () => {
    const driver = await dash(NOISY);
    const { press, player } = driver;
    await meddle(driver);
    const [frames, end] = [framesOf(player), player.session.moment];
    expect(await press('r', '2', 'enter')).toContain('paused   2.000000s');
    expect(framesOf(player).length).toBeLessThan(frames.length);
    player.goTo(end);
    await player.idle();
    expect(framesOf(player)).toEqual(frames);
    expect(player.session.recording.typed).toHaveLength(6);
  });

  it('steps back over the packet that it stepped to', async () => {
    const { press, player } = await dash('hello');
    await press('nnnn');
    const { moment } = player.session;
    await press('n', 'b');
    expect(player.session.moment).toEqual(moment);
  });

  it('forgets the later steps when a fault is typed in the past, but not for a look', async () => {
    const { press, type, player } = await dash(NOISY, { at: 20 * SECOND });
    const typed = () => player.session.recording.typed.map(({ line }) => line);
    await press('x', 'r', '-5s', 'enter');
    await type('show arp');
    expect(typed()).toEqual(['r1: show arp', 'node r1 crash']);
    await type('link r1-r2 down');
    expect(typed()).toEqual(['r1: show arp', 'link r1-r2 down']);
  });

  it('runs until a filter matches, and gives up on one that never does', async () => {
    const { press } = await dash(NOISY);
    await press('u', 'r3 full', 'enter');
    expect((await press('3')).match(/-> Full/g)!.length).toBeGreaterThan(0);
    expect(await press('u', 'bgp', 'enter')).toContain('Nothing matched within a virtual hour');
  });

  it('converges without playing the script, and waits there again in a replay and in the saved file', async () => {
    const { press, player } = await dash({ ...NOISY, script: [{ alice: 'ping -c 2 bob' }, 'node r1 crash'] });
    await press('c');
    expect([...player.ended.keys()].map(({ line }) => line)).toEqual(['wait converged']);
    await press('ss');
    const [frames, end] = [framesOf(player), player.session.moment];
    await press('r', '0', 'enter');
    player.goTo(end);
    await player.idle();
    expect(framesOf(player)).toEqual(frames);
    const saved = fileOf(parse(player.session.toTopology('saved.yaml')) as object);
    expect((await framesOfRun(saved)).slice(0, frames.length)).toEqual(frames);
  });

  it('opens at a time and a node', async () => {
    const { screen } = await dash('hello', { at: 1.5 * SECOND, node: 'bob' });
    expect(await screen()).toMatch(/╭ bob [^]*paused {3}1\.500000s/);
    await expect(dash('hello', { node: 'bbo' })).rejects.toThrow('did you mean `bob`');
  });
});

describe('the console', () => {
  it('completes, remembers, and records no step that cannot be read', async () => {
    const { press, player } = await dash('hello');
    expect(await press(':', 'link west-', 'tab', 'd', 'tab')).toContain('west> link west-east down');
    expect(await press('enter', 'pnig bob', 'enter')).toContain('did you mean `ping`');
    expect(await press('escape', ':', 'up')).toContain('west> link west-east down');
    expect(player.session.recording.typed).toHaveLength(1);
  });
});

describe('files', () => {
  const replaceName = async (
    { dashboard, press }: Awaited<ReturnType<typeof dash>>,
    key: string,
    name: string,
  ) => {
    await press(key);
    dashboard.press({ id: 'C-u', name: 'u', ctrl: true });
    return press(name, 'enter');
  };

  it('a saved script sends the same bytes at the same times under run', async () => {
    const driver = await dash(NOISY);
    await meddle(driver);
    await driver.press('r', '+10s', 'enter');
    const file = join(folderWith(), 'saved.yaml');
    await replaceName(driver, 'w', file);
    expect(await framesOfRun(file)).toEqual(framesOf(driver.player));
  });

  it('a saved script does not trip over the files that typed steps wrote', async () => {
    const driver = await dash('kv-quorum', { at: 5 * SECOND });
    const folder = folderWith();
    await driver.type(`save "${folder}/config.yaml"`);
    await driver.type(`check read-your-writes --html "${folder}/the page.html"`);
    expect(readdirSync(folder)).toEqual(['config.yaml', 'the page.html']);
    const file = join(folder, 'saved.yaml');
    await replaceName(driver, 'w', file);
    const lab = Lab.load(file);
    expect(lab.world.plan.script.filter(({ startAt }) => startAt).map(({ line }) => line)).toEqual([
      'check read-your-writes',
      'wait 0s',
    ]);
    lab.close();
  });

  it('nothing is overwritten', async () => {
    const file = fileOf(NOISY);
    const before = readFileSync(file, 'utf8');
    expect(await replaceName(await dash(file), 'w', file)).toContain('the file exists');
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  it('the filtered packets are saved as pcapng', async () => {
    const driver = await dash('hello');
    const file = join(folderWith(), 'ping.pcapng');
    await driver.press('s', '2', '/', 'icmp west-east', 'enter');
    await replaceName(driver, 'W', file);
    expect([...readCapture(readFileSync(file))].map((frame) => frame.interface)).toEqual(
      Array(6).fill('west-east'),
    );
  });

  it('a reload keeps the time and the typed steps, and one with an error loses nothing', async () => {
    const file = fileOf(NOISY);
    const { dashboard, press, player, screen } = await dash(file, { at: 20 * SECOND });
    await press('x');
    const { session } = player;
    writeFileSync(file, 'routers: { r1: {} }\nlinks: [[r1, r9]]\n');
    dashboard.reload();
    expect(await screen()).toMatch(/net\.yaml:2:\d+:[^]*`r9`/);
    expect(await press('escape')).toContain('The file has errors');
    expect(player.session).toBe(session);

    writeFileSync(file, JSON.stringify({ ...NOISY, hosts: { ...NOISY.hosts, carol: {} } }));
    dashboard.reload();
    expect(await screen()).toMatch(/□ carol/);
    expect(await screen()).toMatch(/✕ r1[^]*20\.000001s/);
  });
});
