import { Fifo } from '../../sim/fifo.ts';
import { type Packet, Qdisc } from './qdisc.ts';
import type { QdiscSettings } from './settings.ts';

/** First in, first out. What finds it full is dropped. */
export class DropTail<Settings extends QdiscSettings> extends Qdisc<Settings> {
  private readonly packets = new Fifo<Packet>();

  protected accept(packet: Packet): void {
    if (!this.overflows(packet)) this.packets.push(packet);
  }

  protected next(): Packet | undefined {
    return this.packets.shift();
  }

  protected takeAll(): Packet[] {
    return this.packets.takeAll();
  }
}
