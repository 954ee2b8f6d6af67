import { formatQuery, hashText, type Host, HttpClient, HttpError, ignoreHostError, serveHttp } from 'hoplab/host';

interface Settings {
  datastores: string[];
  /** Milliseconds within which a datastore that is up will answer. */
  timeout: number;
}

/** What a key's next request has to wait for. */
interface Line {
  lastPut: Promise<unknown>;
  everything: Promise<unknown>;
}

/** The first character fixes a, b and c; the hash of the rest spreads all other keys. */
function storeOf(key: string, stores: string[]): string {
  const rest = key.length > 1 ? hashText(key) : 0;
  return stores[(key.charCodeAt(0) + 2 + rest) % stores.length];
}

export default function (host: Host, { datastores, timeout }: Settings) {
  const http = new HttpClient(host, { timeout });
  const lines = new Map<string, Line>();
  let sharding = false;
  /** From the clock, since after a restart the stores would ignore numbers that they have seen. */
  let lastSeq = Math.floor(host.clock.now()) * 1000;

  async function ask(store: string, path: string, query: Record<string, string | number>): Promise<string> {
    return (await http.request(`http://${store}:8080${path}?${formatQuery(query)}`)).body;
  }

  function ownersOf(key: string): string[] {
    return sharding ? [storeOf(key, datastores)] : datastores;
  }

  function lineOf(key: string): Line {
    if (!lines.has(key)) lines.set(key, { lastPut: Promise.resolve(), everything: Promise.resolve() });
    return lines.get(key)!;
  }

  async function putAt(store: string, key: string, value: string, seq: number): Promise<void> {
    while ((await ask(store, '/put', { key, value, seq }).catch(ignoreHostError)) === undefined) {
      await host.sleep(200);
    }
  }

  function put(key: string, value: string): string {
    const seq = ++lastSeq;
    const line = lineOf(key);
    const owners = ownersOf(key);
    const send = () => Promise.all(owners.map((store) => putAt(store, key, value, seq)));
    line.lastPut = line.everything = line.everything.then(send);
    return '';
  }

  function get(key: string, store: string): Promise<string> {
    if (!ownersOf(key).includes(store)) return ask(store, '/get', { key });
    const line = lineOf(key);
    const answer = line.lastPut.then(() => ask(store, '/get', { key }));
    line.everything = Promise.all([line.everything, answer.catch(ignoreHostError)]);
    return answer;
  }

  async function setMode(storage: string | undefined): Promise<string> {
    if (storage !== 'replication' && storage !== 'sharding') throw new HttpError(400, 'no such mode');
    await Promise.all([...lines.values()].map((line) => line.everything));
    sharding = storage === 'sharding';
    return '';
  }

  serveHttp(host, { port: 8080 }, ({ path, query: { key, value, loc, storage } }) => {
    if (path === '/storage') return setMode(storage);
    if (path !== '/put' && path !== '/get') throw new HttpError(404, 'no such path');
    if (!key) throw new HttpError(400, 'the key is missing');
    if (path === '/put') {
      if (value === undefined) throw new HttpError(400, 'the value is missing');
      return put(key, value);
    }
    const store = loc === undefined ? host.random.pick(ownersOf(key)) : datastores[Number(loc) - 1];
    if (store === undefined) throw new HttpError(400, `loc must be from 1 to ${datastores.length}`);
    return get(key, store);
  });

  return { place: (keys: string[], stores: string[]) => keys.map((key) => storeOf(key, stores)) };
}
