import type { Nanos } from '../../sim/time.ts';
import type { History, Request } from '../history.ts';
import { type Pending, Recorder } from '../recorder.ts';
import { BadLine, type HistoryEvent } from './event.ts';
import { HEADER, HOPLAB } from './hoplab.ts';
import { JEPSEN_FILES, jepsenFormats } from './jepsen.ts';
import { registerEvents } from './jepsen-registers.ts';
import { readEvents, readHistoryText } from './lines.ts';

/** Pairs each completion with its client's open invocation. */
class Replay {
  private time: Nanos | undefined;
  private latest = -Infinity;
  private readonly open = new Map<string, { request: Request; pending: Pending }>();
  readonly recorder = new Recorder(() => this.time);

  add(event: HistoryEvent, line: number): void {
    const { client, time } = event;
    if (time !== undefined && time < this.latest)
      throw new BadLine('time goes backwards. Events must be in order.');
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
    if (!open) throw new BadLine('this client has no operation open. Each runs one at a time.');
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

/** A history in any of the formats; its text tells which. */
export function parseHistory(text: string, file: string): History {
  const replay = new Replay();
  const [json, ...others] = jepsenFormats(registerEvents);
  const source = { formats: [json, HOPLAB, ...others], expected: `${HEADER}, or ${JEPSEN_FILES}` };
  readEvents(text, file, source, (event, line) => replay.add(event, line));
  return replay.recorder.history;
}

export function readHistory(file: string): History {
  return parseHistory(readHistoryText(file), file);
}
