import { HostError } from '../../guest/errors.ts';
import type { Host } from '../../guest/host.ts';
import type { Connection } from '../../guest/tcp.ts';
import type { Timer } from '../../guest/time.ts';

/** A connection to a server, which carries one request at a time. */
export class Channel {
  idleSince = 0;
  private deadline = Infinity;
  private limit = 0;
  private alarmAt = Infinity;
  private readonly alarm: Timer;

  constructor(
    private readonly host: Host,
    private readonly server: string,
    readonly connection: Connection,
  ) {
    this.alarm = host.timer(() => this.ring());
  }

  /** The alarm is left running between requests: to set it anew for each would cost more than to let it ring. */
  begin(start: number, limit: number): void {
    this.deadline = start + limit;
    this.limit = limit;
    if (this.deadline < this.alarmAt) this.setAlarm();
  }

  rest(): void {
    this.deadline = Infinity;
    this.idleSince = this.host.clock.monotonic();
  }

  close(): void {
    this.alarm.stop();
    this.connection.close();
  }

  abort(error?: HostError): void {
    this.alarm.stop();
    this.connection.abort(error);
  }

  private setAlarm(): void {
    this.alarmAt = this.deadline;
    if (this.deadline < Infinity) this.alarm.restart(this.deadline - this.host.clock.monotonic());
  }

  private ring(): void {
    if (this.deadline > this.alarmAt) this.setAlarm();
    else this.abort(new HostError('timeout', `${this.server} did not answer within ${this.limit}ms`));
  }
}
