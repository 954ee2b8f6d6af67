import { Charts } from '../../feature/charts.ts';
import type { StepResult } from '../../feature/command.ts';
import type { World } from '../../feature/world.ts';
import { MESSAGE } from '../../host/events.ts';
import type { Moment } from '../../lab/session.ts';
import { Signal } from '../../sim/signal.ts';
import type { TraceEvent } from '../../sim/trace.ts';
import { PacketLog } from './packets.ts';
import { Ring } from './ring.ts';
import { Traffic } from './traffic.ts';

const KEPT_EVENTS = 20_000;
const KEPT_MESSAGES = 10_000;
const KEPT_RESULTS = 2000;

export type Logged = TraceEvent & Required<Moment>;

/** All that the dashboard remembers of one run. It only listens, and every part of it has a bound. */
export class Recorder {
  readonly packets: PacketLog;
  readonly charts: Charts;
  readonly traffic: Traffic;
  readonly events = new Ring<Logged>(KEPT_EVENTS);
  /** The same, with the frequent `detail` events among them, so it does not reach as far back. */
  readonly details = new Ring<Logged>(KEPT_EVENTS);
  readonly messages = new Ring<Logged>(KEPT_MESSAGES);
  readonly results = new Ring<StepResult>(KEPT_RESULTS);
  readonly logged = new Signal<[Logged]>();

  constructor(world: World) {
    this.packets = new PacketLog(world);
    this.charts = new Charts(world);
    this.traffic = new Traffic(world);
    world.sim.trace.all.on(world.scope, ({ time, sequence, place, type, data }) => {
      const event = { time, sequence, place, type, data, events: world.sim.events };
      this.details.push(event);
      if (type.level !== 'detail') this.events.push(event);
      if (type === MESSAGE) this.messages.push(event);
      this.logged.emit(event);
    });
  }

  /** A caption has been said. Its time would not tell the scenes apart, since one ends at the instant of the next. */
  beginScene(): void {
    for (const ring of [this.packets.frames, this.events, this.details, this.messages])
      ring.sceneStart = ring.end;
  }
}
