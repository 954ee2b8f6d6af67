import type { Scope } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import { type Flow, FlowTable } from '../flow-table.ts';
import type { TrackedConnection } from './connection.ts';
import type { Address, Ipv4 } from '../../wire/address.ts';

/** Linux's default on a large machine. */
const MAX_CONNECTIONS = 262_144;

/** Tracked connections, found by the flow of either direction, until they have been idle for too long. */
export class ConnectionTable<Kind extends Address = Ipv4> {
  /** Oldest first. Only the table writes to it. */
  readonly all = new Set<TrackedConnection<Kind>>();
  private readonly byProtocol = new Map<number, FlowTable<TrackedConnection<Kind>>>();

  constructor(
    private readonly scope: Scope,
    private readonly onRemoved: (connection: TrackedConnection<Kind>) => void,
  ) {}

  find(protocol: number, flow: Flow<Kind>): TrackedConnection<Kind> | undefined {
    return this.byProtocol.get(protocol)?.get(flow);
  }

  /** Returns why not, if it cannot. Call `keep` next. */
  add(connection: TrackedConnection<Kind>): string | undefined {
    const { protocol, original, reply } = connection;
    if (this.all.size === MAX_CONNECTIONS) return `the table of ${MAX_CONNECTIONS} is full`;
    if (this.find(protocol, reply)) return 'its answers would look like those of another';
    const flows = this.byProtocol.get(protocol) ?? new FlowTable();
    this.byProtocol.set(protocol, flows);
    flows.add(original, connection);
    flows.add(reply, connection);
    this.all.add(connection);
    connection.expiry = this.scope.timer('connection expiry', () => this.expire(connection));
    return undefined;
  }

  /** The timer is moved only when it would fire too late, which saves that work on most packets. */
  keep(connection: TrackedConnection<Kind>, lifetime: Nanos): void {
    connection.expiresAt = this.scope.sim.now + lifetime;
    if (connection.expiry!.remaining > lifetime) connection.expiry!.restart(lifetime);
  }

  remove(connection: TrackedConnection<Kind>): void {
    const flows = this.byProtocol.get(connection.protocol)!;
    flows.delete(connection.original);
    flows.delete(connection.reply);
    this.all.delete(connection);
    connection.expiry!.stop();
    connection.expiry = undefined;
    this.onRemoved(connection);
  }

  removeAll(matches: (connection: TrackedConnection<Kind>) => boolean): void {
    for (const connection of this.all) if (matches(connection)) this.remove(connection);
  }

  private expire(connection: TrackedConnection<Kind>): void {
    const remaining = connection.expiresAt - this.scope.sim.now;
    if (remaining > 0) connection.expiry!.restart(remaining);
    else this.remove(connection);
  }
}
