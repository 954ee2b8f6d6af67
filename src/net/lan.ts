import { destinationMac, isGroupFrame, type Mac, sourceMac } from '../wire/ethernet.ts';
import { Channel, type Medium } from './channel.ts';
import { TRAVEL_ALONE } from './convoy.ts';
import { NODE_OFF, PORT_DOWN } from './drops.ts';
import type { Frame } from './frame.ts';
import { Lockstep } from './lockstep.ts';
import { type LearnedMac, MacTable } from './mac-table.ts';
import { Port } from './port.ts';
import { Segment } from './segment.ts';

/** Sees each broadcast and multicast frame, and may name the ports that get it; `undefined` floods it. */
type Snooper = (frame: Frame, from: Port) => Iterable<Port> | undefined;

/** On the way into the switch a frame is only queued and serialised, so that delay and loss count once. */
export function intoSwitch(medium: Medium): Medium {
  return { ...medium, delay: 0, jitter: 0, loss: 0, duplicate: 0, corrupt: 0, burstLoss: undefined };
}

/** A store-and-forward learning switch, with a cable to each member. */
export class Lan extends Segment {
  snooper: Snooper | undefined = undefined;
  /** A hub learns nothing, so it floods everything. */
  hub = false;
  private readonly learned = new MacTable<Port>(this.network.sim);
  /** Only on a LAN whose floods travel in convoys. */
  private lockstep: Lockstep | undefined = undefined;

  addPort(node: string, mac: Mac, mtu: number, dev = this.name): Port {
    const { network, name, medium } = this;
    const port = new Port(node, this, mac, mtu, dev);
    const receive = (frame: Frame): void => this.switchFrame(frame, port);
    port.outgoing = new Channel(network, name, `from/${node}`, intoSwitch(medium), { receive }, port);
    port.incoming = new Channel(network, name, `to/${node}`, medium, port);
    this.ports.push(port);
    if (this.lockstep) this.lockstep.add(port);
    else if (this.ports.length - 1 > TRAVEL_ALONE) this.lockstep = new Lockstep(this);
    return port;
  }

  setMedium(medium: Medium): void {
    this.medium = medium;
    for (const port of this.ports) {
      this.lockstep?.release(port);
      port.outgoing.setMedium(port.ownMedium ?? intoSwitch(medium));
      port.incoming.setMedium(medium);
    }
  }

  powerChanged(port: Port): void {
    const carrier = this.up && port.live;
    if (!carrier) {
      this.lockstep?.release(port);
      port.incoming.cut();
      this.learned.forgetPort(port);
    }
    port.setCarrier(carrier);
  }

  get queued(): number {
    return this.ports.reduce((sum, port) => sum + port.outgoing.queued + port.incoming.queued, 0);
  }

  /** The addresses that have not aged out. */
  macTable(): [Mac, LearnedMac<Port>][] {
    return this.learned.entries();
  }

  private switchFrame(frame: Frame, from: Port): void {
    if (!this.hub) this.learned.learn(sourceMac(frame.bytes), from);
    if (isGroupFrame(frame.bytes)) {
      const ports = this.snooper?.(frame, from) ?? this.lockstep?.flood(frame, from) ?? this.ports;
      for (const port of ports) if (port !== from) this.transmit(frame, port);
      return;
    }
    const known = this.learned.portOf(destinationMac(frame.bytes));
    if (!known) this.floodUnicast(frame, from);
    else if (known !== from) this.transmit(frame, known);
  }

  private floodUnicast(frame: Frame, from: Port): void {
    const destination = destinationMac(frame.bytes);
    for (const port of this.ports) {
      if (port === from) continue;
      if (port.mac !== destination) this.transmit(port.alsoTakes(destination) ? frame.copy() : frame, port);
      // Whoever takes the frame in may rewrite it while others have yet to see it.
      else if (port.carrier) this.transmit(frame.copy(), port);
      else this.network.drop(this.name, frame, port.driver ? PORT_DOWN : NODE_OFF, port.node);
    }
  }

  private transmit(frame: Frame, port: Port): void {
    this.lockstep?.release(port);
    if (port.carrier && port.incoming.admit(frame)) port.incoming.send(frame);
  }
}
