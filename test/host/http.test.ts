// Expected values are from RFC 9110 and RFC 9112.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  formatQuery,
  type Host,
  HostError,
  HttpClient,
  HttpError,
  ignoreHostError,
  parseQuery,
  parseUrl,
  serveHttp,
} from '../../src/host/index.ts';
import { labOf } from '../support/lab.ts';
import { seeded } from '../support/seeds.ts';

const NETWORK = { hosts: { a: {}, web: {} }, links: [['a', 'web']] };
const latin1 = (bytes: Uint8Array) => Buffer.from(bytes).toString('latin1');
const bytesOf = (text: string) => new Uint8Array(Buffer.from(text, 'latin1'));

function cut(text: string, cuts: readonly number[]): string[] {
  const places = [0, ...cuts.map((place) => place % (text.length + 1)).sort((x, y) => x - y), text.length];
  return places.slice(1).map((end, index) => text.slice(places[index], end));
}

/** Runs `server` on web, and gives a function that runs a task on a. */
function pair(server: (host: Host) => object) {
  const lab = labOf(NETWORK);
  let task: (host: Host) => Promise<unknown>;
  let result: unknown;
  lab.spawn('web', server);
  const client = lab.spawn('a', (host) => ({ run: async () => void (result = await task(host)) }));
  return async <Result>(next: (host: Host) => Promise<Result>) => {
    task = next;
    let done = false;
    const call = client.call('run').finally(() => (done = true));
    call.catch(() => undefined);
    await lab.advance({ done: () => done });
    expect(lab.failures).toEqual([]);
    await call;
    return result as Result;
  };
}

/** An echo server, and a function that sends it pieces of raw text, and gives all that comes back. */
function rawClient() {
  const on = pair((host) =>
    serveHttp(host, { maxBody: 1000 }, ({ method, path, query, headers, bytes }) => {
      if (path === '/teapot') throw new HttpError(418, 'short and stout');
      if (path === '/busy') throw new HostError('timeout', 'no time');
      if (path === '/empty') return { status: 204, body: 'ignored' };
      return JSON.stringify([method, path, { ...query }, headers['x-a'] ?? null, latin1(bytes)]);
    }),
  );
  return (...pieces: string[]) =>
    on(async (host) => {
      const connection = await host.tcp.connect('web', 80);
      for (const piece of pieces) {
        connection.write(bytesOf(piece));
        await host.sleep(5);
      }
      connection.end();
      let text = '';
      for (let chunk; (chunk = await connection.read());) text += latin1(chunk);
      return text;
    });
}

/** Splits what a server sent, and fails unless all of it is whole responses. */
function responsesIn(text: string) {
  const responses = [];
  while (text !== '') {
    const [head, status, fields] = /^HTTP\/1\.1 (\d{3}) [^\r\n]*\r\n((?:[\w-]+: [^\r\n]*\r\n)*)\r\n/.exec(
      text,
    )!;
    const length = Number(/content-length: (\d+)/.exec(fields)?.[1] ?? 0);
    const body = text.slice(head.length, head.length + length);
    expect(body).toHaveLength(length);
    responses.push({ status: Number(status), body: Buffer.from(body, 'latin1').toString() });
    text = text.slice(head.length + length);
  }
  return responses;
}

const word = fc.stringMatching(/^[a-z]{1,5}$/);
const request = fc.record({
  method: fc.constantFrom('GET', 'POST', 'PUT', 'DELETE'),
  path: fc.string({ unit: 'grapheme', maxLength: 5 }),
  query: fc.dictionary(fc.oneof(word, fc.constant('constructor')), fc.string({ unit: 'binary' }), {
    maxKeys: 2,
  }),
  values: fc.array(word, { maxLength: 2 }),
  chunks: fc.array(fc.uint8Array({ minLength: 1, maxLength: 30 }).map(latin1), { maxLength: 3 }),
  chunked: fc.boolean(),
  newline: fc.constantFrom('\r\n', '\n'),
});
type Request = typeof request extends fc.Arbitrary<infer Value> ? Value : never;

function written({ method, path, query, values, chunks, chunked, newline }: Request): string {
  const framing = chunked ? 'Transfer-Encoding: Chunked' : `CONTENT-LENGTH:${chunks.join('').length}`;
  const target = `/${encodeURIComponent(path)}?${new URLSearchParams(query).toString()}`;
  const head = [
    `${method} ${target} HTTP/1.1`,
    'Host: web',
    ...values.map((value) => `X-A: \t${value} `),
    framing,
  ];
  const sized = chunks.map((chunk) => `${chunk.length.toString(16)};x=y\r\n${chunk}\r\n`);
  return [...head, '', chunked ? `${sized.join('')}0\r\nTrailer: 1\r\n\r\n` : chunks.join('')].join(newline);
}

const cuts = fc.array(fc.nat(), { maxLength: 4 });
const GET = 'GET / HTTP/1.1\r\nHost: web\r\n';

describe('the server', () => {
  test('reads pipelined requests, wherever they are cut', async () => {
    const send = rawClient();
    const property = fc.asyncProperty(fc.array(request, { maxLength: 3 }), cuts, async (requests, places) => {
      const answers = responsesIn(await send(...cut(requests.map(written).join(''), places)));
      expect(answers.map(({ body }) => JSON.parse(body))).toEqual(
        requests.map(({ method, path, query, values, chunks }) => [
          method,
          `/${path}`,
          query,
          values.join(', ') || null,
          chunks.join(''),
        ]),
      );
    });
    await fc.assert(property, seeded(30, 10_000));
  });

  test('answers damaged requests with whole responses, the same however they are cut', async () => {
    const send = rawClient();
    const junk = fc.oneof(
      fc.constantFrom('', '\r', '\n', '\r\n', ':', ' ', '%', '-1', '9'.repeat(30)),
      fc.uint8Array({ maxLength: 3 }).map(latin1),
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(3), junk), { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(request, edits, cuts, async (original, changes, places) => {
      let text = written(original) + `${GET}\r\n`;
      for (const [place, length, insert] of changes) {
        const at = place % text.length;
        text = text.slice(0, at) + insert + text.slice(at + length);
      }
      const whole = responsesIn(await send(text));
      expect(responsesIn(await send(...cut(text, places)))).toEqual(whole);
      expect(whole.slice(0, -1).filter(({ status }) => status !== 200)).toEqual([]);
    });
    await fc.assert(property, seeded(30, 10_000));
  });

  test('gives each fault its status, and serves nothing after a framing error', async () => {
    const send = rawClient();
    for (const [text, statuses] of [
      ['hello\r\n\r\n', [400]],
      ['GET / HTTP/1.1\r\n\r\n', [400]],
      [`${GET}Host: other\r\n\r\n`, [400]],
      [`${GET}Name : value\r\n\r\n`, [400]],
      [`${GET}A: b\r\n folded\r\n\r\n`, [400]],
      [`${GET}A: b\rc\r\n\r\n`, [400]],
      [`${GET}Content-Length: 1\r\nContent-Length: 2\r\n\r\nab`, [400]],
      [`${GET}Content-Length: +1\r\n\r\na`, [400]],
      [`${GET}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n`, [400]],
      [`${GET}Transfer-Encoding: gzip\r\n\r\n`, [501]],
      [`${GET}Transfer-Encoding: chunked\r\n\r\n1\r\nab\r\n0\r\n\r\n`, [400]],
      [`${GET}Transfer-Encoding: chunked\r\n\r\n3e9\r\n`, [413]],
      [`${GET}Content-Length: 1001\r\nExpect: 100-continue\r\n\r\n`, [413]],
      [`${GET}A: ${'b'.repeat(70_000)}\r\n\r\n`, [431]],
      [`${GET}Content-Length: 1\r\nExpect: 100-continue\r\n\r\na`, [100, 200, 200]],
      ['PUT / HTTP/1.0\r\nContent-Length: 1\r\nExpect: 100-continue\r\n\r\na', [200]],
      [`${GET}Connection: Close\r\n\r\n`, [200]],
      ['\r\nGET http://web/teapot HTTP/1.1\r\nHost: web\r\n\r\n', [418, 200]],
      ['GET /busy HTTP/1.1\r\nHost: web\r\n\r\n', [503, 200]],
      ['GET /empty HTTP/1.1\r\nHost: web\r\n\r\n', [204, 200]],
    ] as const) {
      const answers = responsesIn(await send(`${text}${GET}\r\n`));
      expect(
        answers.map(({ status }) => status),
        text.slice(0, 200),
      ).toEqual(statuses);
    }
    expect(await send('HEAD / HTTP/1.1\r\nHost: web\r\n\r\n')).toMatch(/content-length: [1-9]\d+\r\n\r\n$/);
  });
});

test('messages that are alike share neither their headers nor their bytes', async () => {
  const on = pair((host) =>
    serveHttp(host, { port: 81 }, ({ headers, target }) => {
      headers.seen = `${headers.seen ?? ''}x`;
      return `${target} ${headers.seen}`;
    }),
  );
  const answers = await on(async (host) => {
    const web = new HttpClient(host).to('web', 81);
    const first = await web.request('/a b');
    first.headers['content-type'] = 'changed';
    const { body, headers, bytes } = await web.request('/a b');
    return [body, headers['content-type'], bytes.buffer.byteLength];
  });
  expect(answers).toEqual(['/a%20b x', 'text/plain; charset=utf-8', 8]);
});

test('a server answers thousands of requests that have arrived while it was busy', async () => {
  const on = pair((host) =>
    serveHttp(host, {}, ({ path }) => (path === '/' ? '' : host.sleep(500).then(() => ''))),
  );
  const text = await on(async (host) => {
    const connection = await host.tcp.connect('web', 80);
    connection.write(`GET /slow HTTP/1.1\nHost:\n\n${'GET / HTTP/1.1\nHost:\n\n'.repeat(2500)}`);
    connection.end();
    let all = '';
    for (let chunk; (chunk = await connection.read());) all += latin1(chunk);
    return all;
  });
  expect(text.match(/200 OK/g)).toHaveLength(2501);
});

describe('the client', () => {
  /** A server that answers every request with `script.pieces`, and counts its connections. */
  function scripted() {
    const script = { pieces: [] as string[], close: false, connections: 0 };
    const on = pair((host) =>
      host.tcp.listen(80, async (connection) => {
        script.connections++;
        while (await connection.readParagraph()) {
          for (const piece of script.pieces) {
            connection.write(bytesOf(piece));
            await host.sleep(5);
          }
          if (script.close) break;
        }
        connection.close();
      }),
    );
    return { script, on };
  }
  const OK = 'HTTP/1.1 200 OK\r\n';
  const ANSWERS = [
    `${OK}Content-Length: 5\r\n\r\nhello`,
    `HTTP/1.1 103 Early Hints\r\n\r\n${OK}Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n`,
    'HTTP/1.0 200\n\nhello',
  ];

  test('reads each framing wherever it is cut, and never takes a cut-off body for a whole one', async () => {
    const { script, on } = scripted();
    script.close = true;
    const fetch = () =>
      on((host) => new HttpClient(host).request('web').then(({ body }) => body, ignoreHostError));
    const property = fc.asyncProperty(fc.nat(2), cuts, fc.nat(), async (index, places, end) => {
      script.pieces = cut(ANSWERS[index], places);
      expect(await fetch()).toBe('hello');
      script.pieces = [ANSWERS[index].slice(0, end % ANSWERS[index].length)];
      if (index < 2) expect(await fetch()).toBeUndefined();
    });
    await fc.assert(property, seeded(20, 5000));
  });

  test('meets a damaged answer with a response or a HostError, never a status of its own', async () => {
    const { script, on } = scripted();
    const junk = fc.uint8Array({ maxLength: 3 }).map(latin1);
    const property = fc.asyncProperty(fc.nat(2), fc.nat(60), junk, async (index, at, insert) => {
      script.pieces = [ANSWERS[index].slice(0, at) + insert + ANSWERS[index].slice(at + 1)];
      const outcome = await on((host) =>
        new HttpClient(host).request('web', { timeout: 100 }).catch((error) => error),
      );
      expect(outcome instanceof Error ? outcome.constructor : HostError).toBe(HostError);
    });
    await fc.assert(property, seeded(30, 10_000));
  });

  test('keeps a connection, unless the server sent more than it should', async () => {
    const { script, on } = scripted();
    const thrice = () =>
      on(async (host) => {
        const [client, bodies] = [new HttpClient(host), [] as string[]];
        while (bodies.length < 3) bodies.push((await client.request('web')).body);
        return bodies;
      });
    script.pieces = [ANSWERS[0]];
    expect([await thrice(), script.connections]).toEqual([['hello', 'hello', 'hello'], 1]);
    script.pieces = [`${ANSWERS[0]}${OK}Content-Length: 5\r\n\r\nstale`];
    expect([await thrice(), script.connections]).toEqual([['hello', 'hello', 'hello'], 4]);
  });

  test('gives each request its own time limit, on a connection that is kept', async () => {
    const { script, on } = scripted();
    for (const [first, second] of [
      [100, 300],
      [300, 100],
    ]) {
      const waited = await on(async (host) => {
        const client = new HttpClient(host);
        script.pieces = [ANSWERS[0]];
        await client.request('web', { timeout: first });
        script.pieces = [];
        const began = host.clock.now();
        await expect(client.request('web', { timeout: second })).rejects.toMatchObject({ code: 'timeout' });
        return host.clock.now() - began;
      });
      expect(waited).toBeCloseTo(second);
    }
  });

  test('refuses a header that would add a line', async () => {
    const { on } = scripted();
    const sent = on((host) => new HttpClient(host).request('web', { headers: { a: 'b\r\nc: d' } }));
    await expect(sent).rejects.toMatchObject({ code: 'bad-header' });
  });
});

test('queries agree with URLSearchParams, both ways', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.string(), fc.constant('\ud800'));
  const property = fc.property(fc.dictionary(fc.string({ minLength: 1 }), text), (values) => {
    const reference = new URLSearchParams(values);
    expect([...new URLSearchParams(formatQuery(values))]).toEqual([...reference]);
    expect(Object.entries(parseQuery(reference.toString()))).toEqual([...reference]);
  });
  fc.assert(property, seeded());
});

test('URLs', () => {
  expect(parseUrl('HTTP://web:81?a=b c#top')).toEqual({ host: 'web', port: 81, target: '/?a=b%20c' });
  expect(parseUrl('web/é\r\n\ud800').target).toBe('/%C3%A9%0D%0A%EF%BF%BD');
  for (const url of ['', 'https://web', 'web:0', 'web:65536', 'http://me@web'])
    expect(() => parseUrl(url)).toThrow(HostError);
});

test.each([
  ['at once', (): string => JSON.parse('{')],
  ['later', async (): Promise<string> => JSON.parse('{')],
])('a handler that fails %s ends its program, and the client sees a close', async (_, handler) => {
  const lab = labOf(NETWORK);
  let code: unknown;
  lab.spawn('web', (host) => void serveHttp(host, {}, handler));
  lab.spawn('a', async (host) => {
    await new HttpClient(host).request('http://web/').catch((error: HostError) => (code = error.code));
  });
  await lab.run('wait 5s');
  expect(code).toBe('closed');
  expect(lab.failures).toMatchObject([{ node: 'web', message: expect.stringContaining('SyntaxError') }]);
});
