// The utilities of time, of processes and of the machine itself.
import { type Call, NotEmulated, Refused, type Utility } from '../../../feature/utility.ts';
import { DAY, END_OF_TIME, HOUR, MINUTE, type Nanos, SECOND } from '../../../sim/time.ts';
import { calendarOf } from '../../../text/calendar.ts';
import { formatAddress, isLocalhost } from '../../../wire/address.ts';
import { inSubshell, statusOf } from '../context.ts';
import { type Process, processesOn } from '../jobs.ts';
import { TIMED_OUT } from '../limits.ts';
import { contextOf, serviceNamed, servicesOf, utilitiesOf } from '../programs/call.ts';
import { isCommand } from '../programs/lookup.ts';
import { forEach, optionsOf, spend, textOf, textUtility } from './common.ts';

const UNITS: Readonly<Record<string, Nanos>> = { '': SECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

function intervalOf(call: Call, written = ''): Nanos {
  if (/^inf(inity)?$/.test(written)) return Infinity;
  const [, number, unit] = /^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/.exec(written) ?? [];
  if (number === undefined) throw new Refused(`${call.name}: invalid time interval '${written}'`);
  return Number(number) * UNITS[unit];
}

function sleep(call: Call): Promise<void> {
  if (call.args.length === 0) throw new Refused('sleep: missing operand');
  const length = call.args.reduce((sum, written) => sum + intervalOf(call, written), 0);
  return call.world.sim.now + length > END_OF_TIME ? call.scope.wait(() => {}) : call.scope.sleep(length);
}

async function timeout(call: Call): Promise<number> {
  const words = [...call.args];
  while (words[0]?.startsWith('-')) words.splice(0, /^(-[sk]|--signal|--kill-after)$/.test(words[0]) ? 2 : 1);
  const length = intervalOf(call, words.shift());
  if (words.length === 0) throw new Refused('timeout: missing operand', 125);
  const context = contextOf(call);
  const scope = call.scope.child();
  const timer = scope.timer('timeout', () => scope.close());
  if (length > 0 && call.world.sim.now + length < END_OF_TIME) timer.start(length);
  const status = await statusOf(context.run.interpreter.words(words, { ...inSubshell(context), scope }));
  timer.stop();
  return scope.open ? status : TIMED_OUT;
}

/** Jobs are left out, as their programs are listed. */
function programsOf(call: Call): Process[] {
  return processesOn(call.kernel).filter(({ isJob }) => !isJob);
}

function isNamed(call: Call, name: string): (process: Pick<Process, 'command'>) => boolean {
  const whole = call.args.includes('-f');
  return ({ command }) => (whole ? command : command.split(' ')[0]).includes(name);
}

function kill(call: Call): number {
  const { jobs } = contextOf(call).state;
  const targets = call.args.filter((word, index) => !word.startsWith('-') && call.args[index - 1] !== '-s');
  if (targets.length === 0) throw new Refused('kill: usage: kill [-s sigspec] pid | jobspec ...', 2);
  return forEach(call, targets, (target) => {
    const job = target.startsWith('%') ? jobs.at((Number(target.slice(1)) || 0) - 1) : undefined;
    const process = processesOn(call.kernel).find(({ id }) => id === (job?.id ?? Number(target)));
    if (!process) throw new Refused(`bash: kill: (${target}) - No such process`);
    if (!call.args.includes('-0')) process.scope.close();
  });
}

/** A daemon's name stops its service. */
async function killByName(call: Call): Promise<number> {
  const name = call.args.findLast((word) => !word.startsWith('-'));
  if (name === undefined) throw new Refused(`${call.name}: no matching criteria specified`, 2);
  const service = serviceNamed(name, call.world.features);
  const processes = programsOf(call).filter(isNamed(call, name));
  for (const { scope } of processes) scope.close();
  if (!service?.isActive(call.node)) return Number(processes.length === 0);
  const action = call.args.some((word) => /^-(1|(SIG)?HUP)$/.test(word)) ? 'reload' : 'stop';
  return contextOf(call).run.interpreter.words(['systemctl', action, name], contextOf(call));
}

/** The programs that are waiting, and the services. A service's ID is its place among all of them. */
function listed(call: Call): Pick<Process, 'id' | 'command'>[] {
  const active = servicesOf(call.world.features).flatMap((service, index) =>
    service.isActive(call.node) ? { id: index + 2, command: service.names[0] } : [],
  );
  return [...active, ...programsOf(call)];
}

function ps(call: Call): void {
  call.print(
    textOf(['    PID CMD', ...listed(call).map(({ id, command }) => `${String(id).padStart(7)} ${command}`)]),
  );
}

function pgrep(call: Call): number {
  const found = listed(call).filter(isNamed(call, call.args.at(-1) ?? ''));
  call.print(textOf(found.map(({ id }) => String(id))));
  return Number(found.length === 0);
}

function listJobs(call: Call): void {
  for (const [index, { scope, command }] of contextOf(call).state.jobs.entries())
    if (scope.open) call.print(`[${index + 1}]   Running                 ${command} &\n`);
}

function hostname(call: Call): void {
  const options = optionsOf(call, 'iIsf');
  if (options.operands.length > 0) {
    const message = 'the new host name is left out, as it does not touch the network';
    return call.skip({ origin: call.origin, kind: 'harmless', program: 'hostname', message });
  }
  if (!options.has('i') && !options.has('I')) return call.print(`${call.node.name}\n`);
  const addresses = call.kernel.interfaces.flatMap((iface) => iface.addresses.map(({ address }) => address));
  call.print(
    `${addresses
      .filter((address) => !isLocalhost(address))
      .map((address) => `${formatAddress(address)} `)
      .join('')}\n`,
  );
}

function which(call: Call): number {
  const { features } = call.world;
  const known = call.args.filter((name) => utilitiesOf(features).has(name) || isCommand(name, features));
  call.print(textOf(known.map((name) => `/usr/bin/${name}`)));
  return Number(known.length < call.args.length);
}

function date(call: Call): void {
  spend(call, 100 * (call.args.join('').length + 10));
  const [format = '+%a %b %d %T UTC %Y'] = optionsOf(call, 'u').operands;
  const lacking = (what: string): never => {
    throw new NotEmulated(`\`date ${what}\``);
  };
  if (!format.startsWith('+')) lacking(format);
  const fields = calendarOf(call.world.sim.now);
  call.print(
    `${format.slice(1).replace(/%(.)/g, (whole, letter: string) => fields[letter] ?? lacking(whole))}\n`,
  );
}

function uname(call: Call): void {
  const options = optionsOf(call, 'asn');
  call.print(
    `${options.has('a') ? `Linux ${call.node.name} hoplab` : options.has('n') ? call.node.name : 'Linux'}\n`,
  );
}

export const processUtilities: readonly Utility[] = [
  { names: ['sleep'], summary: 'let virtual time pass', example: 'pc1: sleep 2', run: sleep },
  {
    names: ['timeout'],
    summary: 'run a program for at most so long',
    example: 'r1: timeout 5 tcpdump -n -i eth0',
    run: timeout,
  },
  { names: ['kill'], summary: 'end a job or a process', example: 'pc1: sleep 60 & kill $!', run: kill },
  {
    names: ['pkill', 'killall'],
    summary: 'end programs or a service, by name',
    example: 'r1: pkill ospfd',
    run: killByName,
  },
  {
    names: ['ps'],
    summary: 'the programs and the services that are running',
    example: 'r1: ps aux',
    run: ps,
  },
  { names: ['pgrep', 'pidof'], summary: 'their IDs, by name', example: 'r1: pgrep ospfd', run: pgrep },
  { names: ['jobs'], summary: 'what `&` has started', example: 'pc1: jobs', run: listJobs },
  {
    names: ['hostname'],
    summary: "the node's name; with -I, its addresses",
    example: 'pc1: hostname',
    run: hostname,
  },
  textUtility('which', 'whether there is such a program', 'r1: which vtysh', which),
  textUtility('date', 'the virtual time, as a date', 'pc1: date', date),
  textUtility('uname', "the system's name", 'pc1: uname -a', uname),
  textUtility('whoami', 'root', 'pc1: whoami', (call) => call.print('root\n')),
  textUtility('id', 'the same, with numbers', 'pc1: id', (call) =>
    call.print(call.args.includes('-u') ? '0\n' : 'uid=0(root) gid=0(root) groups=0(root)\n'),
  ),
];
