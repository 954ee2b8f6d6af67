import { DurableMap, formatQuery, type Host, HttpClient, HttpError, ignoreHostError, serveHttp } from 'hoplab/host';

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

export default function (host: Host, { datastores, timeout }: Settings) {
  const http = new HttpClient(host, { timeout });
  const journal = new DurableMap<[key: string, value: string]>(host, 'journal');
  const counter = new DurableMap<number>(host, 'counter');
  const lines = new Map<string, Line>();

  async function ask(store: string, path: string, query: Record<string, string | number>): Promise<string> {
    return (await http.request(`http://${store}:8080${path}?${formatQuery(query)}`)).body;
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

  function queuePut(seq: number, key: string, value: string, safe: Promise<unknown>): void {
    const line = lineOf(key);
    line.lastPut = line.everything = Promise.all([line.everything, safe]).then(async () => {
      await Promise.all(datastores.map((store) => putAt(store, key, value, seq)));
      journal.delete(String(seq));
    });
  }

  async function put(key: string, value: string): Promise<string> {
    const seq = (counter.get('last') ?? 0) + 1;
    counter.set('last', seq);
    journal.set(String(seq), [key, value]);
    const safe = host.disk.sync();
    queuePut(seq, key, value, safe);
    await safe;
    return '';
  }

  function get(key: string, store: string): Promise<string> {
    const line = lineOf(key);
    const answer = line.lastPut.then(() => ask(store, '/get', { key }));
    line.everything = Promise.all([line.everything, answer.catch(ignoreHostError)]);
    return answer;
  }

  for (const [seq, [key, value]] of journal) queuePut(Number(seq), key, value, host.disk.sync());

  serveHttp(host, { port: 8080 }, ({ path, query: { key, value, loc } }) => {
    if (path !== '/put' && path !== '/get') throw new HttpError(404, 'no such path');
    if (!key) throw new HttpError(400, 'the key is missing');
    if (path === '/put') {
      if (value === undefined) throw new HttpError(400, 'the value is missing');
      return put(key, value);
    }
    const store = loc === undefined ? host.random.pick(datastores) : datastores[Number(loc) - 1];
    if (store === undefined) throw new HttpError(400, `loc must be from 1 to ${datastores.length}`);
    return get(key, store);
  });
}
