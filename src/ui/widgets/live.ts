import type { Player } from '../player.ts';

/** In real milliseconds. */
const LEAST_INTERVAL = 250;
/** Looking may take a tenth of the time. */
const REST_FACTOR = 10;

/** A look at the running lab. It is taken again once the run has moved on, but only now and then while it moves. */
export class Live<Value> {
  private last: { subject: string; world: unknown; moment: string; value: Value } | undefined;
  private restUntil = 0;

  constructor(private readonly player: Player) {}

  /** `look` is given its last value, if that was of the same subject. */
  get(subject: string, look: (before: Value | undefined) => Value): Value {
    const { world, moving } = this.player;
    const moment = `${world.sim.now} ${world.sim.events}`;
    const same = this.last?.subject === subject && this.last.world === world ? this.last : undefined;
    const started = performance.now();
    if (same && (same.moment === moment || (moving && started < this.restUntil))) return same.value;
    const value = look(same?.value);
    this.last = { subject, world, moment, value };
    this.restUntil = started + Math.max(LEAST_INTERVAL, REST_FACTOR * (performance.now() - started));
    return value;
  }
}
