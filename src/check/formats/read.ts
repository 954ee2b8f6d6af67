import type { Nanos } from '../../sim/time.ts';
import { MEBIBYTE, readText } from '../../text/files.ts';
import { InputError, refusal } from '../../text/problem.ts';
import type { History, Request } from '../history.ts';
import { type Pending, Recorder } from '../recorder.ts';
import { BadLine, type HistoryEvent } from './event.ts';
import { checkHeader, HEADER, parseHoplabLine } from './hoplab.ts';
import { LOG_LINE, parseEdnLine, parseLogLine } from './jepsen.ts';

const MAX_HISTORY_BYTES = 256 * MEBIBYTE;

type LineParser = (line: string) => HistoryEvent | undefined;

/** Pairs each completion with its client's open invocation. */
class Replay {
  private time: Nanos | undefined;
  private latest = -Infinity;
  private readonly open = new Map<string, { request: Request; pending: Pending }>();
  readonly recorder = new Recorder(() => this.time);

  add(event: HistoryEvent, line: number): void {
    const { client, time } = event;
    if (time !== undefined && time < this.latest)
      throw new BadLine('time goes backwards; events must be in order');
    this.time = time;
    this.latest = time ?? this.latest;
    if (event.type === 'invoke') {
      this.open.set(client, {
        request: event.request,
        pending: this.recorder.invoke(client, event.request, line),
      });
      return;
    }
    const open = this.open.get(client);
    if (!open) throw new BadLine('this client has no operation open; each runs one at a time');
    const { request, pending } = open;
    const { kind = request.kind, key = request.key } = event.echo ?? {};
    if (kind !== request.kind || key !== request.key) {
      throw new BadLine(`this does not match the ${request.kind} that the client has open`);
    }
    if (event.type === 'ok' && kind === 'read' && event.result === undefined) {
      throw new BadLine('a read that succeeds needs a `value`, which is null if it found nothing');
    }
    this.open.delete(client);
    pending[event.type](event.result);
  }
}

function foreignParser(firstLine: string): LineParser | undefined {
  if (/^\{\s*:/.test(firstLine)) return parseEdnLine;
  if (firstLine.startsWith('{')) return undefined;
  if (LOG_LINE.test(firstLine)) return parseLogLine;
  throw new BadLine(`not a history: expected ${HEADER}, a line of a Jepsen log or an EDN map`);
}

/** A history in any of the three formats; its first line tells which. */
export function parseHistory(text: string, file: string): History {
  const replay = new Replay();
  let parse: LineParser | undefined;
  for (const [index, untrimmed] of text.split(/\r\n?|\n/).entries()) {
    const line = untrimmed.trim();
    if (line === '') continue;
    try {
      parse ??= foreignParser(line);
      if (parse) {
        const event = parse(line);
        if (event) replay.add(event, index + 1);
      } else {
        checkHeader(line);
        parse = parseHoplabLine;
      }
    } catch (error) {
      if (!(error instanceof BadLine)) throw error;
      throw new InputError([{ severity: 'error', file, line: index + 1, message: error.message }]);
    }
  }
  const { history } = replay.recorder;
  if (history.length === 0) throw refusal(file, 'the history has no operations');
  return history;
}

export function readHistory(file: string): History {
  return parseHistory(readText(file, MAX_HISTORY_BYTES), file);
}
