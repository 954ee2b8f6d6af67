// A replica's tie to one source: an I/O thread that fills a relay log, and an applier that empties it.
import {
  type DurableMap,
  type Host,
  HostError,
  mergeVectors,
  type RpcClient,
} from '../../../../host/index.ts';
import { gtidOf, isAmong } from '../gtids.ts';
import type { BinlogEntry, BinlogEvent, ChannelStatus, ServerApi } from '../protocol.ts';
import type { Database } from './database.ts';
import { RelayLog } from './relay-log.ts';
import type { ServerSettings } from './settings.ts';

/** A new connection asks for few events and then for more, so that it also gets on over a slow path. */
const BATCH = { first: 16, most: 256 };
const RETRY = 200;

/** What a channel keeps on disk, beside its relay log. */
interface ChannelState {
  readonly source: string;
  /** How far the source's binlog has been read. */
  readonly position: number;
  /** Whether each thread is meant to run. */
  readonly io: boolean;
  readonly applier: boolean;
}

export interface ChannelContext {
  readonly host: Host;
  readonly settings: ServerSettings;
  readonly database: Database;
  readonly rpc: RpcClient<ServerApi>;
  readonly states: DurableMap<ChannelState>;
  epoch(): number;
}

export class Channel {
  readonly relay: RelayLog;
  /** Rises at each order. An I/O thread that wakes to find it changed has been replaced. */
  private generation = 0;
  private connected = false;
  private applying = false;
  private ioError: string | undefined;
  private applyError: string | undefined;
  /** How far this clock was ahead of the source's when it connected. */
  private skew = 0;

  constructor(
    private readonly context: ChannelContext,
    readonly id: string,
  ) {
    this.relay = new RelayLog(context.host, `mysql.relay.${id}`);
    this.change({});
  }

  get state(): ChannelState {
    return this.context.states.get(this.id)!;
  }

  /** A thread that has failed, and is still meant to run, tries again. */
  change(change: Partial<ChannelState>): void {
    this.context.states.set(this.id, { ...this.state, ...change });
    const generation = ++this.generation;
    this.connected = false;
    this.ioError = this.applyError = undefined;
    if (this.state.io) void this.receive(generation);
    void this.apply();
  }

  close(): void {
    this.generation++;
    this.relay.clear();
    this.context.states.delete(this.id);
  }

  skip(): void {
    if (this.applyError === undefined) return;
    this.applyFirst({ ...this.relay.first!.event, steps: [] });
    this.change({});
  }

  status(): ChannelStatus {
    const { source, position, io, applier } = this.state;
    const connection = this.connected ? 'running' : 'connecting';
    return {
      source,
      io: this.ioError ? 'failed' : io ? connection : 'stopped',
      applier: this.applyError ? 'failed' : applier ? 'running' : 'stopped',
      readPosition: position,
      appliedPosition: this.relay.first?.start ?? position,
      relayed: this.relay.length,
      secondsBehindMaster: this.secondsBehind(),
      problem: this.applyError ?? this.ioError,
    };
  }

  /** As MySQL has it: the age of the event being applied. It knows nothing of events that have not arrived. */
  private secondsBehind(): number | null {
    const { first } = this.relay;
    if (this.applyError || !this.state.applier) return null;
    if (!first) return this.connected ? 0 : null;
    return Math.max(0, Math.round(this.ageOf(first.event))) / 1000;
  }

  private ageOf({ time }: BinlogEvent): number {
    return this.context.host.clock.now() - this.skew - time;
  }

  /** The I/O thread. It syncs the relay log before each request, since the request acknowledges it. */
  private async receive(generation: number): Promise<void> {
    const { host, settings, database, rpc } = this.context;
    const { source } = this.state;
    const server = rpc.to(source, { bulk: true });
    let limit = BATCH.first;
    await host.disk.sync();
    while (generation === this.generation) {
      if (this.relay.length >= settings.retain) {
        await host.sleep(RETRY);
        continue;
      }
      const after = settings.gtid
        ? mergeVectors(database.binlog.executed, this.relay.gtids)
        : this.state.position;
      try {
        const { entries, now } = await server.dump({
          epoch: this.context.epoch(),
          after,
          limit,
          wait: this.connected,
        });
        if (generation !== this.generation) return;
        if (!this.connected) {
          host.log(`replicates from ${source}`);
          this.skew = host.clock.now() - now;
          this.connected = true;
        }
        limit = Math.min(2 * limit, BATCH.most);
        if (entries.length > 0) await this.store(entries);
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        if (generation !== this.generation) return;
        if (this.connected || error.code === 'bad-position')
          host.log(`has lost its source: ${error.message}`);
        this.connected = false;
        limit = BATCH.first;
        if (error.code === 'bad-position') return void (this.ioError = error.message);
        await host.sleep(RETRY);
      }
    }
  }

  private store(entries: readonly BinlogEntry[]): Promise<void> {
    const { host, settings, states } = this.context;
    let start = this.state.position;
    for (const { position, event } of entries) {
      // An event must not go round a circle for ever. With GTIDs, the applier knows it again.
      if (settings.gtid || event.origin !== host.name) this.relay.push({ start, position, event });
      start = position;
    }
    states.set(this.id, { ...this.state, position: start });
    void this.apply();
    return host.disk.sync();
  }

  /** The transaction that the applier may take up. */
  private get next(): BinlogEvent | undefined {
    return this.relay.first && this.state.applier && !this.applyError ? this.relay.first.event : undefined;
  }

  /** The applier. It runs until the relay log is empty, or a transaction fails. */
  private async apply(): Promise<void> {
    if (this.applying) return;
    const { host, settings } = this.context;
    this.applying = true;
    for (let event = this.next; event; event = this.next) {
      if (!this.isExecuted(event)) {
        if (settings.delay > 0) await host.sleep(Math.max(0, settings.delay - this.ageOf(event)));
        if (settings.applyTime > 0) await host.work(settings.applyTime);
      }
      try {
        if (event === this.next) this.applyFirst(event);
      } catch (error) {
        if (!(error instanceof HostError)) throw error;
        this.applyError = `${gtidOf(event)}: ${error.message}`;
        host.log(`stops applying at ${this.applyError}`);
      }
    }
    this.applying = false;
  }

  private isExecuted(event: BinlogEvent): boolean {
    return this.context.settings.gtid && isAmong(this.context.database.binlog.executed, event);
  }

  private applyFirst(event: BinlogEvent): void {
    if (!this.isExecuted(event)) this.context.database.apply(event, this.state.source);
    this.relay.dropFirst();
  }
}
