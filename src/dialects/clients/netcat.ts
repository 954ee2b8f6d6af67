// OpenBSD's netcat, which Debian installs as `nc`.
import { StringDecoder } from 'node:string_decoder';
import { type Call, Refused, type Utility } from '../../feature/utility.ts';
import { ResolveError } from '../../host/machine.ts';
import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { SocketError } from '../../stack/ports.ts';
import { faultOf, SOCKET_FAULTS, type SocketFault } from '../../stack/socket-faults.ts';
import type { TcpConnection } from '../../stack/tcp/connection.ts';
import type { UdpSocket } from '../../stack/udp.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import { PORT_NAMES } from '../iptables/names.ts';
import { type Options, optionsOf } from '../shell/utilities/common.ts';
import { familyOption } from './probes.ts';

const DATAGRAM = 16_384;
/** How long a UDP port may take to say that it is closed. */
const PROBE_TIME: Nanos = SECOND;

function portIn(written: string): number {
  const port = PORT_NAMES.find(written) ?? Number(written);
  if (Number.isInteger(port) && port >= 1 && port <= 0xffff) return port;
  throw new Refused(`nc: port number invalid: ${written}`);
}

function portsIn(written: string): number[] {
  const [first, last = first] = written.split('-', 2).map(portIn);
  return Array.from({ length: Math.abs(last - first) + 1 }, (_, index) => Math.min(first, last) + index);
}

function spanOf(options: Options, letter: string): Nanos | undefined {
  const seconds = Number(options.value(letter) ?? -1);
  if (Number.isNaN(seconds)) throw new Refused(`nc: timeout invalid: ${options.value(letter)}`);
  return seconds < 0 ? undefined : Math.round(Math.min(seconds, 86_400) * SECOND);
}

/** One conversation. It ends with why it failed, or with nothing. */
class Session {
  readonly scope: Scope;
  readonly ended: Promise<SocketFault | undefined>;
  end!: (failure?: SocketFault) => void;
  private readonly decoder = new StringDecoder();
  private thrown: { error: unknown } | undefined;
  private heard = (): void => {};

  constructor(
    private readonly call: Call,
    private readonly options: Options,
  ) {
    this.scope = call.scope.child();
    this.ended = this.scope
      .wait<SocketFault | undefined>((end) => (this.end = end))
      .then((failure) => {
        this.scope.close();
        if (this.thrown) throw this.thrown.error;
        return failure;
      });
  }

  tell(line: string): void {
    if (this.options.has('v')) this.write(() => this.call.printError(`${line}\n`));
  }

  show(bytes: Uint8Array): void {
    this.heard();
    this.write(() => this.call.print(this.decoder.write(bytes)));
  }

  /** Starts the timers of -w, for silence, and of -q, from the end of the input. */
  startTimers(): void {
    const [idle, linger] = [spanOf(this.options, 'w'), spanOf(this.options, 'q')];
    if (linger !== undefined) this.scope.after('nc', linger, () => this.end());
    if (idle === undefined) return;
    const timer = this.scope.after('nc', idle, () => this.end());
    this.heard = () => timer.restart(idle);
  }

  converse(connection: TcpConnection, input: Uint8Array): void {
    connection.handlers = {
      data: (bytes) => this.show(bytes),
      end: () => connection.end(),
      closed: () => this.end(),
    };
    connection.write(input);
    if (this.options.has('N') || this.options.has('q')) connection.end();
    const quitsAtOnce = spanOf(this.options, 'q') === 0;
    if (!quitsAtOnce) this.startTimers();
    this.scope.onClose(() => connection.end());
  }

  /** Output may be past a limit, and that must end the program, not the event. */
  private write(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.thrown ??= { error };
      this.end();
    }
  }
}

function sendAll(
  socket: UdpSocket,
  address: Address,
  port: number,
  input: Uint8Array,
): SocketFault | undefined {
  for (let start = 0; start < input.length; start += DATAGRAM) {
    const failure = socket.send(address, port, input.subarray(start, start + DATAGRAM));
    if (failure) return faultOf(failure);
  }
  return undefined;
}

function connect(
  call: Call,
  options: Options,
  address: Address,
  port: number,
  input: Uint8Array,
): Promise<SocketFault | undefined> {
  const session = new Session(call, options);
  const { scope } = session;
  const [host] = options.operands;
  const where = host === formatAddress(address) ? host : `${host} (${formatAddress(address)})`;
  const succeeded = (): void =>
    session.tell(
      `Connection to ${where} ${port} port [${options.has('u') ? 'udp' : 'tcp'}/${PORT_NAMES.nameOf(port) ?? '*'}] succeeded!`,
    );
  const localPort = options.has('p') ? portIn(options.value('p')!) : undefined;
  if (input.length > 0) call.node.machine.addressedBy('nc').add(address);
  if (options.has('u')) {
    const socket = call.kernel.udp.bind(scope, {
      port: localPort,
      receive: ({ source, payload }) => source === address && session.show(payload),
      error: ({ kind }) => session.end(faultOf(kind)),
    });
    const failure = sendAll(socket, address, port, options.has('z') ? Buffer.from('X') : input);
    if (failure) session.end(failure);
    else if (!options.has('z')) session.startTimers();
    else
      scope.after('nc', PROBE_TIME, () => {
        succeeded();
        session.end();
      });
    return session.ended;
  }
  const patience = spanOf(options, 'w');
  const timer = patience ? scope.after('nc', patience, () => session.end('ETIMEDOUT')) : undefined;
  const connection = call.kernel.tcp.connect(scope, { address, port, localPort });
  connection.handlers = {
    open() {
      timer?.stop();
      succeeded();
      if (!options.has('z')) return session.converse(connection, input);
      connection.end();
      session.end();
    },
    closed: () => session.end(connection.block.fault),
  };
  return session.ended;
}

async function client(call: Call, options: Options, input: Uint8Array): Promise<number> {
  const [host, ...ranges] = options.operands;
  if (ranges.length === 0)
    throw new Refused('usage: nc [-klNnuvz] [-p port] [-q seconds] [-w timeout] [destination] [port]');
  const ports = ranges.flatMap(portsIn);
  const address = await call.resolve(host, familyOption(options)).catch((error) => {
    if (!(error instanceof ResolveError)) throw error;
    throw new Refused(`nc: getaddrinfo for host "${host}" port ${ports[0]}: Name or service not known`);
  });
  let status = 1;
  for (const port of ports) {
    const failure = await connect(call, options, address, port, input);
    if (failure === undefined) status = 0;
    else if (options.has('v'))
      call.printError(
        `nc: connect to ${host} port ${port} (${options.has('u') ? 'udp' : 'tcp'}) failed: ${SOCKET_FAULTS[failure]}\n`,
      );
  }
  return status;
}

async function listen(call: Call, options: Options, input: Uint8Array): Promise<void> {
  const port = portIn(options.value('p') ?? options.operands.at(-1) ?? '');
  const listening = new Session(call, options);
  const received = (address: Address, from: number): void =>
    listening.tell(`Connection received on ${formatAddress(address)} ${from}`);
  let isFirst = true;
  if (options.has('u')) {
    const socket = call.kernel.udp.bind(listening.scope, {
      port,
      receive({ source, sourcePort, payload }) {
        if (isFirst) {
          received(source, sourcePort);
          sendAll(socket, source, sourcePort, input);
          listening.startTimers();
        }
        isFirst = false;
        listening.show(payload);
      },
    });
  } else {
    const listener = call.kernel.tcp.listen(listening.scope, {
      port,
      accept(connection) {
        received(connection.remoteAddress, connection.remotePort);
        if (options.has('k')) {
          connection.handlers = { data: (bytes) => listening.show(bytes), end: () => connection.end() };
          if (isFirst) connection.write(input);
        } else {
          listener.close();
          listening.converse(connection, input);
        }
        isFirst = false;
      },
    });
  }
  listening.tell(`${options.has('u') ? 'Bound' : 'Listening'} on 0.0.0.0 ${port}`);
  await listening.ended;
}

async function netcat(call: Call): Promise<number | void> {
  const options = optionsOf(call, '46dklnNuvzp:q:w:');
  // A bad value is refused now, and not when a connection comes.
  for (const letter of 'qw') spanOf(options, letter);
  const input = Buffer.from(options.has('z') || options.has('d') ? '' : call.input);
  try {
    return await (options.has('l') ? listen : client)(call, options, input);
  } catch (error) {
    throw error instanceof SocketError ? new Refused(`nc: ${error.message}`) : error;
  }
}

export const netcatUtility: Utility = {
  names: ['nc', 'netcat', 'ncat'],
  summary: 'talk or listen over TCP or UDP',
  example: 'pc1: echo hello | nc -w 1 10.0.0.2 7',
  run: netcat,
};
