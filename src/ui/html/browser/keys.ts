import { TABS } from './cues.ts';
import type { Desk } from './desk.ts';

interface Binding {
  readonly keys: readonly string[];
  /** How the keys are written in the list of them. */
  readonly shown: string;
  readonly help: string;
  /** `index` says which of the keys it was. */
  readonly run: (desk: Desk, index: number) => void;
}

export function toggleTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
}

function nextLayer(desk: Desk): void {
  const names = ['', ...desk.replay.layers.map(({ name }) => name)];
  desk.show({ layer: names[(names.indexOf(desk.view.value.layer) + 1) % names.length] });
}

function showTab(desk: Desk, index: number): void {
  desk.show({ tab: TABS[index] });
  if (desk.alone.value === 'map') desk.enlarge('map');
}

function editFilter(desk: Desk): void {
  showTab(desk, TABS.indexOf(desk.view.value.tab === 'Sequence' ? 'Sequence' : 'Packets'));
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>('.filter input')?.select());
}

// oxfmt-ignore
export const BINDINGS: readonly Binding[] = [
  { keys: [' '], shown: 'Space', help: 'Play or pause', run: ({ player }) => player.toggle() },
  { keys: ['ArrowRight', 'PageDown'], shown: '→ PgDn', help: 'Play up to the next caption', run: (desk) => desk.nextCaption() },
  { keys: ['ArrowLeft', 'PageUp'], shown: '← PgUp', help: 'Back to the caption before', run: (desk) => desk.previousCaption() },
  { keys: ['n', 'b'], shown: 'n b', help: 'The next packet, or the one before', run: (desk, index) => desk.stepPacket(index === 0 ? 1 : -1) },
  { keys: ['<', '>'], shown: '< >', help: 'Slower or faster', run: ({ player }, index) => player.changeSpeed(index === 0 ? -1 : 1) },
  { keys: ['Home', 'End'], shown: 'Home End', help: 'The start or the end', run: ({ player }, index) => player.slideTo(index * player.timeline.value.length) },
  { keys: TABS.map((_, index) => String(index + 1)), shown: '1 to 5', help: TABS.join(', '), run: showTab },
  { keys: ['/'], shown: '/', help: 'Filter the packets, on the map too', run: editFilter },
  { keys: ['o'], shown: 'o', help: "The map's next layer", run: nextLayer },
  { keys: ['a'], shown: 'a', help: 'Addresses on the map', run: (desk) => desk.show({ addresses: !desk.view.value.addresses }) },
  { keys: ['m', 'p'], shown: 'm p', help: 'Only the map, or only the panel', run: (desk, index) => desk.enlarge(index === 0 ? 'map' : 'panel') },
  { keys: ['t'], shown: 't', help: 'Light or dark', run: toggleTheme },
  { keys: ['?'], shown: '?', help: 'This list', run: ({ helping }) => void (helping.value = true) },
];

/** Whether the control that has the focus has its own use for the key. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog, select, input:not([type=range])')) return true;
  // A button that was clicked has the focus too, but whoever clicked it means Space to play.
  if (key === ' ') return target.matches('button:not(.clicked), summary:not(.clicked)');
  return key.startsWith('Arrow') && target.matches('input');
}

export function isForPage(event: KeyboardEvent): boolean {
  return !event.ctrlKey && !event.metaKey && !event.altKey && !isTaken(event);
}

export function listenToKeys(desk: Desk): void {
  addEventListener('pointerup', ({ target }) =>
    (target as Element).closest('button, summary')?.classList.add('clicked'),
  );
  addEventListener('focusout', ({ target }) => (target as Element).classList?.remove('clicked'));
  addEventListener('keydown', (event) => {
    const binding = BINDINGS.find(({ keys }) => keys.includes(event.key));
    if (!binding || !isForPage(event)) return;
    event.preventDefault();
    binding.run(desk, binding.keys.indexOf(event.key));
  });
}
