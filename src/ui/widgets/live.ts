import type { Work } from '../../sim/work.ts';
import type { Player } from '../player.ts';
import { inSlices } from '../slices.ts';

/** In real milliseconds. */
const LEAST_INTERVAL = 250;
/** Looking may take a tenth of the time. */
const REST_FACTOR = 10;

/** A look at the running lab. It is taken again once the run has moved on, but only now and then while it moves. */
export class Live<Value> {
  private last: { subject: string; world: unknown; moment: string; value: Value } | undefined;
  private restUntil = 0;
  private isLooking = false;

  constructor(private readonly player: Player) {}

  /** `look` is given its last value, if that was of the same subject. */
  get(subject: string, look: (before: Value | undefined) => Value): Value {
    if (this.isDue(subject)) this.beginLook(subject)(look(this.knownOf(subject)));
    return this.last!.value;
  }

  /** For a look that would keep a key waiting. It is taken in slices, and there is no value until it has ended. */
  getSoon(subject: string, look: (before: Value | undefined) => Work<Value>): Value | undefined {
    const before = this.knownOf(subject);
    if (this.isLooking || !this.isDue(subject)) return before;
    this.isLooking = true;
    const keep = this.beginLook(subject);
    this.player.alongside(() =>
      inSlices(look(before))
        .then(keep)
        .finally(() => (this.isLooking = false)),
    );
    return before;
  }

  private get moment(): string {
    const { now, events } = this.player.world.sim;
    return `${now} ${events}`;
  }

  private knownOf(subject: string): Value | undefined {
    const { last } = this;
    return last?.subject === subject && last.world === this.player.world ? last.value : undefined;
  }

  private isDue(subject: string): boolean {
    if (this.knownOf(subject) === undefined) return true;
    return this.last!.moment !== this.moment && !(this.player.moving && performance.now() < this.restUntil);
  }

  /** Gives what keeps the value, once it is there. */
  private beginLook(subject: string): (value: Value) => void {
    const [started, { world }, { moment }] = [performance.now(), this.player, this];
    return (value) => {
      this.last = { subject, world, moment, value };
      this.restUntil = started + Math.max(LEAST_INTERVAL, REST_FACTOR * (performance.now() - started));
    };
  }
}
