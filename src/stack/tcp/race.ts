// Connects to whichever of a server's addresses answers first (RFC 8305 §5).
import type { Scope } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos } from '../../sim/time.ts';
import type { Address } from '../../wire/address.ts';
import { SocketError } from '../ports.ts';
import type { SocketFault } from '../socket-faults.ts';
import type { TcpConnection } from './connection.ts';

const ATTEMPT_DELAY: Nanos = 250 * MILLISECOND;

export interface Race {
  connect(address: Address): TcpConnection;
  /** The connection has just opened, and needs new handlers. */
  won(connection: TcpConnection): void;
  /** With the error of the attempt that failed last. */
  lost(error: string, fault: SocketFault | undefined): void;
}

/** Each attempt has a head start on the next, unless it fails sooner. Closing the scope gives up those still under way. */
export function raceConnections(scope: Scope, addresses: readonly Address[], race: Race): void {
  const waiting = [...addresses];
  const underWay = new Set<TcpConnection>();
  const timer = scope.timer('connection attempt', attempt);
  scope.onClose(() => {
    for (const connection of underWay) {
      connection.handlers = {};
      connection.abort();
    }
  });

  function fail(error: string, fault: SocketFault | undefined): void {
    if (waiting.length > 0) return attempt();
    if (underWay.size > 0) return;
    scope.close();
    race.lost(error, fault);
  }

  function attempt(): void {
    const address = waiting.shift()!;
    if (waiting.length > 0) timer.restart(ATTEMPT_DELAY);
    else timer.stop();
    try {
      const connection = race.connect(address);
      underWay.add(connection);
      connection.handlers = {
        open() {
          underWay.delete(connection);
          scope.close();
          race.won(connection);
        },
        closed(error) {
          underWay.delete(connection);
          fail(error ?? 'aborted', connection.block.fault);
        },
      };
    } catch (error) {
      if (!(error instanceof SocketError)) throw error;
      fail(error.message, 'EADDRNOTAVAIL');
    }
  }

  attempt();
}
