import { formatQuery, type Host, HttpClient, HttpError, serveHttp } from 'hoplab/host';

interface Settings {
  datastores: string[];
  /** Milliseconds within which a datastore that is up will answer. */
  timeout: number;
}

/** The one store of a key, when sharding. */
function storeOf(key: string, stores: string[]): string {
  return stores[0];
}

export default function (host: Host, { datastores, timeout }: Settings) {
  const http = new HttpClient(host, { timeout });

  /** The store's answer. Throws a HostError if there is none. */
  async function ask(store: string, path: string, query: Record<string, string | number>): Promise<string> {
    return (await http.request(`http://${store}:8080${path}?${formatQuery(query)}`)).body;
  }

  // For now it has one mode, no queues and no `loc`.
  serveHttp(host, { port: 8080 }, ({ path, query: { key = '', value = '' } }) => {
    if (path === '/put') return ask(storeOf(key, datastores), '/put', { key, value });
    if (path === '/get') return ask(storeOf(key, datastores), '/get', { key });
    if (path === '/storage') return '';
    throw new HttpError(404, 'no such path');
  });

  // `placement own` calls this.
  return { place: (keys: string[], stores: string[]) => keys.map((key) => storeOf(key, stores)) };
}
