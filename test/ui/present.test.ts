import { describe, expect, it } from 'vitest';
import { loadOptions } from '../../src/lab/lab.ts';
import { bundledTopologies, describeBundled } from '../../src/topology/bundled.ts';
import { loadPlan } from '../../src/topology/load.ts';
import { keyOf } from '../../src/ui/keys.ts';
import { Picker } from '../../src/ui/picker.ts';
import { scenesOf } from '../../src/ui/story.ts';
import { dash, NOISY, SMALL } from './support.ts';

describe('the presenter', () => {
  it('plays one caption at a time, with its view and its results, and goes back', async () => {
    const { press, screen, player } = await dash('hello', { present: true });
    expect(await screen()).toContain('0/3  hello, in 3 scenes');
    const first = await press('right');
    expect(first).toMatch(/1\/3 {2}The first ping[^]*Messages[^]*ARP who has 10.0.1.1\?[^]*alice: show arp/);
    const { moment } = player.session;
    const second = await press('right');
    expect(second).toMatch(/2\/3 [^]*Map[^]*10\.0\.1\.0\/24/);
    expect(second).not.toContain('show arp');
    expect(await press('left')).toBe(first);
    expect(player.session.moment).toEqual(moment);
    expect(await press('right', 'right', 'right')).toContain('that was the last');
    expect(await press('P')).toContain('1 Map  2 Packets');
  });

  it('opens a long result at its start, and a list at the first row of the scene', async () => {
    const { press } = await dash('hello', { present: true });
    const third = await press('right', 'right', 'right');
    expect(third).toMatch(/Steps[^\n]*\n[^\n]*alice: why bob[^\n]*\n[^\n]*Cause: /);
    expect(third).toContain('id 5, seq 1');
    expect(third).not.toContain('id 4, seq 1');
  });

  it('leaves out of a scene what the one before did at the same instant', async () => {
    const script = [
      { say: 'One.', view: 'events' },
      'node a crash',
      { say: 'Two.', view: 'events' },
      'node b crash',
    ];
    const { press } = await dash({ hosts: ['a', 'b'], script }, { present: true });
    const shown = await press('right', 'right');
    expect(shown).toMatch(/b fault +crashed/);
    expect(shown).not.toMatch(/a fault +crashed/);
  });

  it('gives the steps the rows that a short list does not need', async () => {
    const script = [{ say: 'Long.', view: 'events' }, 'node b crash', 'a: seq 101 109'];
    const { press } = await dash({ hosts: ['a', 'b'], script }, { present: true });
    expect(await press('right')).toMatch(/b fault +crashed[^]*node b crash[^]*101[^]*109/);
  });

  it('scrolls the steps of a scene both ways', async () => {
    const script = [{ say: 'Long.', view: 'console' }, 'wait 1s', 'a: seq 101 160'];
    const { press } = await dash({ hosts: { a: {} }, script }, { present: true });
    expect(await press('right')).toMatch(/a: seq[^]*101[^]*lines 2-19 of 62/);
    expect(await press('G')).toMatch(/ 160 [^]*lines 45-62/);
    expect(await press('g')).toMatch(/wait 1s[^]*lines 1-18/);
  });

  it("draws a step's plot to fit its pane", async () => {
    const steps = ['record flows', 'alice: iperf -n 500kB bob', 'plot flows window'];
    const script = ['wait converged', { say: 'A plot.', view: 'console' }, ...steps];
    const { press } = await dash({ ...NOISY, script }, { present: true });
    const shown = await press('right');
    expect(shown).toMatch(/congestion window[^]*┤/);
    expect(shown).not.toContain('… │');
  });

  it('shows all of a table that is wider than the terminal', async () => {
    const script = [{ say: 'Wide.', view: 'console' }, 'a: show interfaces'];
    const links = [{ members: { a: '2001:db8:aaaa:bbbb::1/64', b: '2001:db8:aaaa:bbbb::2/64' } }];
    const { press } = await dash({ hosts: ['a', 'b'], links, script }, { present: true });
    const shown = await press('right');
    expect(shown).toMatch(/NAME +STATE[^]*NAME .*RECEIVED BYTES/);
    expect(shown).not.toContain('…');
  });

  it('pauses time that is playing at the end of a scene', async () => {
    const { press } = await dash('hello', { present: true });
    expect(await press('>>>', 'space')).toMatch(/1\/3 [^]*paused {3}2\.02/);
  });

  it('says so when there is no story', async () => {
    const { press } = await dash({ hosts: { a: {} }, script: ['wait 1s'] });
    expect(await press('P')).toContain('no `say` step');
  });

  it.each(bundledTopologies())('has a story for %s', (name) => {
    const scenes = scenesOf(loadPlan(name, loadOptions()).script);
    expect(scenes.length).toBeGreaterThan(1);
    expect(describeBundled(name).summary).toMatch(/^\S.*[.?]$/);
  });
});

it('the picker finds by words, with names first', async () => {
  const picker = new Picker([
    { kind: 'topology', name: 'campus', summary: 'With OSPF.' },
    { kind: 'topology', name: 'rip', summary: 'Counting.' },
    { kind: 'lab', name: 'ospf-basics', summary: 'Begin' },
  ]);
  for (const text of 'ospf') picker.press(keyOf(text));
  const screen = String(picker.draw(SMALL));
  expect(screen).toMatch(/ospf-basics Lab: Begin[^]*campus +With OSPF/);
  expect(screen).not.toContain('Counting');
  picker.press(keyOf(undefined, { name: 'down' }));
  picker.press(keyOf('\t', { name: 'tab' }));
  expect(await picker.closed).toMatchObject({ name: 'campus', present: true });
});
