import type { Mark, Overlay } from '../../../feature/feature.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { World } from '../../../feature/world.ts';
import { counted } from '../../../text/words.ts';
import { postingsOn, rolesOf } from './commands/status.ts';
import { SEARCH } from './system.ts';

const applies = ({ plan }: World): boolean => SEARCH.of(plan) !== undefined;

function describeRole(role: string, state: string, pages: number): string {
  if (state !== 'up' && state !== 'idle') return `${role}: ${state}`;
  return pages > 0 ? `${role}: ${counted(pages, 'page')}` : role;
}

export const overlays: Overlay[] = [
  {
    name: 'search roles',
    applies,
    marks(world) {
      const nodes = new Map<string, Mark>();
      for (const { node, role, state, pages = 0 } of rolesOf(world)) {
        const own = describeRole(role, state, pages);
        const label = nodes.has(node) ? `${nodes.get(node)!.label}, ${own}` : own;
        nodes.set(node, { label, group: role, inactive: state === 'down' });
      }
      return { nodes };
    },
  },
  {
    name: 'search postings',
    argument: 'word',
    applies,
    marks(world, _, word) {
      const marks = requireSystem(SEARCH, world.plan).shards.flatMap((replicas, shard) =>
        replicas.map((node): [string, Mark] => {
          const { length } = postingsOn(world.node(node), word);
          const label = world.node(node).kernel ? counted(length, 'page') : 'down';
          return [node, { label, group: `shard ${shard + 1}`, inactive: length === 0 }];
        }),
      );
      return { nodes: new Map(marks) };
    },
  },
];
