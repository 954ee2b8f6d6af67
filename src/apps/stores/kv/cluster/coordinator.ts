// The coordinator's HTTP interface.
import { type Host, type HttpRequest, ignoring, serveHttp } from '../../../../host/index.ts';
import { PLACEMENT_NAMES } from '../placement/placement.ts';
import { Cluster, type CoordinatorSettings } from './cluster.ts';
import { type Layout, MODES } from './layout.ts';
import {
  answerWith,
  badRequest,
  emptyAnswer,
  keyOf,
  MAX_VALUE_BYTES,
  PORT,
  router,
  valueOf,
  wholeNumberOf,
} from './protocol.ts';

export interface CoordinatorView {
  readonly storage: string;
  readonly placement: string | undefined;
  readonly phase: string;
  /** Puts that have been acknowledged, and that some store may still lack. */
  readonly queuedPuts: number;
  readonly busyKeys: number;
  readonly datastores: { loc: number; name: string; answering: boolean }[];
}

function choiceOf<Word extends string>(
  request: HttpRequest,
  name: string,
  words: readonly Word[],
): Word | undefined {
  const given = request.query[name]?.toLowerCase();
  if (given === undefined) return undefined;
  return words.find((word) => word === given) ?? badRequest(`\`${name}\` must be one of ${words.join(', ')}`);
}

export function coordinator(host: Host, settings: CoordinatorSettings): object {
  const cluster = new Cluster(host, settings);
  const { migration, stores } = cluster;

  function storeAt(request: HttpRequest): string | undefined {
    const { datastores } = migration.state.layout;
    const loc = wholeNumberOf(request, 'loc');
    if (loc === undefined) return undefined;
    return datastores[loc - 1] ?? badRequest(`\`loc\` must be from 1 to ${datastores.length}`);
  }

  async function change(edit: (layout: Layout) => Layout | Promise<Layout>): Promise<string> {
    const copied = await migration.change(edit);
    const { storage, datastores } = migration.state.layout;
    return `${JSON.stringify({ storage, datastores, copied })}\n`;
  }

  async function withStore(layout: Layout, given: string): Promise<Layout> {
    // Once it is in, puts wait for it. And one store under two names would drop the keys that it "handed over".
    const store = layout.datastores.includes(given)
      ? given
      : await stores.test(given).catch(ignoring('unknown-name', 'refused', 'http'));
    if (store === undefined) badRequest(`no datastore runs at ${given}`);
    if (layout.datastores.includes(store)) badRequest(`${store} is in the cluster already`);
    return { ...layout, datastores: [...layout.datastores, store] };
  }

  function withoutStore(layout: Layout, store: string): Layout {
    if (!layout.datastores.includes(store)) badRequest(`${store} is not in the cluster`);
    if (layout.datastores.length === 1) badRequest(`${store} is the last store, so it cannot be removed`);
    return { ...layout, datastores: layout.datastores.filter((each) => each !== store) };
  }

  const routes = router({
    '/put': (request) => cluster.put(keyOf(request), valueOf(request)).then(emptyAnswer),
    '/get': (request) => cluster.get(keyOf(request), storeAt(request)).then(answerWith),
    '/storage'(request) {
      const storage = choiceOf(request, 'storage', MODES) ?? badRequest('`storage` is missing');
      const placement = choiceOf(request, 'placement', PLACEMENT_NAMES);
      return change((layout) => ({ ...layout, storage, placement: placement ?? layout.placement }));
    },
    '/stores'({ query: { add, remove } }) {
      if (!add === !remove) badRequest('give one of `add` and `remove`');
      if (add && !/^[^\s/:?#@]+$/.test(add)) badRequest('`add` must be the name or address of a store');
      return change((layout) => (add ? withStore(layout, add) : withoutStore(layout, remove!)));
    },
  });
  serveHttp(host, { port: PORT, maxBody: MAX_VALUE_BYTES }, routes);

  return {
    layout: () => migration.state.layout,
    owners: (key: string) => migration.owners(key),
    view(): CoordinatorView {
      const { phase, layout } = migration.state;
      return {
        storage: layout.storage,
        placement: layout.storage === 'sharding' ? layout.placement : undefined,
        phase,
        queuedPuts: cluster.journal.size,
        busyKeys: cluster.queues.busyKeys.length,
        datastores: layout.datastores.map((name, index) => ({
          loc: index + 1,
          name,
          answering: !stores.silent.has(name),
        })),
      };
    },
  };
}
