import { StepError } from '../feature/command.ts';
import { parseDuration, parseNumber } from '../feature/units.ts';
import { type Nanos, SECOND } from '../sim/time.ts';
import type { Binding } from './keys.ts';
import { eventFilter, filterWords, packetFilter } from './record/filters.ts';
import { isCaption } from './story.ts';
import type { Desk } from './view.ts';
import { completeFrom } from './widgets/prompt.ts';

/** `12.5s`, `-300ms` or `+1m`; a bare number is in seconds. */
function readTime(text: string, now: Nanos): Nanos {
  const [, sign, amount] = /^([-+]?)\s*(.*)$/.exec(text)!;
  const length = parseDuration(parseNumber(amount) === undefined ? amount : `${amount}s`);
  if (length === undefined)
    throw new StepError(`\`${text}\` is not a time. Write one such as 12.5s, -300ms or +1m.`);
  return sign === '' ? length : Math.max(0, sign === '-' ? now - length : now + length);
}

function askForTime(desk: Desk): void {
  const { player } = desk;
  desk.ask({
    label: 'go to the time',
    hint: '12.5s, or from now: -300ms, +1m',
    answer(line) {
      if (line !== '') player.goTo({ time: readTime(line, player.world.sim.now) });
    },
  });
}

function askForFilter(desk: Desk): void {
  const { player } = desk;
  desk.ask({
    label: 'run until a packet or an event matches',
    hint: 'dropped, or: ospf r1',
    complete: completeFrom(() => filterWords(player.world)),
    answer(line) {
      if (line === '') return;
      const { plan } = player.world;
      const [packet, event] = [packetFilter(line, plan).matches, eventFilter(line, plan).matches];
      player.runTo({ label: `until \`${line}\` matches`, packet, event });
    },
  });
}

function stepScript(desk: Desk): void {
  const { player } = desk;
  const { script } = player.session.recording;
  const unended = script.filter((step) => !player.ended.has(step));
  // A caption is played with the step that follows it, if one does.
  const left = new Set(unended.every(isCaption) ? unended : unended.filter((step) => !isCaption(step)));
  if (left.size === 0) return desk.say('The script has ended. Press r to rewind.');
  player.runTo({ label: "to the end of the script's step", step: (step) => left.has(step) });
}

/** The script begins no further step meanwhile. */
function converge({ player }: Desk): void {
  const waiting = player.session.converge();
  if (waiting) player.runTo({ label: 'until converged', step: (step) => step === waiting, once: true });
  else player.type('wait converged', true);
}

function backOnePacket({ player }: Desk): void {
  const { events } = player.world.sim;
  const earlier = player.recorder.packets.frames.filter((frame) => frame.events < events).at(-1);
  player.goTo(earlier ?? { time: 0, events: 0 });
}

/** A view may bind one of these keys itself, to step by its own filter. */
export function timeKeys(desk: Desk): Binding[] {
  const { player } = desk;
  return [
    {
      keys: ['space'],
      brief: player.moving ? 'pause' : 'play',
      help: 'play or pause',
      run: () => player.toggle(),
    },
    {
      keys: ['n'],
      brief: 'next',
      help: 'step to the next packet',
      run: () => player.runTo({ label: 'to the next packet', packet: () => true }),
    },
    {
      keys: ['e'],
      help: 'step to the next event',
      run: () => player.runTo({ label: 'to the next event', event: ({ type }) => type.level !== 'detail' }),
    },
    { keys: ['s'], brief: 'script', help: "play the script's next step", run: () => stepScript(desk) },
    { keys: ['r'], brief: 'rewind', help: 'rewind, or go to any time', run: () => askForTime(desk) },
    { keys: ['b'], help: 'back one packet', run: () => backOnePacket(desk) },
    {
      keys: ['B'],
      help: 'back one second',
      run: () => player.goTo({ time: Math.max(0, player.world.sim.now - SECOND) }),
    },
    {
      keys: ['<', '>', ',', '.'],
      label: '< >',
      brief: 'speed',
      help: 'slower, faster',
      run: (nth) => player.changeSpeed(nth % 2 === 0 ? -1 : 1),
    },
    {
      keys: ['c'],
      brief: 'converge',
      help: 'run until converged',
      run: () => converge(desk),
    },
    { keys: ['u'], brief: 'until', help: 'run until a filter matches', run: () => askForFilter(desk) },
  ];
}
