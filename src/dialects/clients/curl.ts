// curl in its real layout, for scripts, pipes and the options that hoplab's own `curl` step does not take.
import { posix } from 'node:path';
import { formatUrl, headersOf, type Request } from '../../apps/services/http/curl.ts';
import { type Call, NotEmulated, Refused, type Utility } from '../../feature/utility.ts';
import { bareHost } from '../../host/library/http/url.ts';
import { SECOND } from '../../sim/time.ts';
import { type Options, optionsOf, textOf } from '../shell/utilities/common.ts';
import { fetchAll, headerLines, statusLine, timeoutIn, type Visit } from './fetch.ts';
import { familyOption } from './probes.ts';

const LETTERS = '46fgiIkLOsSvA:d:H:m:o:u:w:X:';
const LONG = {
  ipv4: '4',
  ipv6: '6',
  globoff: 'g',
  fail: 'f',
  include: 'i',
  head: 'I',
  insecure: 'k',
  location: 'L',
  'remote-name': 'O',
  silent: 's',
  'show-error': 'S',
  verbose: 'v',
  'user-agent': 'A',
  data: 'd',
  header: 'H',
  'max-time': 'm',
  'connect-timeout': 'm',
  output: 'o',
  user: 'u',
  'write-out': 'w',
  request: 'X',
};

function requestOf(call: Call, options: Options): Request {
  const user = options.value('u');
  return {
    method: options.value('X') ?? (options.has('I') ? 'HEAD' : undefined),
    body: options.has('d') ? options.values('d').join('&') : undefined,
    headers: {
      'user-agent': options.value('A') ?? 'curl/7.88.1',
      accept: '*/*',
      ...(user === undefined ? {} : { authorization: `Basic ${Buffer.from(user).toString('base64')}` }),
      ...headersOf(options.values('H')),
    },
    timeout: timeoutIn(call, options.value('m'), 130),
  };
}

/** With curl's exit status. */
function failureOf(
  { url, address, error, failedLate, response }: Visit,
  fails: boolean,
): [number, string] | undefined {
  if (address === undefined) return [6, `Could not resolve host: ${url.host}`];
  if (response)
    return fails && response.status >= 400
      ? [22, `The requested URL returned error: ${response.status}`]
      : undefined;
  if (failedLate) return [error!.code === 'timeout' ? 28 : 52, error!.message];
  const cause = error!.code === 'timeout' ? 'Timeout was reached' : "Couldn't connect to server";
  return [error!.code === 'timeout' ? 28 : 7, `Failed to connect to ${url.host} port ${url.port}: ${cause}`];
}

function headOf({ response }: Visit): string[] {
  return response ? [`HTTP/1.1 ${statusLine(response.status)}`, ...headerLines(response.headers), ''] : [];
}

function transcriptOf(visit: Visit, { method, body, headers }: Request): string[] {
  const { url, address, response } = visit;
  if (address === undefined) return [];
  const trying = `*   Trying ${address.includes(':') ? `[${bareHost(address)}]` : address}:${url.port}...`;
  if (!response) return [trying];
  const first = `${method ?? (body === undefined ? 'GET' : 'POST')} ${url.target} HTTP/1.1`;
  const sent = [first, ...headerLines({ host: formatUrl(url).split('/')[2], ...headers }), ''];
  const connected = `* Connected to ${url.host} (${address}) port ${url.port} (#0)`;
  return [trying, connected, ...sent.map((line) => `> ${line}`), ...headOf(visit).map((line) => `< ${line}`)];
}

function writeOut(format: string, { response, address = '' }: Visit, seconds: number): string {
  const code = String(response?.status ?? 0).padStart(3, '0');
  const size = `${response?.bytes.length ?? 0}`;
  const values = new Map(
    Object.entries({
      http_code: code,
      response_code: code,
      remote_ip: address,
      size_download: size,
      time_total: seconds.toFixed(6),
    }),
  );
  return format.replaceAll('\\n', '\n').replace(/%\{(\w+)\}/g, (whole, name: string) => {
    if (!values.has(name)) throw new NotEmulated(`\`curl -w ${whole}\``);
    return values.get(name)!;
  });
}

async function curl(call: Call): Promise<number> {
  const options = optionsOf(call, LETTERS, LONG);
  if (options.operands.length === 0) throw new Refused('curl: no URL specified!', 2);
  const request = requestOf(call, options);
  const { sim } = call.kernel;
  let status = 0;
  for (const [index, written] of options.operands.entries()) {
    const start = sim.now;
    const visits = await fetchAll(call, written, request, options.has('L'), familyOption(options));
    const last = visits.at(-1)!;
    if (options.has('v')) call.printError(textOf(visits.flatMap((visit) => transcriptOf(visit, request))));
    const failure = failureOf(last, options.has('f'));
    status = failure?.[0] ?? 0;
    if (!failure) {
      const text =
        (options.has('I') || options.has('i') ? textOf(visits.flatMap(headOf)) : '') + last.response!.body;
      const file =
        options.values('o').at(index) ??
        (options.has('O') ? posix.basename(last.url.target) || 'index.html' : '-');
      if (file === '-') call.print(text);
      else if (file !== '/dev/null') call.writeFile(file, text);
    } else if (!options.has('s') || options.has('S')) call.printError(`curl: (${status}) ${failure[1]}\n`);
    call.print(writeOut(options.value('w') ?? '', last, (sim.now - start) / SECOND));
  }
  return status;
}

export const curlUtility: Utility = {
  names: ['curl'],
  summary: 'fetch a URL over HTTP',
  example: 'pc1: curl -s http://www.example.com/ | wc -c',
  run: curl,
};
