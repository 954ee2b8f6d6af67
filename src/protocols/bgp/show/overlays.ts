import { StepError } from '../../../feature/command.ts';
import type { Mark, Marks, Overlay } from '../../../feature/feature.ts';
import { markWay } from '../../../feature/marks.ts';
import type { World } from '../../../feature/world.ts';
import { networkOf, type Prefix } from '../../../wire/address.ts';
import { formatAsPath } from '../../../wire/bgp/as-path.ts';
import { prefixNamed } from './commands.ts';
import { processOf } from '../config/read.ts';
import { BGP, speakersOf } from '../speaker.ts';
import { ownerNear } from './explain-session.ts';

function applies(world: World): boolean {
  return [...world.nodes.values()].some(({ config }) => processOf(config));
}

function asesOf(world: World): Map<string, string> {
  const ases = new Map<string, string>();
  for (const node of world.nodes.values()) {
    const asn = processOf(node.config)?.asn;
    if (asn !== undefined) ases.set(node.name, `AS ${asn}`);
  }
  return ases;
}

function markAses(world: World): Marks {
  const nodes = new Map<string, Mark>(
    [...asesOf(world)].map(([node, as]) => [node, { label: as, group: as }]),
  );
  const segments = new Map<string, Mark>();
  for (const { name, members } of world.plan.segments.values()) {
    const groups = new Set(members.flatMap(({ node }) => nodes.get(node.name)?.group ?? []));
    if (groups.size === 1) segments.set(name, { group: [...groups][0] });
  }
  return { nodes, segments };
}

const ON_PATH = 'path';

/** Every router's AS path to the prefix; and, by the routing tables, the way there from one node. */
function markPath(world: World, start: string, prefix: Prefix): Marks {
  const way = new Set([start]);
  const segments = new Map<string, Mark>();
  for (const name of way) {
    const table = world.node(name).kernel?.routes.active;
    const route = table?.get(prefix) ?? table?.lookup(networkOf(prefix));
    const best = world.node(name).daemon(BGP)?.destination(prefix)?.best;
    if (best && !best.from) continue;
    for (const { via, iface } of route?.nextHops ?? []) {
      const next = ownerNear(world, via, iface);
      if (iface.port) markWay(segments, iface.port.segment.name, [name, next?.name], { group: ON_PATH });
      if (next) way.add(next.name);
    }
  }
  const nodes = new Map<string, Mark>([...way].map((name) => [name, { group: ON_PATH }]));
  for (const speaker of speakersOf(world)) {
    const { kernel } = speaker;
    const best = speaker.destination(prefix)?.best;
    const label = best
      ? formatAsPath(best.attributes.asPath, best.attributes.confedPath) || (best.from ? 'this AS' : 'origin')
      : 'no path';
    nodes.set(kernel.name, { ...nodes.get(kernel.name), label, inactive: !best });
  }
  return { nodes, segments };
}

export const OVERLAYS: readonly Overlay[] = [
  { name: 'ASes', applies, marks: markAses, regions: asesOf },
  {
    name: 'BGP path',
    argument: 'prefix',
    applies,
    marks(world, node, argument) {
      const prefix = prefixNamed(speakersOf(world), argument);
      if (prefix === undefined) throw new StepError(`no BGP prefix holds ${argument}`);
      return markPath(world, node, prefix);
    },
  },
];
