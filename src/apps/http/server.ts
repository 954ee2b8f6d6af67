import { type Host, HttpError, serveHttp } from '../../host/index.ts';

export interface SiteSettings {
  readonly port: number;
  /** By path. */
  readonly pages: Map<string, string>;
}

export interface Visit {
  readonly client: string;
  readonly method: string;
  readonly path: string;
  readonly status: number;
}

const VISITS_KEPT = 100;

/** A web server for fixed pages. */
export function webServer(host: Host, { port, pages }: SiteSettings): { visits(): Visit[] } {
  const visits: Visit[] = [];
  serveHttp(host, { port }, ({ method, path, address }) => {
    const body = pages.get(path) ?? (path === '/' ? `Hello from ${host.name}\n` : undefined);
    const status = body === undefined ? 404 : method === 'GET' || method === 'HEAD' ? 200 : 405;
    if (visits.push({ client: address, method, path, status }) > VISITS_KEPT) visits.shift();
    if (body === undefined) throw new HttpError(status, `${host.name} has no page ${path}`);
    if (status === 405) return { status, headers: { allow: 'GET, HEAD' } };
    return {
      body,
      headers: body.startsWith('<') ? { 'content-type': 'text/html; charset=utf-8' } : undefined,
    };
  });
  return { visits: () => visits };
}
