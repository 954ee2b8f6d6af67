// What the clients send, and what they expect. You need not change this file.
import { type Host, serveRpc } from 'hoplab/host';

/** Times are in milliseconds. */
export interface Settings {
  members: string[];
  heartbeat: number;
  timeout: number;
}

/** A client numbers its commands from 1, has one open at a time, and sends it again until it is answered. */
export type Command = { client: string; sequence: number; key: string } & (
  | { op: 'get' }
  | { op: 'put'; value: string }
  | { op: 'cas'; expected: string | null; value: string }
);

export type Result = string | boolean | null;

/** A server that does not lead says so, and who does if it knows. */
export type Answer = { done: true; result: Result } | { done: false; leader?: string };

/** The state machine. */
export class Store {
  readonly values = new Map<string, string>();

  perform(command: Command): Result {
    const found = this.values.get(command.key) ?? null;
    if (command.op === 'get') return found;
    if (command.op === 'cas' && found !== command.expected) return false;
    this.values.set(command.key, command.value);
    return command.op === 'cas' ? true : null;
  }
}

export function serveClients(host: Host, store: Store, submit: (command: Command) => Answer | Promise<Answer>): void {
  serveRpc(host, { port: 7410 }, { submit, peek: (key: string) => store.values.get(key) ?? null });
}
