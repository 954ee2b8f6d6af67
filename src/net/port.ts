import type { Signal } from '../sim/signal.ts';
import { destinationMac, ETHERNET_HEADER, isGroupFrame, type Mac } from '../wire/ethernet.ts';
import { payloadSize } from '../wire/vlan.ts';
import type { Channel, Medium } from './channel.ts';
import type { Receiver } from './convoy.ts';
import { LINK_DOWN, OVER_MTU, PARTITIONED } from './drops.ts';
import type { Frame } from './frame.ts';
import type { Network } from './network.ts';
import type { Installed, Scheduler } from './qdisc/scheduler.ts';
import type { Segment } from './segment.ts';

/** What runs behind a port while its node has power. */
export interface Driver extends Receiver {
  /** False while the port is set down. */
  readonly enabled: boolean;
  carrierChanged(): void;
  /** Whether it also takes the frames for this MAC address. */
  claims?(mac: Mac): boolean;
}

/** A fault that picks frames out. One that it takes is no longer the port's. */
export interface Interceptor {
  takesLeaving(frame: Frame, port: Port): boolean;
  takesArriving(frame: Frame, port: Port): boolean;
}

/** A node's network card. It outlasts the node's crashes. */
export class Port implements Receiver {
  readonly resolvesNeighbors = true;
  carrier = false;
  driver: Driver | undefined = undefined;
  /** The segment connects these two. */
  outgoing!: Channel;
  incoming!: Channel;
  /** How what it sends is treated, if that is not as the segment says. The segment's `setMedium` applies it. */
  ownMedium: Medium | undefined = undefined;
  /** A partition: the nodes whose packets it drops. */
  blocked: ReadonlySet<string> | undefined = undefined;
  interceptor: Interceptor | undefined = undefined;
  /** Takes in frames for any MAC address, as a bridge's port and a wire to the outside must. */
  promiscuous = false;
  /** The frames for other MAC addresses, which go no further. Made by the first capture that wants them. */
  overheard: Signal<[Frame]> | undefined = undefined;
  sentFrames = 0;
  sentBytes = 0;
  receivedFrames = 0;
  receivedBytes = 0;
  private readonly network: Network;

  constructor(
    readonly node: string,
    readonly segment: Segment,
    public mac: Mac,
    public mtu: number,
    /** What its node calls it. */
    readonly name: string,
  ) {
    this.network = segment.network;
  }

  /** Whether it gives its cable a signal. */
  get live(): boolean {
    return this.driver?.enabled === true;
  }

  /** Powers the port on, or with `undefined` off. */
  attach(driver: Driver | undefined): void {
    this.driver = driver;
    this.segment.powerChanged(this);
  }

  /** The frame is no longer the caller's. */
  send(frame: Frame): void {
    if (!this.carrier) this.network.drop(this.node, frame, LINK_DOWN, this.segment.name);
    else if (this.outgoing.admit(frame)) this.transmit(frame);
  }

  /** Sends a frame that its queue has accepted. */
  transmit(frame: Frame): void {
    const { network } = this;
    network.frames++;
    this.sentFrames++;
    this.sentBytes += frame.bytes.length;
    if (network.sent.heard) network.sent.emit(frame, this);
    if (!this.interceptor?.takesLeaving(frame, this)) this.outgoing.send(frame);
  }

  get scheduler(): Scheduler | undefined {
    return this.outgoing.scheduler;
  }

  install(installed: Installed | undefined): void {
    this.outgoing.install(installed);
  }

  receive(frame: Frame): void {
    const { bytes } = frame;
    const destination = destinationMac(bytes);
    if (destination !== this.mac && !isGroupFrame(bytes) && !this.alsoTakes(destination))
      return this.overheard?.emit(frame);
    const isLong = bytes.length - ETHERNET_HEADER > this.mtu;
    const isInDoubt = isLong || this.blocked !== undefined || this.interceptor !== undefined;
    if (isInDoubt) this.screen(frame);
    else this.accept(frame);
  }

  /** Hands the node a frame that has passed every test. */
  accept(frame: Frame): void {
    const { network } = this;
    this.receivedFrames++;
    this.receivedBytes += frame.bytes.length;
    if (network.received.heard) network.received.emit(frame, this);
    network.cause = frame.id;
    this.driver?.receive(frame);
    network.cause = 0;
  }

  /** Whether it takes in the frames for an address that is not its own. */
  alsoTakes(mac: Mac): boolean {
    return this.promiscuous || this.driver?.claims?.(mac) === true;
  }

  setCarrier(carrier: boolean): void {
    if (carrier === this.carrier) return;
    this.carrier = carrier;
    if (!carrier) this.outgoing.cut();
    this.driver?.carrierChanged();
  }

  /** Accepts a frame unless a partition, the MTU or a fault stops it. */
  private screen(frame: Frame): void {
    const { network, node, mtu } = this;
    if (this.blocked?.has(frame.origin)) return network.drop(node, frame, PARTITIONED, frame.origin);
    const size = payloadSize(frame.bytes);
    if (size > mtu) return network.drop(node, frame, OVER_MTU, { size, mtu, segment: this.segment.name });
    if (!this.interceptor?.takesArriving(frame, this)) this.accept(frame);
  }
}
