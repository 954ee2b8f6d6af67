// `ifup`, `ifdown` and the `networking` service. As the real ones do, they run `ip` and `dhclient`.
import { deleteRow, type Origin, setRow, type Table } from '../../../feature/config.ts';
import { type Call, Refused, type Service, type Utility } from '../../../feature/utility.ts';
import { shellQuoted } from '../../../text/words.ts';
import { optionsOf } from '../../shell/utilities/common.ts';
import { classfulLength } from '../kernel/addresses.ts';
import { parseDotted } from '../values.ts';
import { commandsToMake, isDeviceOption, makesDevice } from './devices.ts';
import { readInterfaces, type Stanza } from './interfaces.ts';

/** The interfaces that `ifup` has brought up. */
const CONFIGURED: Table<{ readonly name: string }> = { name: 'ifstate' };

const METHODS: Readonly<Record<string, readonly string[] | undefined>> = {
  inet: ['static', 'dhcp', 'manual', 'loopback'],
  inet6: ['static', 'auto', 'dhcp', 'manual', 'loopback'],
};
/** The options of `inet6` that set a switch, and what each method sets it to without them. */
const IPV6_SWITCHES: Readonly<Record<string, { key: string; usual?: Record<string, string> }>> = {
  'accept-ra': { key: 'accept_ra', usual: { auto: '2', dhcp: '1' } },
  autoconf: { key: 'autoconf', usual: { auto: '1', static: '0' } },
};
const HOOKS = { up: ['pre-up', 'up', 'post-up'], down: ['pre-down', 'down', 'post-down'] };
const KNOWN_OPTIONS = [
  'address',
  'netmask',
  'broadcast',
  'network',
  'gateway',
  'metric',
  'hwaddress',
  'mtu',
  ...Object.keys(IPV6_SWITCHES),
  ...HOOKS.up,
  ...HOOKS.down,
];

type Line = readonly [text: string, origin: Origin];

function hooks({ name, options }: Stanza, ...names: string[]): Line[] {
  return options
    .filter((option) => names.includes(option.name))
    .map(({ value, origin }) => [`IFACE=${shellQuoted(name)}; ${value}`, origin]);
}

/** The command for an option, if the stanza has that option. */
function lineFor({ options }: Stanza, name: string, command: (value: string) => string): Line[] {
  const option = options.find((each) => each.name === name);
  return option ? [[command(option.value), option.origin]] : [];
}

function addressLine(stanza: Stanza, verb: string): Line[] {
  const valueOf = (name: string): string | undefined =>
    stanza.options.find((each) => each.name === name)?.value;
  const dev = shellQuoted(stanza.name);
  return lineFor(stanza, 'address', (address) => {
    if (stanza.family === 'inet6')
      return `ip -6 address ${verb} ${shellQuoted(address.includes('/') ? address : `${address}/${valueOf('netmask') ?? 128}`)} dev ${dev}`;
    const mask = address.includes('/')
      ? ''
      : `/${valueOf('netmask') ?? classfulLength(parseDotted(address) ?? 0)}`;
    return `ip address ${verb} ${shellQuoted(address + mask)} broadcast ${shellQuoted(valueOf('broadcast') ?? '+')} dev ${dev} label ${dev}`;
  });
}

function switchLines({ name, family, method, options, origin }: Stanza): Line[] {
  if (family !== 'inet6') return [];
  return Object.entries(IPV6_SWITCHES).flatMap(([option, { key, usual }]): Line[] => {
    const value = options.find((each) => each.name === option)?.value ?? usual?.[method];
    return value === undefined
      ? []
      : [[`sysctl -q -w ${shellQuoted(`net/ipv6/conf/${name}/${key}=${value}`)}`, origin]];
  });
}

function familyOption({ family }: Stanza): string {
  return family === 'inet6' ? ' -6' : '';
}

function linesUp(stanza: Stanza, devices: readonly string[]): Line[] {
  const { method, origin } = stanza;
  const dev = shellQuoted(stanza.name);
  const metric = lineFor(stanza, 'metric', (value) => ` metric ${shellQuoted(value)}`).at(0)?.[0] ?? '';
  const gateway = lineFor(
    stanza,
    'gateway',
    (value) => `ip route add default via ${shellQuoted(value)}${metric} dev ${dev} onlink`,
  );
  return [
    ...hooks(stanza, 'pre-up'),
    ...commandsToMake(stanza, devices).map((words): Line => [words.map(shellQuoted).join(' '), origin]),
    ...lineFor(
      stanza,
      'hwaddress',
      (value) => `ip link set dev ${dev} address ${shellQuoted(value.replace(/^ether\s+/, ''))}`,
    ),
    ...lineFor(stanza, 'mtu', (value) => `ip link set dev ${dev} mtu ${shellQuoted(value)}`),
    ...switchLines(stanza),
    ...(method === 'static' ? addressLine(stanza, 'add') : []),
    [`ip link set dev ${dev} up`, origin],
    ...(method === 'static' ? gateway : []),
    ...(method === 'dhcp' ? [[`dhclient${familyOption(stanza)} ${dev}`, origin] as const] : []),
    ...hooks(stanza, 'up', 'post-up'),
  ];
}

function linesDown(stanza: Stanza): Line[] {
  const { name, method, origin } = stanza;
  const own = [
    method === 'dhcp' && `dhclient${familyOption(stanza)} -r ${shellQuoted(name)}`,
    method === 'static' &&
      (stanza.family === 'inet6'
        ? `ip -6 address flush dev ${shellQuoted(name)} scope global`
        : `ip -4 address flush dev ${shellQuoted(name)} label ${shellQuoted(name)}`),
    !name.includes(':') && method !== 'loopback' && `ip link set dev ${shellQuoted(name)} down`,
    makesDevice(stanza) && `ip link delete dev ${shellQuoted(name)}`,
  ];
  return [
    ...hooks(stanza, 'pre-down', 'down'),
    ...own.flatMap((text): Line[] => (text ? [[text, origin]] : [])),
    ...hooks(stanza, 'post-down'),
  ];
}

function isEmulated(call: Call, { family, method, origin, options }: Stanza): boolean {
  const lacks = (what: string, at: Origin): void =>
    call.skip({ origin: at, kind: 'lacking', message: `${what} is not emulated` });
  if (!METHODS[family]?.includes(method)) {
    lacks(`\`iface ... ${family} ${method}\``, origin);
    return false;
  }
  for (const option of options)
    if (!KNOWN_OPTIONS.includes(option.name) && !isDeviceOption(option.name))
      lacks(`\`${option.name}\``, option.origin);
  return true;
}

/** Gives whether every line of its stanzas went well. */
async function turn(call: Call, name: string, stanzas: readonly Stanza[], up: boolean): Promise<boolean> {
  const usable = stanzas.filter((stanza) => isEmulated(call, stanza));
  const incomplete = usable.find(
    (stanza) => stanza.method === 'static' && addressLine(stanza, 'add').length === 0,
  );
  if (incomplete) {
    call.skip({
      origin: incomplete.origin,
      kind: 'refused',
      message: `${call.name}: missing required variable: address`,
    });
    return false;
  }
  // Marked first, so that a hook that calls `ifup` for its own interface ends.
  const mark = (isUp: boolean): void =>
    call.apply([isUp ? setRow(CONFIGURED, name, { name }, call.origin) : deleteRow(CONFIGURED, name)]);
  mark(up);
  const devices = call.kernel.interfaces.map((device) => device.name);
  for (const [text, origin] of usable.flatMap((stanza) =>
    up ? linesUp(stanza, devices) : linesDown(stanza),
  )) {
    if ((await call.run(text, origin)) === 0 || !up) continue;
    mark(false);
    call.printError(`ifup: failed to bring up ${name}\n`);
    return false;
  }
  return true;
}

/** Without names: those marked `auto` go up, or all go down. */
async function turnAll(call: Call, up: boolean, names?: readonly string[], force = false): Promise<number> {
  const { auto, stanzas } = readInterfaces(call);
  const { config } = call.node;
  let status = 0;
  for (const name of names ?? [...(up ? auto : config.rows(CONFIGURED).keys())]) {
    const own = stanzas.filter((stanza) => stanza.name === name);
    if (own.length === 0 && name !== 'lo') {
      call.skip({
        origin: call.origin,
        kind: 'refused',
        message: `${up ? 'ifup' : 'ifdown'}: unknown interface ${name}`,
      });
      status = 1;
    } else if (!force && config.rows(CONFIGURED).has(name) === up) {
      if (names) call.printError(`${call.name}: interface ${name} ${up ? 'already' : 'not'} configured\n`);
    } else if (!(await turn(call, name, own, up))) status = 1;
  }
  return status;
}

export const ifupdown: Utility = {
  names: ['ifup', 'ifdown'],
  summary: 'bring interfaces up or down as /etc/network/interfaces says',
  example: 'pc1: ifup eth0',
  run(call) {
    const options = optionsOf(call, 'avf', { all: 'a', verbose: 'v', force: 'f' });
    const words = options.operands;
    if (!options.has('a') && words.length === 0) throw new Refused(`${call.name}: no interface(s) specified`);
    return turnAll(call, call.name === 'ifup', options.has('a') ? undefined : words, options.has('f'));
  },
  complete: (_, { kernel }) => kernel?.interfaces.map(({ name }) => name) ?? [],
};

export const networking: Service = {
  names: ['networking'],
  summary: 'the interfaces of /etc/network/interfaces',
  isActive: ({ config }) => config.rows(CONFIGURED).size > 0,
  start: (call) => turnAll(call, true),
  stop: (call) => turnAll(call, false),
};
