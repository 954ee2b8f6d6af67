// A node's virtual routers, and the checks that an advertisement must pass (RFC 5798 §7.1).
import type { Daemon, DaemonContext, TableProtocol } from '../../feature/feature.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import { MALFORMED } from '../../stack/events.ts';
import type { IpPacket } from '../../stack/ipv4/input.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { ipTtl, PROTOCOL_VRRP } from '../../wire/ipv4.ts';
import { type Advertisement, decodeVrrp, OWNER_PRIORITY, VRRP_GROUP, VRRP_TTL } from '../../wire/vrrp.ts';
import { ADVERTISEMENT_REFUSED } from './events.ts';
import { VirtualRouter } from './router.ts';
import { readRouters, routerKey, type RouterRow } from './tables.ts';

type Terms = Pick<Advertisement, 'version' | 'centiseconds' | 'password'>;

/** Why one router discards what another sends. It completes "the advertisement ...". */
export function mismatch(own: Terms, other: Terms): string | undefined {
  if (other.version !== own.version) return `is of version ${other.version}, not ${own.version}`;
  if (own.version === 3) return undefined;
  if (other.password !== own.password) return 'has another password';
  if (other.centiseconds === own.centiseconds) return undefined;
  return `has an interval of ${other.centiseconds / 100}s, not ${own.centiseconds / 100}s`;
}

class VrrpDaemon implements Daemon<RouterRow[]> {
  /** By `routerKey`. */
  readonly routers = new Map<string, VirtualRouter>();
  private readonly kernel: Kernel;
  private readonly scope: Scope;
  private readonly review: Timer;

  constructor({ kernel, scope }: DaemonContext, rows: RouterRow[]) {
    this.kernel = kernel;
    this.scope = scope;
    kernel.ip.listen(scope, PROTOCOL_VRRP, (packet) => this.receive(packet));
    // Not at once, since the routers change devices themselves.
    this.review = scope.timer('vrrp devices', () => this.routers.forEach((router) => router.review()));
    kernel.interfaceChanged.on(scope, () => this.review.start(0));
    this.reconfigure(rows);
  }

  reconfigure(rows: RouterRow[]): void {
    const wanted = new Map(rows.map((row) => [routerKey(row), row]));
    for (const [key, router] of this.routers) {
      if (wanted.has(key)) continue;
      router.shutDown('it was removed');
      this.routers.delete(key);
    }
    for (const [key, row] of wanted) {
      const router = this.routers.get(key) ?? new VirtualRouter(this.kernel, this.scope, row);
      this.routers.set(key, router);
      router.reconfigure(row);
      router.review();
    }
  }

  stop(): void {
    this.reconfigure([]);
  }

  pending(since: Nanos): string | undefined {
    if (this.review.running) return 'VRRP is looking at its devices';
    const row = [...this.routers.values()].find((router) => !router.isSettled(since))?.row;
    return row && `virtual router ${row.id} on ${row.dev} is not yet sure of its master`;
  }

  private receive({ frame, iface, source, destination, payload }: IpPacket): void {
    const { kernel } = this;
    const result = decodeVrrp(payload, source, destination);
    if (!result.ok) return kernel.drop(frame, MALFORMED, { format: 'VRRP', fault: result.reason });
    const message = result.value;
    const router = this.routers.get(routerKey({ dev: iface.name, id: message.id }));
    if (!router) return;
    let fault = mismatch(router.row, message);
    if (destination === VRRP_GROUP && ipTtl(frame.bytes) !== VRRP_TTL) fault = `has a TTL below ${VRRP_TTL}`;
    else if (router.priority === OWNER_PRIORITY) fault ??= 'is for an address that this node owns';
    if (fault === undefined) router.receive(message, source);
    else kernel.drop(frame, ADVERTISEMENT_REFUSED, { source, fault });
  }
}

export const VRRP: TableProtocol<RouterRow[], VrrpDaemon> = {
  read: readRouters,
  start: (context, rows) => new VrrpDaemon(context, rows),
};
