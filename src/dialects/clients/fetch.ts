// One request of curl's, wget's or a browser's, with the redirections that it follows.
import {
  type Exchange,
  exchange,
  exchangeAt,
  formatUrl,
  type Request,
} from '../../apps/services/http/curl.ts';
import { type Call, NotEmulated, Refused } from '../../feature/utility.ts';
import { type HttpHeaders, type HttpUrl, parseUrl } from '../../host/index.ts';
import { reasonOf } from '../../host/library/http/answer.ts';
import { bareHost } from '../../host/library/http/url.ts';
import { ResolveError } from '../../host/machine.ts';
import { usableFamilies } from '../../protocols/dns/families.ts';
import { messageOf } from '../../text/words.ts';
import { type Family, formatAddress } from '../../wire/address.ts';

const MAX_REDIRECTIONS = 20;

export interface Visit extends Exchange {
  readonly url: HttpUrl;
  /** Undefined if the name was not found. */
  readonly address?: string;
}

function urlOf(call: Call, written: string): HttpUrl {
  const scheme = /^(https|ftp|file):/i.exec(written)?.[1];
  if (scheme) throw new NotEmulated(`\`${call.name}\` for ${scheme}`);
  try {
    return parseUrl(written);
  } catch (error) {
    throw new Refused(`${call.name}: ${messageOf(error)}`, 3);
  }
}

export function statusLine(status: number): string {
  return `${status} ${reasonOf(status)}`;
}

export function headerLines(headers: HttpHeaders): string[] {
  return Object.entries(headers).map(
    ([name, value]) => `${name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())}: ${value}`,
  );
}

/** In milliseconds. */
export function timeoutIn(call: Call, written: string | undefined, seconds: number): number {
  const value = Number(written ?? 0);
  if (!(value >= 0)) throw new Refused(`${call.name}: expected a number of seconds, not '${written}'`, 2);
  return 1000 * Math.min(value || seconds, 86_400);
}

async function visit(call: Call, url: HttpUrl, request: Request, family?: Family): Promise<Visit> {
  if (!family && usableFamilies(call.kernel).length > 1) {
    // Given the name, a connection falls back from one family on the other.
    const result = await exchange(call, formatUrl(url), request);
    const isUnknown = ['unknown-name', 'look-up-failed'].includes(result.error?.code ?? '');
    return isUnknown ? { url } : { url, address: url.host, ...result };
  }
  try {
    const address = await call.resolve(bareHost(url.host), family);
    return { url, ...(await exchangeAt(call, address, url, request)), address: formatAddress(address) };
  } catch (error) {
    if (!(error instanceof ResolveError)) throw error;
    return { url };
  }
}

/** The last visit is the result. */
export async function fetchAll(
  call: Call,
  written: string,
  request: Request,
  follows: boolean,
  family?: Family,
): Promise<Visit[]> {
  const visits = [await visit(call, urlOf(call, written), request, family)];
  while (follows && visits.length <= MAX_REDIRECTIONS) {
    const { url, response } = visits.at(-1)!;
    const location =
      response && Math.floor(response.status / 100) === 3 ? response.headers.location : undefined;
    if (location === undefined || !URL.canParse(location, formatUrl(url))) break;
    const next = urlOf(call, new URL(location, formatUrl(url)).href);
    // A body and a password are for the place that was named.
    const { authorization: _, ...headers } = request.headers ?? {};
    const method = request.method === 'HEAD' ? 'HEAD' : undefined;
    visits.push(await visit(call, next, { timeout: request.timeout, method, headers }, family));
  }
  return visits;
}
