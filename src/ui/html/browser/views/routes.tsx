import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { counted } from '../../../../text/words.ts';
import { formatTime } from '../../../widgets/theme.ts';
import { type Instant, partKey } from '../../data.ts';
import type { Desk } from '../desk.ts';
import { countBy } from '../instants.ts';
import { troublesAfter } from '../map/looks.ts';
import type { Props } from '../parts.tsx';

interface Change extends Instant {
  readonly prefix: number;
  readonly route: number;
}

/** The selected node, or else the first router whose routes the page has. */
function nodeOf({ view, nodes, replay }: Desk): string {
  const kept = new Set(replay.routing.changes.map(([node]) => node));
  const first = replay.figure.shapes.find(({ kind, name }) => kind === 'router' && kept.has(name));
  return view.value.node || (first?.name ?? nodes[0] ?? '');
}

function Table({ desk, changes }: Props & { changes: readonly Change[] }): JSX.Element {
  const { prefixes, routes } = desk.replay.routing;
  const rows = [...new Map(changes.map((change) => [change.prefix, change])).values()]
    .filter(({ route }) => route >= 0)
    .sort((a, b) => a.prefix - b.prefix);
  const latest = changes.at(-1)?.time ?? 0;
  if (rows.length === 0) return <p class="empty">It has no routes now.</p>;
  return (
    <table class="routes">
      <caption class="faint">
        {counted(rows.length, 'route')}
        {latest > 0 && `. The last change was at ${formatTime(latest)}.`}
      </caption>
      <thead>
        <tr>
          {['Prefix', 'Protocol', 'Metric', 'Next hops'].map((name) => (
            <th>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ prefix, route, time }) => {
          const { protocol, kind, metric, nextHops } = routes[route];
          return (
            <tr class={time === latest && time > 0 ? 'current' : undefined}>
              <td>{prefixes[prefix]}</td>
              <td>
                {protocol} <span class="faint">{kind}</span>
              </td>
              <td>{metric}</td>
              <td>{nextHops.replaceAll(', ', '\n')}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

/** What `show route` would give at this moment. */
export function Routes({ desk }: Props): JSX.Element {
  const { player, replay } = desk;
  const node = nodeOf(desk);
  const all = useComputed(() =>
    new Map(replay.routing.changes)
      .get(nodeOf(desk))
      ?.flatMap(({ time, turn, prefixes, routes }) =>
        prefixes.map((prefix, index) => ({ time, turn, prefix, route: routes[index] })),
      ),
  );
  const done = useComputed(() => countBy(all.value ?? [], player.now.value)).value;
  const mishapsDone = useComputed(() => countBy(replay.mishaps, player.now.value)).value;
  const crashed = troublesAfter(replay.mishaps.slice(0, mishapsDone)).get(partKey({ node })) === 'crashed';
  const [before, after] = [all.value?.[done - 1], all.value?.[done]];
  const lastAt = (time: number): Instant => all.value!.findLast((change) => change.time === time)!;
  const earlier =
    before && all.value!.findLast(({ time }) => time < Math.min(before.time + 1, player.now.peek().time));
  return (
    <>
      <div class="bar">
        <select
          aria-label="Node"
          value={node}
          onChange={({ currentTarget }) => desk.show({ node: currentTarget.value })}
        >
          {desk.nodes.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
        <button disabled={!earlier} onClick={() => player.goTo(earlier!)}>
          Earlier change
        </button>
        <button disabled={!after} onClick={() => player.goTo(lastAt(after!.time))}>
          Next change
        </button>
      </div>
      <div class="scroller" tabIndex={0}>
        {crashed ? (
          <p class="empty">{node} has crashed.</p>
        ) : all.value ? (
          <Table desk={desk} changes={all.value.slice(0, done)} />
        ) : (
          <p class="empty">The routes of {node} are left out of this page.</p>
        )}
      </div>
    </>
  );
}
