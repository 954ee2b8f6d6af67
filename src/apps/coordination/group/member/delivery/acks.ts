// Positive acknowledgements: a sender repeats a message to each member until that member has acknowledged it.
import { Fifo, type Timer } from '../../../../../host/index.ts';
import { type Feedback, FEEDBACK_DELAY, type FeedbackContext, transmit } from './feedback.ts';
import { type Data, type DeliveryPacket, MAX_BACKOFF, REPAIR_BURST } from './packets.ts';

interface AckStyle {
  /** The next message waits until all have acknowledged the last. */
  readonly stopAndWait?: boolean;
  /** One acknowledgement, a little later, covers every message up to its number. */
  readonly cumulative?: boolean;
  /** It rides on the receiver's own next multicast, if there is one in time. */
  readonly piggyback?: boolean;
}

/** What one member has yet to acknowledge of one stream. */
class Unacknowledged {
  /** Oldest first. */
  readonly messages = new Map<number, Data>();
  readonly timer: Timer;
  private backoff = 1;

  constructor(
    private readonly context: FeedbackContext,
    private readonly member: string,
  ) {
    this.timer = context.host.timer(() => this.repeat());
  }

  add(data: Data): void {
    this.messages.set(data.sequence, data);
    this.timer.start(this.context.retry);
  }

  acknowledge(sequence: number, cumulative: boolean): void {
    const [oldest] = this.messages.keys();
    this.messages.delete(sequence);
    for (const earlier of cumulative ? this.messages.keys() : []) {
      if (earlier > sequence) break;
      this.messages.delete(earlier);
    }
    if (this.messages.has(oldest)) return;
    this.backoff = 1;
    if (this.messages.size > 0) this.timer.restart(this.context.retry);
    else this.timer.stop();
  }

  private repeat(): void {
    let room = REPAIR_BURST;
    for (const data of this.messages.values()) {
      if (room-- === 0) break;
      this.context.wire.toOne(this.member, data);
    }
    this.backoff = Math.min(2 * this.backoff, MAX_BACKOFF);
    this.timer.restart(this.backoff * this.context.retry);
  }
}

interface Outbox {
  readonly waiting: Fifo<Data>;
  readonly receivers: ReadonlyMap<string, Unacknowledged>;
}

export class PositiveAcks implements Feedback {
  private readonly outboxes = new Map<string, Outbox>();
  /** The streams that are owed a cumulative acknowledgement, each with its sender. */
  private readonly owed = new Map<string, string>();
  private readonly delay: Timer;

  constructor(
    private readonly context: FeedbackContext,
    private readonly style: AckStyle,
  ) {
    this.delay = context.host.timer(() => {
      for (const [stream, sender] of this.owed) this.ack(sender, stream, context.archive.complete(stream));
      this.owed.clear();
    });
  }

  send(data: Data): void {
    const outbox = this.outboxes.get(data.stream) ?? this.open(data);
    outbox.waiting.push(data);
    this.drain(outbox);
  }

  receive(packet: DeliveryPacket, from: string): void {
    if (packet.type === 'ack') this.acknowledged(packet.stream, from, packet.sequence);
    if (packet.type !== 'data') return;
    for (const stream in packet.acks) this.acknowledged(stream, from, packet.acks[stream]);
    if (this.style.cumulative) {
      this.owed.set(packet.stream, packet.sender);
      this.delay.start(FEEDBACK_DELAY);
    } else {
      this.ack(packet.sender, packet.stream, packet.sequence);
    }
  }

  firstUnacknowledged(stream: string): number {
    const outbox = this.outboxes.get(stream);
    let first = outbox?.waiting.at(0)?.sequence ?? this.context.archive.complete(stream) + 1;
    for (const { messages } of outbox?.receivers.values() ?? []) {
      const [oldest = first] = messages.keys();
      first = Math.min(first, oldest);
    }
    return first;
  }

  close(): void {
    this.delay.stop();
    for (const { receivers } of this.outboxes.values()) {
      for (const { timer } of receivers.values()) timer.stop();
    }
  }

  private open({ stream, to }: Data): Outbox {
    const members = to === undefined ? this.context.others : [to];
    const receivers = new Map(members.map((member) => [member, new Unacknowledged(this.context, member)]));
    const outbox = { waiting: new Fifo<Data>(), receivers };
    this.outboxes.set(stream, outbox);
    return outbox;
  }

  private drain({ waiting, receivers }: Outbox): void {
    while (waiting.length > 0) {
      if (this.style.stopAndWait && [...receivers.values()].some(({ messages }) => messages.size > 0)) return;
      const data = waiting.shift()!;
      for (const receiver of receivers.values()) receiver.add(data);
      transmit(this.context, data.to, this.style.piggyback ? this.withAcks(data) : data);
    }
  }

  private withAcks(data: Data): DeliveryPacket {
    if (data.to !== undefined || this.owed.size === 0) return data;
    const acks = [...this.owed.keys()].map(
      (stream) => [stream, this.context.archive.complete(stream)] as const,
    );
    this.owed.clear();
    this.delay.stop();
    return { ...data, acks: Object.fromEntries(acks) };
  }

  private ack(sender: string, stream: string, sequence: number): void {
    this.context.wire.toOne(sender, { type: 'ack', stream, sequence });
  }

  private acknowledged(stream: string, member: string, sequence: number): void {
    const outbox = this.outboxes.get(stream);
    if (!outbox) return;
    outbox.receivers.get(member)?.acknowledge(sequence, this.style.cumulative === true);
    this.drain(outbox);
  }
}
