import type { Scope } from '../../sim/scope.ts';
import { MINUTE, type Nanos } from '../../sim/time.ts';
import type { Address } from '../../wire/address.ts';
import type { TcpSegment } from '../../wire/tcp.ts';
import type { Device } from '../devices/device.ts';
import type { Flow } from '../flow-table.ts';
import type { Kernel } from '../kernel.ts';
import { ControlBlock, type TcpOptions, type TcpState } from './control-block.ts';

/** With this much waiting to be sent, `write` asks for a pause; `drain` comes when half of it has gone. */
const HIGH_WATER = 128 * 1024;
/** How long a connection without an owner waits for the peer's FIN, as Linux's `tcp_fin_timeout`. */
const ORPHAN_TIME: Nanos = MINUTE;

/** None is ever called from inside a call to the connection, or once its owner's scope has closed. */
interface TcpHandlers {
  /** `connect` has succeeded. An accepted connection is open already, and does not call this. */
  open?(): void;
  /** The bytes never change, but are a view of the frame: copy what you keep for long. */
  data?(bytes: Uint8Array): void;
  /** The peer has sent all that it will. This side stays open until it calls `end`. */
  end?(): void;
  drain?(): void;
  /** The last call, also after `abort`. There is no error if both sides ended in good order. */
  closed?(error: string | undefined): void;
}

/** A TCP connection, as an application sees it. */
export class TcpConnection {
  handlers: TcpHandlers = {};
  /** The protocol's state, for the stack and for those who watch it. */
  readonly block: ControlBlock;
  /** Withdraws it from its owner's scope. Undefined once the application has heard the last of it. */
  private disown: (() => void) | undefined;
  private announced = false;
  private endAnnounced = false;
  private paused = false;
  private owesDrain = false;
  /** Whether `settle` is running or is about to, and so will see any change. */
  private settling = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly owner: Scope,
    flow: Flow,
    initialSequence: number,
    options: TcpOptions,
    private readonly accept?: (connection: TcpConnection) => void,
  ) {
    this.block = new ControlBlock(kernel, flow, initialSequence, options, () => {
      kernel.tcp.forget(flow);
      if (this.disown) this.settleSoon();
    });
    this.disown = owner.onClose(() => this.abandon());
  }

  get state(): TcpState {
    return this.block.state;
  }

  /** How many bytes were written, but are not yet acknowledged. */
  get unacknowledged(): number {
    return this.block.sender.buffer.length;
  }

  get localAddress(): Address {
    return this.block.flow.source;
  }

  /** The link that it keeps to, if its peer is link-local. */
  get zone(): Device | undefined {
    return this.block.sendOptions.iface;
  }

  get localPort(): number {
    return this.block.flow.sourcePort;
  }

  get remoteAddress(): Address {
    return this.block.flow.destination;
  }

  get remotePort(): number {
    return this.block.flow.destinationPort;
  }

  /**
   * Copies the bytes, even before the connection is open. False means: wait for `drain` before writing more.
   * The writes of one event share their segments. After `end`, or once closed, they go nowhere.
   */
  write(bytes: Uint8Array): boolean {
    const { sender } = this.block;
    if (sender.ending || this.state === 'CLOSED') return false;
    sender.write(bytes);
    this.settleSoon();
    if (sender.unsent >= HIGH_WATER) this.owesDrain = true;
    return !this.owesDrain;
  }

  /** Sends a FIN after all that was written. Data can still arrive. */
  end(): void {
    this.block.close();
    this.settleSoon();
  }

  /** Sends what can go at once, and then a reset. One that lacks only its last ACK is left to finish. */
  abort(): void {
    const { block } = this;
    const saidAll = block.sender.ending && block.receiver.finished && this.unacknowledged === 0;
    if (!saidAll) block.abort();
    if (block.receiver.unread > 0) block.error ??= 'aborted';
    this.paused = false;
    this.settleSoon();
  }

  /** Holds back `data` and `end`. The window shuts as the receive buffer fills. */
  pause(): void {
    this.paused = true;
  }

  resume(): void {
    if (!this.paused) return;
    this.paused = false;
    if (this.block.receiver.unread > 0 || this.block.receiver.finished) this.settleSoon();
  }

  /** For the stack: a segment has arrived. `marked` says that a queue has set ECN's CE on it. */
  receive(segment: TcpSegment, marked: boolean): void {
    this.settling = true;
    this.block.receive(segment, marked);
    if (!this.owner.open && this.block.receiver.unread > 0) this.abort();
    this.settle();
  }

  /** For the stack: tells the application what is new, and sends what both have to say. */
  settle(): void {
    const { block } = this;
    this.settling = true;
    do {
      if (this.attended) this.report();
      block.flush();
    } while (this.attended && this.hasNews);
    this.settling = false;
    if (this.attended && this.isOver) this.reportClosed();
  }

  /** Its owner has gone. One that was ended with nothing left to send or to read may still close in good order. */
  private abandon(): void {
    const { opened, sender, receiver } = this.block;
    const isDone = opened && sender.ending && this.unacknowledged === 0 && receiver.unread === 0;
    if (isDone) this.kernel.scope.after('tcp orphan', ORPHAN_TIME, () => this.abort());
    else this.abort();
  }

  private get attended(): boolean {
    return this.disown !== undefined && this.owner.open;
  }

  private get mayRead(): boolean {
    return !this.paused && this.block.error === undefined && this.owner.open;
  }

  private get mayDrain(): boolean {
    const { sender, error } = this.block;
    return this.owesDrain && sender.unsent <= HIGH_WATER / 2 && !sender.ending && error === undefined;
  }

  private get mayEnd(): boolean {
    return this.block.receiver.finished && !this.endAnnounced && this.mayRead;
  }

  private get hasNews(): boolean {
    return this.mayDrain || this.mayEnd || (this.block.receiver.unread > 0 && this.mayRead);
  }

  private get isOver(): boolean {
    if (this.block.error !== undefined) return true;
    return this.endAnnounced && (this.state === 'CLOSED' || this.state === 'TIME-WAIT');
  }

  private report(): void {
    const { block } = this;
    if (!this.announced && block.opened && block.error === undefined) {
      this.announced = true;
      if (this.accept) this.accept(this);
      else this.handlers.open?.();
    }
    if (block.receiver.unread > 0) {
      while (block.receiver.unread > 0 && this.mayRead) {
        const bytes = block.receiver.read()!;
        this.handlers.data?.(bytes);
      }
      block.windowOpened();
    }
    if (this.mayEnd) {
      this.endAnnounced = true;
      this.handlers.end?.();
    }
    if (this.mayDrain && this.owner.open) {
      this.owesDrain = false;
      this.handlers.drain?.();
    }
  }

  private reportClosed(): void {
    const { handlers } = this;
    this.disown!();
    this.disown = undefined;
    // TIME-WAIT must not keep the application's state alive.
    this.handlers = {};
    this.block.receiver.clear();
    handlers.closed?.(this.block.error);
  }

  private settleSoon(): void {
    if (this.settling) return;
    this.settling = true;
    this.kernel.tcp.settleSoon(this);
  }
}
