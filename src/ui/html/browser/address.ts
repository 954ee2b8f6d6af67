// A link can name a moment and a view: `page.html#t=12.5&tab=routes&node=r1&filter=dns`.
import { effect } from '@preact/signals';
import { SECOND } from '../../../sim/time.ts';
import { TABS, type View } from './cues.ts';
import type { Desk } from './desk.ts';
import { endOf } from './instants.ts';

/** Browsers refuse to change the address many times a second. In milliseconds. */
const SETTLING = 300;

function read(desk: Desk, address: string): void {
  const given = new URLSearchParams(new URL(address).hash.slice(1));
  const [seconds, turn] = ['t', 'turn'].map((name) => Number.parseFloat(given.get(name) ?? ''));
  const time = Math.max(0, Math.min(desk.replay.end.time, Math.round(seconds * SECOND)));
  const step = desk.replay.steps[Number(given.get('step')) - 1];
  if (step) desk.player.goTo(step);
  else if (!Number.isNaN(time)) desk.player.goTo(Number.isNaN(turn) ? endOf(time) : { time, turn });
  const wanted = {
    tab: TABS.find((tab) => tab.toLowerCase() === given.get('tab')),
    node: desk.nodes.find((node) => node === given.get('node')),
    filter: given.get('filter') ?? undefined,
    layer: given.get('layer') ?? undefined,
  };
  const changes = Object.entries(wanted).filter(
    ([key, value]) => value !== undefined && value !== desk.view.value[key as keyof View],
  );
  if (changes.length > 0) desk.show(Object.fromEntries(changes));
}

function hashOf({ player, view }: Desk): string {
  const { time, turn } = player.now.value;
  const { tab, node, filter, layer } = view.value;
  const moment = { t: String(time / SECOND), ...(turn !== endOf(time).turn && { turn: String(turn) }) };
  return `#${new URLSearchParams({ ...moment, tab: tab.toLowerCase(), ...(node && { node }), filter, layer }).toString()}`;
}

/** Opens the page where its address says, and keeps the address up to date. */
export function followAddress(desk: Desk): void {
  read(desk, location.href);
  // By the time of the event, the timer below may have put the old address back.
  addEventListener('hashchange', ({ newURL }) => read(desk, newURL));
  effect(() => {
    if (desk.player.playing.value) return undefined;
    const hash = hashOf(desk);
    const timer = setTimeout(() => history.replaceState(null, '', hash), SETTLING);
    return () => clearTimeout(timer);
  });
}
