// Stands between a node's standard input and output, and the network.
import { startGuest } from '../../../host/guest/start.ts';
import type { Guest, Handle, System } from '../../../host/guest/system.ts';
import { type Host, pack, unpack } from '../../../host/index.ts';
import type { Launcher } from '../../../host/process.ts';
import {
  LAST_WORDS,
  LONGEST_OUTPUT_LINE,
  STDIN,
  type StdioLauncher,
  type StdioSettings,
} from '../../../host/stdio.ts';
import { MEBIBYTE } from '../../../text/files.ts';
import { type Body, type Message, readMessage } from '../protocol.ts';
import { Caller } from './caller.ts';
import { type Directory, placeOf } from './directory.ts';
import { Post, type Tell } from './post.ts';

interface RelayOptions {
  readonly directory: Directory;
  readonly tell: Tell;
  /** Is given each line of standard error, whole. */
  readonly hearError: (line: string) => void;
}

const LONGEST_LAST_WORD = 200;

/** A storm of messages would all but stop the lab's clock. */
const MOST_LINES_A_SECOND = 50_000;
const FLOODING = `it printed more than ${MOST_LINES_A_SECOND} lines in one second: does it pass on what it has passed on before?`;

class Relay {
  private readonly post: Post;
  private readonly caller: Caller;
  private readonly id: string;
  /** The client that sets this node up. It lives here, so that no network can lose `init`. */
  private readonly usher: string;
  private delivered = 0;
  private second = 0;
  private linesThisSecond = 0;

  constructor(
    private readonly host: Host,
    private readonly options: RelayOptions,
    private readonly write: (line: string) => void,
  ) {
    const { directory, tell } = options;
    const index = directory.members.indexOf(host.name);
    const receive = this.receive.bind(this);
    this.id = directory.ids[index];
    this.usher = `c${index}`;
    this.post = new Post(host, { directory, role: 'node', tell, receive });
    this.caller = new Caller(host, (line, message) => this.handOver(line, message, receive));
  }

  /** What is wrong with the line, if anything. */
  print(written: string): string | undefined {
    const second = Math.floor(this.host.clock.monotonic() / 1000);
    this.linesThisSecond = second === this.second ? this.linesThisSecond + 1 : 1;
    this.second = second;
    if (this.linesThisSecond > MOST_LINES_A_SECOND) return FLOODING;
    if (written.length > LONGEST_OUTPUT_LINE)
      return `it printed a line of more than ${LONGEST_OUTPUT_LINE / MEBIBYTE} MiB`;
    const line = written.trim();
    if (line === '') return undefined;
    const message = readMessage(line, (id) => placeOf(id, this.options.directory) !== undefined);
    if (typeof message === 'string') return message;
    if (message.dest === this.usher) this.handOver(line, message, this.caller.receive.bind(this.caller));
    else this.post.send(line, message);
    return undefined;
  }

  request(body: Body, timeout: number): unknown {
    return this.caller.request(this.usher, this.id, body, timeout);
  }

  /** Maelstrom numbers each message that it delivers, and some nodes require that. */
  private receive(line: string, message: Message): void {
    this.write(message.id === undefined ? `{"id":${this.delivered},${line.slice(1)}` : line);
    this.delivered++;
  }

  private handOver(line: string, message: Message, to: (line: string, message: Message) => void): void {
    for (const sent of [true, false]) this.options.tell({ sent, id: this.usher, message, line });
    to(line, message);
  }
}

function startRelayed(
  start: Awaited<ReturnType<StdioLauncher>>,
  system: System,
  settings: string,
  options: RelayOptions,
): Guest {
  let relay!: Relay;
  const { log } = unpack(settings) as StdioSettings;
  const timers = new Set<Handle>();
  const lastWords: string[] = [];
  const write = (line: string): void => node.deliver(STDIN, [line]);
  const program = (host: Host): object => (relay = new Relay(host, options, write));
  const guest = startGuest(system, program, pack(undefined));
  const node = start(
    {
      ...system,
      timer(delay) {
        const handle = system.timer(delay);
        timers.add(handle);
        return handle;
      },
      close: (handle) => timers.delete(handle) && system.close(handle),
      print(line) {
        const fault = relay.print(line);
        if (fault !== undefined) system.fail(fault, '');
      },
      printError(line) {
        if (lastWords.push(line) > LAST_WORDS) lastWords.shift();
        if (!log) return;
        system.log(line);
        options.hearError(line);
      },
      // With a stack, the place of the fault says more than the log does.
      fail(message, stack) {
        const quoted = lastWords.map((line) => `\n  ${line.slice(0, LONGEST_LAST_WORD)}`).join('');
        system.fail(stack || !quoted ? message : `${message}. Its log ends with:${quoted}`, stack);
      },
    },
    settings,
  );
  return {
    inspect: guest.inspect.bind(guest),
    deliver: (handle, values) => (timers.delete(handle) ? node : guest).deliver(handle, values),
  };
}

/** One process that holds both the node and its relay. Its settings are the node's. */
export function relayed(launcher: StdioLauncher, options: RelayOptions): Launcher {
  return async (scope) => {
    const start = await launcher(scope);
    return (system, settings) => startRelayed(start, system, settings, options);
  };
}
