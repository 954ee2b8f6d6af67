import { runClient } from '../../../feature/app.ts';
import { familyIn, nodeCommand, type NodeContext, StepError } from '../../../feature/command.ts';
import { number } from '../../../feature/fields.ts';
import type { Observer } from '../../../feature/world.ts';
import {
  HostError,
  HttpClient,
  type HttpResponse,
  type HttpUrl,
  parseUrl,
  type RequestOptions,
} from '../../../host/index.ts';
import { bareHost } from '../../../host/library/http/url.ts';
import { ResolveError } from '../../../host/machine.ts';
import { type Address, type Family, formatAddress, isIpv4 } from '../../../wire/address.ts';

const DEFAULT_SECONDS = 30;

interface CurlResult {
  /** 0 when there was no answer. */
  status: number;
  body: string;
  error?: string;
  /** The server's, on a node that has IPv6. */
  address?: string;
}

export interface CurlRequest {
  readonly node: string;
  readonly url: HttpUrl;
  readonly method: string | undefined;
  readonly body: string | undefined;
}

/** Hears of a request before it is sent. What it returns is told the status, or 0. */
type Watcher = (request: CurlRequest) => ((status: number) => void) | undefined;

export const curlWatchers: Observer<Watcher[]> = () => [];

export function headersOf(lines: readonly string[]): Record<string, string> {
  const entries = lines.map((line) => {
    const [, name, value] = /^([^:\s]+):\s*(.*)$/.exec(line) ?? [];
    if (!name) throw new StepError(`-H: expected "Name: value", not \`${line}\``);
    return [name.toLowerCase(), value] as const;
  });
  return Object.fromEntries(entries);
}

export interface Request extends RequestOptions {
  readonly body?: string;
}

/** A response, or why there is none. */
export interface Exchange {
  /** The one that it connected to. */
  readonly address?: string;
  readonly response?: Pick<HttpResponse, 'status' | 'headers' | 'bytes' | 'body'>;
  readonly error?: Pick<HostError, 'code' | 'message'>;
  /** The error came after the server had accepted the connection. */
  readonly failedLate?: boolean;
}

/** A URL that cannot be read is a StepError; a server that cannot be reached is just a result. */
export async function exchange(
  context: Pick<NodeContext, 'world' | 'node' | 'scope'>,
  url: string,
  options: Request,
): Promise<Exchange> {
  const { world, node } = context;
  let result: Exchange = {};
  await runClient(context, 'curl', async (host) => {
    const request = { node: node.name, url: parseUrl(url), method: options.method, body: options.body };
    const waiting = world.observed(curlWatchers).flatMap((watcher) => watcher(request) ?? []);
    const client = new HttpClient(host);
    try {
      result = { response: await client.request(url, options), address: client.remoteAddress };
      client.close();
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      result = { error, failedLate: client.remoteAddress !== undefined };
    } finally {
      for (const tell of waiting) tell(result.response?.status ?? 0);
    }
  });
  return result;
}

export function formatUrl({ host, port, target }: HttpUrl): string {
  return `http://${host}${port === 80 ? '' : `:${port}`}${target}`;
}

/** Asks the server at this address for the URL, whatever its name stands for. */
export function exchangeAt(
  context: Pick<NodeContext, 'world' | 'node' | 'scope'>,
  address: Address,
  url: HttpUrl,
  request: Request,
): Promise<Exchange> {
  const written = url.host.startsWith('[') ? url.host : `[${formatAddress(address)}]`;
  const host = isIpv4(address) ? formatAddress(address) : written;
  const headers = { host: formatUrl(url).split('/')[2], ...request.headers };
  return exchange(context, formatUrl({ ...url, host }), { ...request, headers });
}

async function exchangeIn(
  family: Family,
  context: NodeContext,
  written: string,
  request: Request,
): Promise<Exchange> {
  try {
    const url = parseUrl(written);
    return await exchangeAt(
      context,
      await context.node.machine.names.resolve(bareHost(url.host), family),
      url,
      request,
    );
  } catch (error) {
    if (error instanceof ResolveError) return { error: { code: 'unknown-name', message: error.message } };
    throw error instanceof HostError ? new StepError(error.message) : error;
  }
}

async function fetchUrl(context: NodeContext): Promise<CurlResult> {
  const { args } = context;
  const [url, family] = [args.text('URL'), familyIn(args)];
  const request = {
    method: args.optional('-X'),
    body: args.optional('-d'),
    headers: headersOf(args.list('-H')),
    timeout: 1000 * (args.read('-m', number(0.001, 86_400)) ?? DEFAULT_SECONDS),
  };
  const { response, error, address } = await (family
    ? exchangeIn(family, context, url, request)
    : exchange(context, url, request));
  return response
    ? {
        status: response.status,
        body: response.body,
        ...(context.kernel.ipv6.hasGlobalAddress && { address }),
      }
    : { status: 0, body: '', error: error!.message };
}

export const curl = nodeCommand({
  usage: 'curl [-4] [-6] [-X METHOD] [-d DATA] [-H HEADER] [-m SECONDS] [-s] URL',
  summary: 'fetch a URL over HTTP',
  example: 'alice: curl http://web/',
  run: fetchUrl,
  format: ({ status, body, error }) =>
    error ?? `${status === 200 ? '' : `HTTP ${status}\n`}${body.trimEnd()}`,
});
