import type { Host } from '../../guest/host.ts';
import type { HttpResponse } from './channel.ts';
import { HttpOrigin, type RequestOptions } from './origin.ts';
import { parseUrl } from './url.ts';

/**
 * An HTTP/1.1 client that keeps its connections for the next request. It never sends a request twice, since
 * only the caller knows whether that is safe. Any status is an answer; without one, it throws a HostError.
 */
export class HttpClient {
  /** That of the server to which the last request went. */
  remoteAddress: string | undefined = undefined;
  /** By port, and then by name. */
  private readonly origins = new Map<number, Map<string, HttpOrigin>>();

  constructor(
    private readonly host: Host,
    private readonly defaults: RequestOptions = {},
  ) {}

  async request(url: string, options?: RequestOptions): Promise<HttpResponse> {
    const { host, port, target } = parseUrl(url);
    return await this.to(host, port).request(target, options);
  }

  /** `await client.to('store', 8080).request('/get?key=a')` needs no URL. The result may be kept. */
  to(server: string, port = 80): HttpOrigin {
    let byName = this.origins.get(port);
    if (!byName) this.origins.set(port, (byName = new Map()));
    let origin = byName.get(server);
    if (!origin) {
      // The name goes into a header, so it must be one that a URL could hold.
      const { host } = parseUrl(`http://${server}:${port}`);
      byName.set(server, (origin = new HttpOrigin(this.host, host, port, this.defaults, this)));
    }
    return origin;
  }

  /** Closes the connections that are idle. */
  close(): void {
    for (const byName of this.origins.values()) for (const origin of byName.values()) origin.close();
  }
}
