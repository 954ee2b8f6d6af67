// A neighbour and its state machine (RFC 2328 §10.1 to §10.4).
import type { Timer } from '../../../sim/scope.ts';
import type { Nanos } from '../../../sim/time.ts';
import { type Address, type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import { handleOf } from './election.ts';
import { Exchange } from './exchange.ts';
import type { OspfInterface } from './interface.ts';
import type { Mismatch } from './mismatch.ts';
import { Requests } from './requests.ts';
import { Retransmissions } from '../flooding/retransmissions.ts';

const STATES = ['Down', 'Init', '2-Way', 'ExStart', 'Exchange', 'Loading', 'Full'] as const;
type NeighborState = (typeof STATES)[number];

export class Neighbor {
  state: NeighborState = 'Down';
  /** In state Exchange or higher, so that it takes part in flooding. */
  adjacent = false;
  /** As its last Hello declared them. */
  priority = 0;
  interfaceId = 0;
  dr: Ipv4 = UNSPECIFIED;
  bdr: Ipv4 = UNSPECIFIED;
  heardAt: Nanos = 0;
  /** When the adjacency last moved, either way. */
  progressAt: Nanos = 0;
  /** What keeps the databases from being exchanged. */
  mismatch: Mismatch | undefined = undefined;
  /** The cryptographic sequence number of its last packet (§D.3), or in OSPFv3 of its last of each type. */
  signedSequences: number[] | undefined = undefined;
  stateChanges = 0;
  readonly handle: Ipv4;
  readonly exchange: Exchange;
  readonly requests: Requests;
  readonly retransmissions: Retransmissions;
  readonly inactivity: Timer;

  constructor(
    readonly iface: OspfInterface,
    readonly id: Ipv4,
    readonly address: Address,
  ) {
    this.handle = handleOf(id, address);
    this.exchange = new Exchange(this);
    this.requests = new Requests(this);
    this.retransmissions = new Retransmissions(this);
    this.inactivity = iface.router.scope.timer('ospf inactivity', () =>
      this.kill('no Hello for the dead interval'),
    );
  }

  get full(): boolean {
    return this.state === 'Full';
  }

  reached(state: NeighborState): boolean {
    return STATES.indexOf(this.state) >= STATES.indexOf(state);
  }

  helloReceived(): void {
    this.heardAt = this.iface.router.now;
    this.inactivity.restart(this.iface.config.dead);
    if (this.state === 'Down') this.enter('Init', 'Hello received');
  }

  twoWayReceived(): void {
    if (this.state === 'Init')
      this.enter(this.shouldBeAdjacent() ? 'ExStart' : '2-Way', 'it hears this router');
  }

  oneWayReceived(): void {
    if (this.reached('2-Way')) this.enter('Init', 'its Hello no longer lists this router');
  }

  /** The event AdjOK?, after an election. */
  reviewAdjacency(): void {
    const wanted = this.shouldBeAdjacent();
    if (wanted !== this.reached('ExStart')) this.enter(wanted ? 'ExStart' : '2-Way', 'the DR or BDR changed');
  }

  negotiationDone(): void {
    this.enter('Exchange', 'negotiation done');
  }

  exchangeDone(): void {
    this.enter(this.requests.size > 0 ? 'Loading' : 'Full', 'exchange done');
  }

  loadingDone(): void {
    if (this.state === 'Loading') this.enter('Full', 'loading done');
  }

  /** The events SeqNumberMismatch and BadLSReq. */
  restartExchange(cause: string): void {
    this.enter('ExStart', cause);
  }

  /** The events KillNbr, LLDown and InactivityTimer. */
  kill(cause: string): void {
    const { iface } = this;
    this.inactivity.stop();
    iface.neighbors = iface.neighbors.filter((other) => other !== this);
    iface.listeningSince = iface.router.now;
    this.enter('Down', cause);
  }

  /** §10.4. */
  private shouldBeAdjacent(): boolean {
    const { broadcast, handle, dr, bdr } = this.iface;
    return !broadcast || [handle, this.handle].some((end) => end === dr || end === bdr);
  }

  private enter(state: NeighborState, cause: string): void {
    const { iface, state: from } = this;
    const { router } = iface;
    const wasTwoWay = this.reached('2-Way');
    this.state = state;
    this.stateChanges++;
    this.adjacent = this.reached('Exchange');
    this.progressAt = router.now;
    router.kernel.emit(router.events.neighborChanged, {
      dev: iface.name,
      router: this.id,
      from,
      to: state,
      cause,
    });
    if (!this.adjacent) {
      this.exchange.stop();
      this.requests.clear();
      this.retransmissions.clear();
    }
    if (state === 'ExStart') this.exchange.start();
    if (wasTwoWay !== this.reached('2-Way')) iface.neighborChange();
    if (from === 'Full' || state === 'Full') router.calculation.request();
    // Any step asks, so that adjacencies that are forming together go into one router-LSA.
    router.origination.request();
  }
}
