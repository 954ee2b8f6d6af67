import { formatQuery, type Host, HostError, HttpClient, type HttpResponse } from '../../../../host/index.ts';
import { type KvClient, rejected } from '../interface.ts';
import { PORT, valueIn } from './protocol.ts';

interface ClientSettings {
  readonly coordinator: string;
  /** In milliseconds. */
  readonly timeout: number;
}

/** Longer values go in the body, since a server takes only so long a URL. */
const LONGEST_IN_URL = 2000;

function accepted(server: string, response: HttpResponse): HttpResponse {
  if (response.status === 200) return response;
  const why = `${server} answered ${response.status}: ${response.body.trim()}`;
  throw response.status < 500 || response.status === 503 ? rejected(why) : new HostError('http', why);
}

export function clusterClient(host: Host, { coordinator, timeout }: ClientSettings): KvClient {
  const http = new HttpClient(host, { timeout });
  const ask = (server: string, target: string, body?: string): Promise<HttpResponse> =>
    http.to(server, PORT).request(target, { body });

  return {
    get: (key, server = coordinator) =>
      ask(server, `/get?${formatQuery({ key })}`).then((response) => valueIn(accepted(server, response))),
    put(key, value) {
      const asked =
        value.length > LONGEST_IN_URL
          ? ask(coordinator, `/put?${formatQuery({ key })}`, value)
          : ask(coordinator, `/put?${formatQuery({ key, value })}`);
      return asked.then((response) => void accepted(coordinator, response));
    },
  };
}
