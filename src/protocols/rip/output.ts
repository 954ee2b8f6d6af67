// What a router sends: requests, and regular and triggered updates (RFC 2453 §3.10).
import type { Random } from '../../sim/random.ts';
import type { Timer } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { UdpSocket } from '../../stack/udp.ts';
import type { Address } from '../../wire/address.ts';
import { INTERNETWORK_CONTROL } from '../../wire/diffserv.ts';
import type { RipEntry, RipMessage } from '../../wire/rip.ts';
import type { RipDaemon } from './daemon.ts';
import type { RipInterface } from './interface.ts';
import type { RipRoute } from './table.ts';

/** A regular update is early or late by up to this share of its interval: 5 s in 30 (§3.8). */
export const JITTER = 1 / 6;
/** After a triggered update, the next waits for a random time in this range (§3.10.1). */
const HOLD = { least: SECOND, most: 5 * SECOND };

export interface Audience {
  readonly iface: RipInterface;
  readonly address: Address;
  readonly port?: number;
  readonly source?: Address;
}

export class Output {
  /** When it sent its last two regular updates. */
  updateTimes: readonly Nanos[] = [];
  readonly regular: Timer;
  private readonly triggered: Timer;
  private heldUntil: Nanos = 0;
  private readonly random: Random;

  constructor(
    private readonly rip: RipDaemon,
    private readonly socket: UdpSocket,
  ) {
    const { scope } = socket;
    this.random = rip.kernel.random(rip.version.name);
    this.regular = scope.timer('rip update', () => this.sendRegular());
    this.triggered = scope.timer('rip triggered update', () => this.sendTriggered());
  }

  /** Sets the time of the next regular update. */
  schedule(): void {
    const spread = JITTER * (2 * this.random.fraction() - 1);
    this.regular.restart(Math.round(this.rip.config.update * (1 + spread)));
  }

  trigger(): void {
    if (!this.triggered.running) this.triggered.restart(Math.max(0, this.heldUntil - this.rip.now));
  }

  /** The group, from each of the interface's subnets, and the neighbours that are configured there. */
  audiencesOn(iface: RipInterface): Audience[] {
    const { version, config } = this.rip;
    const sources = iface.speaking ? [...iface.sources.values()] : [];
    return [
      ...sources.map((source) => ({ iface, address: version.group, source })),
      ...config.neighbors.filter((address) => iface.onLink(address)).map((address) => ({ iface, address })),
    ];
  }

  request(audience: Audience): void {
    this.send(audience, { command: 'request', entries: [], wholeTable: true });
  }

  advertise(audience: Audience, routes: Iterable<RipRoute>): void {
    const entries: RipEntry[] = [];
    for (const route of routes) {
      const offer = audience.iface.offer(route);
      if (typeof offer !== 'string' && !('permitted' in offer)) entries.push(offer);
    }
    this.respond(audience, entries);
  }

  respond(audience: Audience, entries: readonly RipEntry[]): void {
    const { settings, device } = audience.iface;
    for (const part of this.rip.version.split(entries, settings.authentication, device))
      this.send(audience, { command: 'response', entries: part });
  }

  private sendRegular(): void {
    this.schedule();
    this.updateTimes = [...this.updateTimes.slice(-1), this.rip.now];
    this.triggered.stop();
    this.update([...this.rip.table.routes.values()]);
  }

  private sendTriggered(): void {
    this.heldUntil =
      this.rip.now + Math.round(HOLD.least + this.random.fraction() * (HOLD.most - HOLD.least));
    this.update([...this.rip.table.changed]);
  }

  private update(routes: readonly RipRoute[]): void {
    this.rip.table.changed.clear();
    for (const iface of this.rip.interfaces.values()) {
      for (const audience of this.audiencesOn(iface)) this.advertise(audience, routes);
    }
  }

  private send({ iface, address, port, source }: Audience, message: RipMessage): void {
    const { version, now } = this.rip;
    const bytes = version.encode(message, iface.settings.authentication, Math.floor(now / SECOND));
    const options = {
      iface: iface.device,
      source,
      ttl: version.hopLimit,
      typeOfService: INTERNETWORK_CONTROL,
    };
    this.socket.send(address, port ?? version.port, bytes, options);
  }
}
