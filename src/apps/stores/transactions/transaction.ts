// A transaction as its client sees it. This record, and nothing that a server claims, is what gets checked.
import { StepError } from '../../../feature/command.ts';
import { type Host, HostError, ignoreHostError, RpcClient } from '../../../host/index.ts';
import type { Process } from '../../../host/process.ts';
import {
  ABORTED,
  againIfRestarted,
  type Declaration,
  type Item,
  type TransactionService,
} from './protocol.ts';
import type { ServerSettings } from './server/settings.ts';

/** What runs on a client's node. */
export function clientProgram(host: Host): object {
  const rpc = new RpcClient<TransactionService>(host, { port: 0 });
  return {
    send(server: string, method: string, args: unknown[], deadline: number): Promise<unknown> {
      const call = (): Promise<unknown> => rpc.call(server, method, args, { deadline });
      return method === 'open' ? againIfRestarted(call) : call();
    },
  };
}

/** What a node's transactions share. */
export interface Client {
  readonly node: string;
  readonly process: Process;
  opened: number;
  /** The newest version that it has read or written. */
  newest: number;
}

type Operation =
  | { readonly kind: 'read'; readonly key: string; readonly item: Item }
  | { readonly kind: 'write'; readonly key: string; readonly value: number };

export class ClientTransaction {
  readonly id: string;
  readonly operations: Operation[] = [];
  /** Known once it has committed. */
  version: number | undefined;
  /** Why it aborted, or why the outcome is unknown, as `cause: detail`. */
  reason: string | undefined;
  /** The call that has not been answered yet. */
  awaiting: string | undefined;
  private ending: 'committed' | 'aborted' | 'unknown' | undefined;

  constructor(
    readonly client: Client,
    readonly coordinator: string,
    private readonly settings: ServerSettings,
  ) {
    this.id = `${client.node}-${++client.opened}`;
  }

  /** One whose client has crashed before `close` can never commit. */
  get outcome(): 'open' | 'committed' | 'aborted' | 'unknown' {
    return this.ending ?? (this.client.process.state === 'stopped' && !this.awaiting ? 'aborted' : 'open');
  }

  get cause(): string | undefined {
    return this.reason?.split(':')[0];
  }

  // Once the transaction has ended, these do nothing.

  async open(declaration: Declaration, after = this.client.newest): Promise<void> {
    await this.call('open', 'open', { ...declaration, after });
  }

  async read(key: string): Promise<number | undefined> {
    const item = (await this.call('read', `read ${key}`, key)) as Item | undefined;
    if (this.outcome !== 'open') return undefined;
    if (typeof item?.value !== 'number' || typeof item.version !== 'number')
      throw this.nonsense('read', '{ value, version, writer }');
    this.operations.push({ kind: 'read', key, item });
    this.client.newest = Math.max(this.client.newest, item.version);
    return item.value;
  }

  async write(key: string, value: number): Promise<void> {
    await this.call('write', `write ${key}`, key, value);
    if (this.outcome === 'open') this.operations.push({ kind: 'write', key, value });
  }

  async close(): Promise<void> {
    if (this.outcome !== 'open') return;
    const version = await this.call('close', 'close');
    if (this.ending) return;
    if (typeof version !== 'number' || !(version > 0)) throw this.nonsense('close', 'a version above 0');
    this.ending = 'committed';
    this.version = version;
    this.client.newest = Math.max(this.client.newest, version);
  }

  /** Resolves when the server has heard, or has been given long enough. */
  async abort(reason = 'given up: its client aborted it'): Promise<void> {
    if (this.outcome !== 'open') return;
    this.end('aborted', reason);
    await this.send('abort', [], this.settings.timeout).catch(ignoreHostError);
  }

  private async call(method: keyof TransactionService, words: string, ...args: unknown[]): Promise<unknown> {
    if (this.outcome !== 'open') return undefined;
    const { idle, timeout, members } = this.settings;
    this.awaiting = words;
    try {
      // Longer than a living coordinator takes, so that its reason is the one given.
      return await this.send(method, args, idle + (members.length + 1) * timeout);
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      if (error.code === 'no-method') throw this.nonsense(method, 'an answer');
      if (error.code === ABORTED) this.end('aborted', error.message);
      else if (method === 'close') this.end('unknown', `no answer: ${error.message}`);
      else void this.abort(`no answer: ${error.message}`);
      return undefined;
    } finally {
      this.awaiting = undefined;
    }
  }

  private send(method: string, args: unknown[], deadline: number): Promise<unknown> {
    return this.client.process.call(
      'send',
      `${this.coordinator}:${this.settings.port}`,
      method,
      [this.id, ...args],
      deadline,
    );
  }

  private end(outcome: 'aborted' | 'unknown', reason: string): void {
    this.ending ??= outcome;
    this.reason ??= reason;
  }

  private nonsense(method: string, wanted: string): StepError {
    const message = `\`${method}\` on ${this.coordinator} must give ${wanted}`;
    this.end(method === 'close' ? 'unknown' : 'aborted', `bad answer: ${message}`);
    return new StepError(message);
  }
}
