import type { Scope } from '../../sim/scope.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { SocketError } from '../../stack/ports.ts';
import type { SocketFault } from '../../stack/socket-faults.ts';
import type { TcpConnection } from '../../stack/tcp/connection.ts';
import { type Race, raceConnections } from '../../stack/tcp/race.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import type { ConnectionEvent, Endpoints, Handle, StreamCalls } from '../guest/system.ts';
import type { Mailbox } from '../mailbox.ts';
import { bytesOf, claiming, portOf } from './arguments.ts';
import { withAddresses, zoneIn } from './names.ts';

interface Stream {
  readonly handle: Handle;
  /** Undefined while its peer's name is looked up. */
  connection?: TcpConnection;
  /** Open while several of the peer's addresses are tried. */
  race?: Scope;
  held: boolean;
}

function endsOf({ localAddress, localPort, remoteAddress, remotePort }: TcpConnection): Endpoints {
  return {
    localAddress: formatAddress(localAddress),
    localPort,
    remoteAddress: formatAddress(remoteAddress),
    remotePort,
  };
}

const HOST_CODES: Record<SocketFault, string> = {
  ECONNREFUSED: 'refused',
  ECONNRESET: 'reset',
  ETIMEDOUT: 'timeout',
  ENETUNREACH: 'unreachable',
  EHOSTUNREACH: 'unreachable',
  EADDRNOTAVAIL: 'in-use',
  EAGAIN: 'timeout',
};

/** A HostError's code for a connection that broke. One that its own side aborted has no fault. */
function codeOf(fault: SocketFault | undefined): string {
  return fault ? HOST_CODES[fault] : 'closed';
}

export function streamCalls(mailbox: Mailbox, kernel: Kernel, addressed: Set<Address>): StreamCalls {
  const { machine, scope } = mailbox;
  const streams = new Map<Handle, Stream>();
  const tell = (handle: Handle, ...event: ConnectionEvent): void => mailbox.post(handle, ...event);
  machine.resumed.on(scope, () => {
    for (const { connection, held } of streams.values()) if (!held) connection?.resume();
  });

  function newStream(): Stream {
    const handle = mailbox.open({
      close() {
        streams.delete(handle);
        stream.race?.close();
        stream.connection?.abort();
      },
    });
    const stream: Stream = { handle, connection: undefined, held: false };
    streams.set(handle, stream);
    return stream;
  }

  function finish({ handle }: Stream, code?: string, message?: string): void {
    mailbox.forget(handle);
    if (streams.delete(handle)) tell(handle, 'closed', code, message);
  }

  function attach(stream: Stream, connection: TcpConnection): void {
    const { handle } = stream;
    stream.connection = connection;
    connection.handlers = {
      open: () => tell(handle, 'open', endsOf(connection)),
      data(bytes) {
        mailbox.post(handle, 'data', bytes);
        // A frozen program reads nothing, so its window shuts.
        if (machine.paused) connection.pause();
      },
      end: () => tell(handle, 'end'),
      drain: () => tell(handle, 'drain'),
      closed: (error) => finish(stream, error && codeOf(connection.block.fault), error),
    };
  }

  function race(stream: Stream, addresses: readonly Address[], connect: Race['connect']): void {
    raceConnections((stream.race = scope.child()), addresses, {
      connect,
      won(connection) {
        attach(stream, connection);
        tell(stream.handle, 'open', endsOf(connection));
      },
      lost: (error, fault) => finish(stream, codeOf(fault), error),
    });
  }

  return {
    tcpListen(port) {
      const accept = (connection: TcpConnection): void => {
        const stream = newStream();
        attach(stream, connection);
        mailbox.post(handle, stream.handle, endsOf(connection));
      };
      const listener = claiming(() => kernel.tcp.listen(scope, { port: portOf(port), accept }));
      const handle = mailbox.open(listener);
      return handle;
    },
    tcpConnect(peer, port) {
      portOf(port);
      const zone = zoneIn(kernel, peer);
      const stream = newStream();
      const connect = (address: Address): TcpConnection => {
        addressed.add(address);
        return kernel.tcp.connect(scope, { address, port, zone });
      };
      const found = (addresses: readonly Address[]): void => {
        if (!streams.has(stream.handle)) return;
        try {
          if (addresses.length === 1) attach(stream, connect(addresses[0]));
          else race(stream, addresses, connect);
        } catch (error) {
          if (!(error instanceof SocketError)) throw error;
          finish(stream, 'in-use', error.message);
        }
      };
      withAddresses(mailbox, peer, found, (code, message) => finish(stream, code, message));
      return stream.handle;
    },
    tcpWrite(handle, data) {
      mailbox.machine.sends++;
      return streams.get(handle)?.connection?.write(bytesOf(data)) ?? true;
    },
    tcpEnd: (handle) => streams.get(handle)?.connection?.end(),
    tcpHold(handle, held) {
      const stream = streams.get(handle);
      if (!stream) return;
      stream.held = held;
      if (held) stream.connection?.pause();
      else stream.connection?.resume();
    },
  };
}
