// One node's part in one virtual router: the state machine of RFC 5798 §6.4.
import { isDeepStrictEqual } from 'node:util';
import { CENTISECOND } from '../../feature/virtual-routers.ts';
import type { Scope, Timer } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { formatAddress, type Ipv4, UNSPECIFIED } from '../../wire/address.ts';
import { INTERNETWORK_CONTROL } from '../../wire/diffserv.ts';
import { PROTOCOL_VRRP } from '../../wire/ipv4.ts';
import {
  type Advertisement,
  encodeVrrp,
  OWNER_PRIORITY,
  RESIGNING_PRIORITY,
  virtualMac,
  VRRP_GROUP,
  VRRP_TTL,
} from '../../wire/vrrp.ts';
import { announce, macvlanFor, takeDuty } from './duty.ts';
import { STATE_CHANGED } from './events.ts';
import type { Macvlan } from './macvlan.ts';
import type { RouterRow } from './tables.ts';

type State = 'initialize' | 'backup' | 'master';

/** After this many advertisements all have heard a master, although the first may have been under way before. */
const ENOUGH_TO_SETTLE = 2;

export class VirtualRouter {
  state: State = 'initialize';
  changedAt: Nanos = 0;
  /** The primary address of the master, as far as it knows. */
  master: Ipv4 | undefined;
  masterCentiseconds: number;
  readonly counts = { sent: 0, received: 0, announced: 0, transitions: 0 };
  /** Its one timer: a master's until it advertises, and a backup's until it gives the master up. */
  private readonly timer: Timer;
  /** Open while it is a master or a backup, on this device. */
  private running: { scope: Scope; device: Device } | undefined;
  private duty: Scope | undefined;
  /** When the master's latest advertisements were sent or heard. */
  private confirmations: Nanos[] = [];

  constructor(
    private readonly kernel: Kernel,
    private readonly scope: Scope,
    public row: RouterRow,
  ) {
    this.masterCentiseconds = row.centiseconds;
    this.timer = scope.timer('vrrp', () =>
      this.state === 'master' ? this.advertise() : this.becomeMaster('no better master was heard'),
    );
  }

  get address(): Ipv4 {
    return this.kernel.interface(this.row.dev)?.address ?? UNSPECIFIED;
  }

  /** A positive weight counts while its device is up, and a negative one while it is down. */
  get priority(): number {
    const { priority, tracked = [] } = this.row;
    if (priority === OWNER_PRIORITY) return priority;
    const counted = tracked.filter(({ dev, weight }) => this.isUp(dev) === weight > 0);
    const sum = counted.reduce((total, { weight }) => total + weight, priority);
    return Math.min(OWNER_PRIORITY - 1, Math.max(1, sum));
  }

  /** So that the backup of the highest priority speaks first. */
  get skewTime(): Nanos {
    const unit = this.row.version === 2 ? SECOND : this.masterCentiseconds * CENTISECOND;
    return Math.floor(((256 - this.priority) * unit) / 256);
  }

  get masterDownInterval(): Nanos {
    return 3 * this.masterCentiseconds * CENTISECOND + this.skewTime;
  }

  /** Why it cannot run. */
  get obstacle(): string | undefined {
    const { row, kernel } = this;
    const down = [row, ...(row.tracked ?? []).filter(({ weight }) => weight === 0)].find(
      ({ dev }) => !this.isUp(dev),
    );
    if (row.shutdown) return 'it is shut down';
    if (row.addresses.length === 0) return 'it has no virtual address';
    if (down) return kernel.interface(down.dev) ? `${down.dev} is down` : `there is no device ${down.dev}`;
    if (this.address === UNSPECIFIED) return `${row.dev} has no address of its own`;
    if (row.mac === 'macvlan' && !macvlanFor(kernel, row)?.enabled)
      return `no macvlan device on ${row.dev} is up with its virtual MAC address`;
    return undefined;
  }

  /** Starts or stops, as its settings and its devices now allow. */
  review(): void {
    const { obstacle } = this;
    if (obstacle !== undefined) this.shutDown(obstacle);
    else if (!this.running) this.startUp();
    else if (this.running.device !== this.kernel.interface(this.row.dev)) this.restart();
    this.holdMacvlan();
  }

  reconfigure(row: RouterRow): void {
    const before = this.row;
    if (isDeepStrictEqual(before, row)) return;
    const duties = ({ addresses, accept, mac, version, priority }: RouterRow): unknown => [
      addresses,
      accept,
      mac,
      version,
      priority === OWNER_PRIORITY,
    ];
    if (!isDeepStrictEqual(duties(before), duties(row))) this.shutDown('its settings have changed');
    this.row = row;
    this.review();
  }

  shutDown(cause: string): void {
    const { running } = this;
    if (!running) return;
    if (this.state === 'master' && running.device.up) this.send(RESIGNING_PRIORITY);
    this.running = undefined;
    this.timer.stop();
    this.enter('initialize', undefined, cause);
    running.scope.close();
  }

  receive({ priority, centiseconds }: Advertisement, source: Ipv4): void {
    if (!this.running) return;
    this.counts.received++;
    if (this.state === 'master') {
      const isBetter = priority > this.priority || (priority === this.priority && source > this.address);
      if (isBetter) {
        this.enter('backup', source, `${formatAddress(source)} has priority ${priority}`);
        this.awaitMaster(centiseconds);
      } else if (priority === RESIGNING_PRIORITY) this.advertise();
      // Hosts may have learned the other's MAC address. With the virtual one they have nothing to unlearn.
      else if (this.row.mac === 'own') this.counts.announced += announce(this.kernel, this.row);
    } else if (priority === RESIGNING_PRIORITY) {
      this.confirmations = [];
      this.timer.restart(this.skewTime);
    } else if (!this.row.preempt || priority >= this.priority) {
      this.master = source;
      this.confirm();
      this.awaitMaster(centiseconds);
    } else this.confirmations = [];
  }

  isSettled(since: Nanos): boolean {
    return !this.running || this.confirmations.filter((time) => time >= since).length >= ENOUGH_TO_SETTLE;
  }

  private isUp(dev: string): boolean {
    return this.kernel.interface(dev)?.up === true;
  }

  private restart(): void {
    this.shutDown('its device was made anew');
    this.startUp();
  }

  private startUp(): void {
    const { scope, device } = (this.running = {
      scope: this.scope.child(),
      device: this.kernel.interface(this.row.dev)!,
    });
    device.join(scope, VRRP_GROUP);
    if (this.priority === OWNER_PRIORITY) return this.becomeMaster('it owns the address');
    this.enter('backup', undefined, 'it has started');
    this.awaitMaster(this.row.centiseconds);
  }

  private awaitMaster(centiseconds: number): void {
    this.masterCentiseconds = centiseconds;
    this.timer.restart(this.masterDownInterval);
  }

  private becomeMaster(cause: string): void {
    this.enter('master', this.address, cause);
    this.masterCentiseconds = this.row.centiseconds;
    this.duty = this.running!.scope.child();
    takeDuty(this.kernel, this.row, this.duty);
    this.advertise();
    this.counts.announced += announce(this.kernel, this.row);
  }

  private enter(state: State, master: Ipv4 | undefined, cause: string): void {
    Object.assign(this, { state, master, confirmations: [], changedAt: this.kernel.sim.now });
    this.counts.transitions++;
    this.kernel.emit(STATE_CHANGED, { dev: this.row.dev, id: this.row.id, state, cause });
    this.duty?.close();
    this.holdMacvlan();
  }

  private holdMacvlan(): void {
    if (this.row.mac === 'macvlan')
      (macvlanFor(this.kernel, this.row)?.link as Macvlan | undefined)?.hold(this.state !== 'master');
  }

  private confirm(): void {
    this.confirmations = [...this.confirmations, this.kernel.sim.now].slice(-ENOUGH_TO_SETTLE);
  }

  private advertise(): void {
    this.send(this.priority);
    this.confirm();
    this.timer.restart(this.row.centiseconds * CENTISECOND);
  }

  private send(priority: number): void {
    const { row, address: source } = this;
    const message = { ...row, priority, addresses: row.addresses.map(({ address }) => address) };
    const sourceMac = row.mac === 'own' ? undefined : virtualMac(row.id);
    for (const to of row.peers ?? [VRRP_GROUP]) {
      const iface = to === VRRP_GROUP ? this.running!.device : undefined;
      const options = { iface, source, sourceMac, ttl: VRRP_TTL, typeOfService: INTERNETWORK_CONTROL };
      this.kernel.output.send(to, PROTOCOL_VRRP, encodeVrrp(message, source, to), options);
    }
    this.counts.sent++;
  }
}
