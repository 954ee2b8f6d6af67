import { formatQuery, type Host, HttpClient, HttpError, serveHttp } from 'hoplab/host';

interface Settings {
  datastores: string[];
  /** Milliseconds within which a datastore that is up will answer. */
  timeout: number;
}

export default function (host: Host, { datastores, timeout }: Settings) {
  const http = new HttpClient(host, { timeout });

  /** The store's answer. Throws a HostError if there is none. */
  async function ask(store: string, path: string, query: Record<string, string | number>): Promise<string> {
    return (await http.request(`http://${store}:8080${path}?${formatQuery(query)}`)).body;
  }

  // For now it passes each request to the first store. Make it a coordinator.
  serveHttp(host, { port: 8080 }, ({ path, query: { key = '', value = '' } }) => {
    if (path === '/put') return ask(datastores[0], '/put', { key, value });
    if (path === '/get') return ask(datastores[0], '/get', { key });
    throw new HttpError(404, 'no such path');
  });
}
