// `iperf3`, on the same client and server as hoplab's own `iperf`.
import { type Call, Refused, type Utility } from '../../feature/utility.ts';
import { ResolveError } from '../../host/machine.ts';
import type { Scope } from '../../sim/scope.ts';
import { SocketError } from '../../stack/ports.ts';
import { SOCKET_FAULTS, type SocketFault } from '../../stack/socket-faults.ts';
import { Client } from '../../tools/iperf/client.ts';
import { Server } from '../../tools/iperf/server.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import { familyOption } from '../clients/probes.ts';
import { addProcess } from '../shell/jobs.ts';
import { PastLimit } from '../shell/limits.ts';
import type { Options } from '../shell/utilities/common.ts';
import { JsonReport, jsonText, VERSION } from './json.ts';
import { Meter } from './meter.ts';
import { planOf, portOf, readArguments, type Style, styleOf } from './options.ts';
import { TextReport } from './text.ts';

const BANNER_RULE = '-'.repeat(59);

type Print = (text: string) => void;

/** The same call, with its output where `--logfile` wants it, and each line after the title of `-T`. */
function redirected(call: Call, options: Options): Call {
  const [path, title] = [options.value('g'), options.has('J') ? undefined : options.value('T')];
  const write: Print = (text) =>
    path === undefined ? call.print(text) : call.writeFile(path, (call.readFile(path)?.text ?? '') + text);
  const print: Print = (text) =>
    write(title === undefined ? text : text.replaceAll(/^.*\n/gm, (line) => `${title}:  ${line}`));
  return Object.assign(Object.create(call) as Call, { print });
}

/** Waits for `work` to end. Output may be past a limit, and that must end the program, not the event. */
async function printing<Value>(
  call: Call,
  work: (print: Print, end: (value: Value) => void) => void,
): Promise<Value> {
  const outcome = await call.scope.wait<{ value: Value } | { error: unknown }>((settle) => {
    const print: Print = (text) => {
      try {
        call.print(text);
      } catch (error) {
        settle({ error });
      }
    };
    work(print, (value) => settle({ value }));
  });
  if ('error' in outcome) throw outcome.error;
  return outcome.value;
}

function meterFor({ json, format, interval }: Style, print: Print, isServer: boolean): Meter {
  return new Meter(json ? new JsonReport(print) : new TextReport(print, format, isServer), interval);
}

async function runClient(call: Call, options: Options): Promise<number | void> {
  const [host, port, plan, style] = [options.value('c')!, portOf(options), planOf(options), styleOf(options)];
  const fail = (message: string): number => {
    if (!style.json) throw new Refused(`iperf3: error - ${message}`);
    call.print(
      jsonText({ start: { connected: [], version: VERSION }, intervals: [], end: {}, error: message }),
    );
    return 1;
  };
  const resolve = (name: string): Promise<Address | undefined> =>
    call.resolve(name, familyOption(options)).catch((error) => {
      if (!(error instanceof ResolveError)) throw error;
      return undefined;
    });
  const address = await resolve(host);
  if (address === undefined) return fail('unable to connect to server: Name or service not known');
  const source = options.has('B') ? await resolve(options.value('B')!) : undefined;
  if (
    options.has('B') &&
    (source === undefined || typeof source !== typeof address || !call.kernel.owns(source))
  )
    return fail('unable to connect to server: Cannot assign requested address');
  let answered = false;
  const fault = await printing<SocketFault | undefined>(call, (print, end) => {
    const meter = meterFor(style, print, false);
    new Client(call.kernel, call.scope, { address, port, source }, plan, {
      ready() {
        answered = true;
        if (style.json) return;
        print(`Connecting to host ${host}, port ${port}\n`);
        if (plan.reverse) print(`Reverse mode, remote host ${host} is sending\n`);
      },
      began: (test) => meter.began(test),
      ended: (test) => meter.ended(test),
      finish: (_outcome, why) => end(why),
    });
  });
  if (fault)
    return fail(
      `unable to ${answered ? 'read from stream socket' : 'connect to server'}: ${SOCKET_FAULTS[fault]}`,
    );
  if (!style.json) call.print('\niperf Done.\n');
}

/** With `-1`, it calls `end` when its first client has gone. */
function serve(call: Call, options: Options, scope: Scope, print: Print, end: () => void): void {
  const [port, style] = [
    portOf(options),
    { ...styleOf(options), ...(options.has('D') && !options.has('g') ? { interval: 0 } : {}) },
  ];
  const tell: Print = style.json ? () => {} : print;
  let tests = 0;
  const announce = (): void =>
    tell(`${BANNER_RULE}\nServer listening on ${port} (test #${++tests})\n${BANNER_RULE}\n`);
  try {
    new Server(call.kernel, scope, port, ({ remoteAddress, remotePort }, own) => {
      const meter = meterFor(style, print, true);
      tell(`Accepted connection from ${formatAddress(remoteAddress)}, port ${remotePort}\n`);
      own.onClose(() => scope.open && (options.has('1') ? end() : announce()));
      return { began: (test) => meter.began(test), ended: (test) => meter.ended(test) };
    });
  } catch (error) {
    if (!(error instanceof SocketError)) throw error;
    scope.close();
    throw new Refused('iperf3: error - unable to start listener for connections: Address already in use');
  }
  announce();
}

function runDaemon(call: Call, options: Options): void {
  const scope = call.kernel.scope.child();
  const log: Print = (text) => {
    try {
      if (options.has('g')) call.print(text);
    } catch (error) {
      // A daemon has no one to tell that its log is full.
      if (!(error instanceof Refused || error instanceof PastLimit)) throw error;
    }
  };
  serve(call, options, scope, log, () => scope.close());
  addProcess(call.kernel, {
    command: [call.name, ...call.args].join(' '),
    scope,
    typed: false,
    isJob: false,
  });
}

export const iperf3Utility: Utility = {
  names: ['iperf3'],
  summary: 'measure throughput, as a client or a server',
  example: 'pc1: iperf3 -c 10.0.0.2 -t 5',
  run(given) {
    const options = readArguments(given);
    const call = redirected(given, options);
    if (options.has('v')) return call.print(`${VERSION} (emulated by hoplab)\n`);
    if (options.has('c')) return runClient(call, options);
    if (options.has('D')) return runDaemon(call, options);
    return printing<void>(call, (print, end) => serve(call, options, call.scope.child(), print, end));
  },
};
