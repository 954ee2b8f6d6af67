// Given. It shards by your ring, and holds requests back while your `rebalance` runs.
import { formatQuery, type Host, HttpClient, HttpError, Mutex, serveHttp } from 'hoplab/host';
import { rebalance } from './rebalance.ts';
import { makeRing } from './ring.ts';

/** A store's requests. Each throws a HostError if the store does not answer. */
export interface Stores {
  keys(store: string): Promise<string[]>;
  get(store: string, key: string): Promise<string>;
  put(store: string, key: string, value: string): Promise<unknown>;
  remove(store: string, key: string): Promise<unknown>;
}

function connect(host: Host): Stores {
  const http = new HttpClient(host, { timeout: 1000 });
  const ask = async (store: string, path: string, query: Record<string, string | number>) =>
    (await http.request(`http://${store}:8080${path}?${formatQuery(query)}`)).body;
  return {
    async keys(store) {
      const keys: string[] = [];
      for (let from: number | undefined = 0; from !== undefined; ) {
        const page: { keys: string[]; next?: number } = JSON.parse(await ask(store, '/keys', { from }));
        keys.push(...page.keys);
        from = page.next;
      }
      return keys;
    },
    get: (store, key) => ask(store, '/get', { key }),
    put: (store, key, value) => ask(store, '/put', { key, value }),
    remove: (store, key) => ask(store, '/delete', { key }),
  };
}

export default function (host: Host, settings: { datastores: string[] }) {
  const stores = connect(host);
  const oneAtATime = new Mutex();
  const rings = new Map<string, (key: string) => string>();
  let members = settings.datastores;

  function ringOf(names: string[]): (key: string) => string {
    if (!rings.has(names.join())) rings.set(names.join(), makeRing([...names]));
    return rings.get(names.join())!;
  }

  serveHttp(host, { port: 8080 }, ({ path, query: { key = '', value = '', add, remove } }) =>
    oneAtATime.run(async () => {
      if (path === '/get') return stores.get(ringOf(members)(key), key);
      if (path === '/put') return stores.put(ringOf(members)(key), key, value).then(() => '');
      if (path !== '/stores') throw new HttpError(404, 'no such path');
      const next = add ? [...new Set([...members, add])] : members.filter((name) => name !== remove);
      await rebalance(stores, members, ringOf(next), () => (members = next));
      return `${members.join(', ')}\n`;
    }),
  );

  return { place: (keys: string[], names: string[]) => keys.map(ringOf(names)) };
}
