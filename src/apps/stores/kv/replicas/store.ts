// What the replicated stores share as features: the server app, the store, a `show` command and an overlay.
import { type App, programFile } from '../../../../feature/app.ts';
import { nodeCommand } from '../../../../feature/command.ts';
import type { Mark, Overlay } from '../../../../feature/feature.ts';
import { type Field, listOf, milliseconds, nodeName } from '../../../../feature/fields.ts';
import type { LiveNode, World } from '../../../../feature/world.ts';
import { memberStore, type MemberStoreSpec } from '../members.ts';
import type { StoreFeature } from '../store.ts';
import type { Row } from './rows.ts';

/** What a server's `status(key)` gives. */
interface Status {
  readonly entries?: readonly Row[];
  readonly role?: string;
  /** Each system adds figures of its own. */
  readonly [figure: string]: unknown;
}

/** The keys that every one of these systems has. */
export function commonKeys(): {
  clients: Field<string[] | undefined>;
  timeout: Field<number>;
  program: Field<string | undefined>;
} {
  return {
    clients: listOf(nodeName()).optional(),
    timeout: milliseconds(1, 10_000).default(1000),
    program: programFile(),
  };
}

/** An overlay that marks each server by something in its status. */
export function statusOverlay(
  name: string,
  server: App,
  mark: (status: Status) => Mark,
  argument?: string,
): Overlay {
  const serversIn = (world: World): LiveNode[] => [...world.nodes.values()].filter((node) => server.on(node));
  return {
    name,
    argument,
    applies: (world) => serversIn(world).length > 0,
    marks(world, _selected, key) {
      const nodes = new Map<string, Mark>();
      for (const node of serversIn(world)) {
        const status = server.on(node)!.inspect<Status>('status', key);
        if (status) nodes.set(node.name, mark(status));
      }
      return { nodes };
    },
  };
}

function markValue({ entries = [] }: Status): Mark {
  const label = entries.map(({ value }) => value).join(' | ') || '(nothing)';
  return { label, group: label };
}

export function replicatedStore<Settings extends object>(
  spec: MemberStoreSpec<Settings>,
): StoreFeature & { readonly server: App } {
  const { name } = spec;
  const { server, store } = memberStore(spec);
  const show = nodeCommand({
    usage: `show ${name} [KEY]`,
    summary: `the state of this ${name} server, with its first 100 keys or one`,
    unavailable: server.missingOn,
    run: ({ node, args }) => server.on(node)!.inspect<Status>('status', args.optional('KEY')) ?? {},
  });
  const overlays = [statusOverlay(`${name} values`, server, markValue, 'key')];
  return { name, server, protocols: [server], stores: [store], commands: [show], overlays };
}
