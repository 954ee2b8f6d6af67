import { ignoreHostError } from '../guest/errors.ts';
import type { Host } from '../guest/host.ts';
import type { Connection } from '../guest/tcp.ts';

/** Up to this many connections are opened at once. */
const CROWD = 16;
/** More are spread over this many milliseconds for each. */
const SPACING = 1;

/**
 * Opens a messenger's connections. If a hundred members all called each other at one instant, the queues on the way
 * would drop most of their SYNs. They would all try again a second later, and so on for ten seconds.
 */
export class Dialer {
  private dialing = 0;

  constructor(private readonly host: Host) {}

  /** Undefined if it fails. `place`, from 0 to 1, is where this call comes in a crowd. */
  async dial(peer: string, port: number, timeout: number, place: number): Promise<Connection | undefined> {
    this.dialing++;
    try {
      // Lets those that are asked for together see each other.
      await Promise.resolve();
      if (this.dialing > CROWD) await this.host.sleep(place * this.dialing * SPACING);
      return await this.host.tcp.connect(peer, port, timeout);
    } catch (error) {
      return ignoreHostError(error);
    } finally {
      this.dialing--;
    }
  }
}
