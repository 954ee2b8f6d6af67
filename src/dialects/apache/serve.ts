// A web server for a node's own files, as they are when each request comes.
import { posix } from 'node:path';
import { contentTypeOf, locatePage } from '../../apps/services/http/server.ts';
import { setRow } from '../../feature/config.ts';
import { FILES } from '../../feature/tables/files.ts';
import type { LiveNode } from '../../feature/world.ts';
import { byteLength, type Host, type HttpAnswer, type HttpRequest, serveHttp } from '../../host/index.ts';
import { reasonOf } from '../../host/library/http/answer.ts';
import { native, Process } from '../../host/process.ts';
import type { Scope } from '../../sim/scope.ts';
import { formatDate } from '../../text/calendar.ts';

const WEB_ROOT = '/var/www/html';
/** Past this many characters, the older half of a log is dropped. */
const MAX_LOG = 500_000;

export interface Site {
  /** Undefined for any that the server listens on. */
  port?: number;
  /** By which a request's Host header chooses it. Without a match, a port's first site answers. */
  names: string[];
  root: string;
  indexes: string[];
  /** Whether a folder without an index is listed. */
  lists: boolean;
  /** From the start of a path to a folder. */
  aliases: [string, string][];
  log?: string;
}

export interface WebServer {
  /** For the Server header. */
  readonly software: string;
  readonly ports: readonly number[];
  readonly sites: readonly Site[];
  /** What the package has put in /var/www/html. */
  readonly defaultPage?: string;
  /** Whether /~NAME leads to that user's public_html. */
  readonly userFolders?: boolean;
}

export function newSite(fields: Partial<Site> = {}): Site {
  return {
    names: [],
    root: WEB_ROOT,
    indexes: ['index.html', 'index.htm'],
    lists: true,
    aliases: [],
    ...fields,
  };
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function htmlPage(title: string, content: string): string {
  const heading = escapeHtml(title);
  return `<html><head>\n<title>${heading}</title>\n</head><body>\n<h1>${heading}</h1>\n${content}\n</body></html>\n`;
}

function statusPage(status: number, text: string, headers = {}): HttpAnswer {
  const body = htmlPage(`${status} ${reasonOf(status)}`, `<p>${escapeHtml(text)}</p>`);
  return { status, headers: { ...headers, 'content-type': 'text/html' }, body };
}

function fileFor(path: string, site: Site, server: WebServer): string {
  const [, user, rest] = (server.userFolders ? /^\/~([^/.][^/]*)(.*)$/s.exec(path) : undefined) ?? [];
  if (user) return `/home/${user}/public_html${rest}`;
  const [start, folder] = site.aliases.find(([each]) => `${path}/`.startsWith(posix.join(each, '/'))) ?? [
    '',
    site.root,
  ];
  return posix.join(folder, path.slice(start.length));
}

function answer({ config }: LiveNode, server: WebServer, site: Site, request: HttpRequest): HttpAnswer {
  const textAt = (path: string): string | undefined =>
    config.row(FILES, path)?.text ?? (path === `${WEB_ROOT}/index.html` ? server.defaultPage : undefined);
  // From the top, `..` leads no further up.
  const path = fileFor(posix.join('/', request.path), site, server);
  if (!['GET', 'HEAD', 'POST'].includes(request.method))
    return statusPage(405, 'This method is not allowed for this URL.', { allow: 'GET, HEAD, POST' });
  const file = locatePage(path, (each) => textAt(each) !== undefined, site.indexes);
  if (file) return { body: textAt(file), headers: { 'content-type': contentTypeOf(file, textAt(file)!) } };
  const folder = posix.join(path, '/');
  const inside = [...config.rows(FILES).keys()].filter((each) => each.startsWith(folder));
  if (inside.length === 0 && request.path !== '/')
    return statusPage(404, 'The requested URL was not found on this server.');
  if (!request.path.endsWith('/'))
    return statusPage(301, 'The document has moved.', { location: request.target.replace(/\?|$/, '/$&') });
  if (!site.lists) return statusPage(403, "You don't have permission to access this resource.");
  const names = new Set(inside.map((each) => /^[^/]*\/?/.exec(each.slice(folder.length))![0]));
  const items = [...names]
    .sort()
    .map(escapeHtml)
    .map((name) => `<li><a href="./${name}">${name}</a></li>\n`);
  return {
    body: htmlPage(`Index of ${request.path}`, `<ul>\n${items.join('')}</ul>`),
    headers: { 'content-type': 'text/html' },
  };
}

/** In the Combined Log Format. */
function record(
  node: LiveNode,
  log: string,
  request: HttpRequest,
  { status = 200, body = '' }: HttpAnswer,
): void {
  const { address, method, target, headers } = request;
  const [asked, referer, agent] = [
    `${method} ${target} HTTP/1.1`,
    headers.referer,
    headers['user-agent'],
  ].map((text) => JSON.stringify(text?.slice(0, 1000) ?? '-'));
  const time = formatDate('%d/%b/%Y:%T +0000', node.machine.sim.now);
  const before = node.config.row(FILES, log)?.text ?? '';
  const kept = before.length > MAX_LOG ? before.slice(before.indexOf('\n', MAX_LOG / 2) + 1) : before;
  const text = `${kept}${address} - - [${time}] ${asked} ${status} ${byteLength(body)} ${referer} ${agent}\n`;
  node.apply([setRow(FILES, log, { text }, undefined)]);
}

/** Serves until the scope closes. */
export function serveFiles(node: LiveNode, owner: Scope, name: string, server: WebServer): Process {
  const logs = server.sites.flatMap(({ log }) => (log && !node.config.row(FILES, log) ? log : []));
  node.apply(logs.map((log) => setRow(FILES, log, { text: '' }, undefined)));
  function listen(host: Host, port: number): void {
    const sites = server.sites.filter((site) => (site.port ?? port) === port);
    serveHttp(host, { port }, (request) => {
      const wanted = request.headers.host?.split(':')[0].toLowerCase() ?? '';
      const site = sites.find(({ names }) => names.includes(wanted)) ?? sites[0];
      const reply = answer(node, server, site, request);
      if (site.log) record(node, site.log, request, reply);
      return { ...reply, headers: { server: server.software, ...reply.headers } };
    });
  }
  return new Process(
    node.machine,
    owner,
    name,
    native((host) => server.ports.forEach((port) => listen(host, port))),
  );
}
