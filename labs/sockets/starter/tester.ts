// An awkward client and an awkward server. In its texts, `~` stands for CR LF. You may not change this file.
import { type Connection, type Host, ignoreHostError, joinBytes, toBytes, toText } from 'hoplab/host';

interface Options {
  /** Sends this many bytes at a time. */
  piece?: number;
  /** The milliseconds between two pieces. */
  gap?: number;
  /** What it does with the connection afterwards. By default it leaves it open. */
  then?: 'close' | 'reset';
  /** As a client: the first request is a HEAD, so its response has no body. */
  head?: boolean;
  /** As a server: it waits this many milliseconds first. */
  delay?: number;
}

const GAP = 2;
const PATIENCE = 200;
const LONGEST_WAIT = 20_000;

const shown = (bytes: Uint8Array): string => toText(bytes).replaceAll('\r\n', '~');

/** Each response as its status, with the body if that is 200. */
function describe(stream: Uint8Array, head: boolean): string[] {
  if (stream.length === 0) return [];
  const end = String.fromCharCode(...stream.subarray(0, 2000)).indexOf('\r\n\r\n') + 4;
  const text = toText(stream.subarray(0, end));
  const status = end > 3 && /^HTTP\/1\.1 (\d{3})[ \r]/.exec(text)?.[1];
  if (!status) return [`not the head of a response: ${shown(stream)}`];
  const length = Number(/\r\ncontent-length: *(\d+) *\r/i.exec(text)?.[1]);
  if (Number.isNaN(length)) return [`${status} with no Content-Length`];
  if (head)
    return [status === '200' ? `200 of ${length} bytes` : status, ...describe(stream.subarray(end), false)];
  if (stream.length < end + length) return [`${status} with less of a body than its Content-Length`];
  const body = shown(stream.subarray(end, end + length));
  return [status === '200' ? `200 ${body}` : status, ...describe(stream.subarray(end + length), false)];
}

export default function (host: Host) {
  async function dribble(
    connection: Connection,
    text: string,
    { piece = Infinity, gap = GAP, then }: Options,
  ): Promise<void> {
    const bytes = toBytes(text.replaceAll('~', '\r\n'));
    for (let at = 0; at < bytes.length; at += piece) {
      connection.write(bytes.slice(at, at + piece));
      await host.sleep(gap);
    }
    if (then === 'close') connection.end();
    if (then === 'reset') connection.abort();
  }

  // The client.

  let latest: { connection: Connection; parts: Uint8Array[]; open: boolean };

  async function collect(own: typeof latest): Promise<void> {
    try {
      for (let part; (part = await own.connection.read());) own.parts.push(part);
    } finally {
      own.open = false;
    }
  }

  /** What has come on the latest connection since the last answer, after this many milliseconds more. */
  async function listen(time: number, head = false) {
    await host.sleep(time);
    const responses = describe(joinBytes(latest.parts.splice(0)), head).join(', ') || 'none';
    return { responses, connection: latest.open ? 'open' : 'closed' };
  }

  /** Sends on the latest connection. */
  async function more(text: string, options: Options = {}) {
    await dribble(latest.connection, text, options).catch(ignoreHostError);
    return listen(PATIENCE, options.head);
  }

  async function send(text: string, options: Options = {}) {
    latest = { connection: await host.tcp.connect('web', 80), parts: [], open: true };
    collect(latest).catch(ignoreHostError);
    return more(text, options);
  }

  // The server.

  const prepared = new Map<string, [string, Options]>();
  const requests: { line: string; host?: string; closed: string }[] = [];

  async function answer(connection: Connection): Promise<void> {
    host.after(LONGEST_WAIT, () => connection.abort());
    const [line = '', ...headers] = (await connection.readParagraph()) ?? [];
    const named = headers.find((header) => /^host:/i.test(header));
    const request = { line, host: named?.slice(5).trim(), closed: 'not yet' };
    requests.push(request);
    const [text, options] = prepared.get(line.split(' ')[1]) ?? [
      'HTTP/1.1 404 Not Found~Content-Length: 0~~',
      {},
    ];
    await host.sleep(options.delay ?? 0);
    await dribble(connection, text, options);
    const sentAt = host.clock.monotonic();
    try {
      while (await connection.read());
    } finally {
      request.closed = host.clock.monotonic() - sentAt < PATIENCE ? 'at once' : 'late';
      connection.close();
    }
  }

  for (const port of [80, 8080]) host.tcp.listen(port, answer);

  return {
    send,
    more,
    listen,
    serve: (path: string, text: string, options: Options = {}) => void prepared.set(path, [text, options]),
    /** The requests that the server has had, and when the client closed each connection. */
    seen: () => host.sleep(PATIENCE).then(() => requests),
  };
}
