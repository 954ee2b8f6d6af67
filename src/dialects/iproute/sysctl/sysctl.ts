// procps' `sysctl`. The shell also calls it for the files under /proc/sys.
import { deleteRow, type Edit, type Origin, setRow } from '../../../feature/config.ts';
import { FILES } from '../../../feature/tables/files.ts';
import { IPV6_SYSCTLS } from '../../../feature/tables/ipv6-sysctls.ts';
import {
  deviceIn,
  IP_FORWARD,
  IPV4_SYSCTLS,
  keyOf,
  KNOWN_SYSCTLS,
  type Sysctl,
  SYSCTLS,
  sysctlText,
  sysctlValue,
} from '../../../feature/tables/sysctls.ts';
import { type Call, NotEmulated, Refused, type Service, type Utility } from '../../../feature/utility.ts';
import { optionsOf } from '../../shell/utilities/common.ts';
import { allDevices } from '../kernel/devices.ts';
import { accepts, fateOf, findSysctl, type Found, isEmulated, normalKey } from './keys.ts';

const LONG_OPTIONS = {
  all: 'a',
  write: 'w',
  values: 'n',
  names: 'N',
  quiet: 'q',
  ignore: 'e',
  load: 'p',
  system: 'S',
};
const MAIN_FILE = '/etc/sysctl.conf';

function knownTo({ world }: Call): Sysctl[] {
  return world.features.flatMap(({ sysctls = [] }) => sysctls);
}

function placesOf({ kernel }: Call): string[] {
  return ['all', 'default', ...allDevices(kernel).map(({ name }) => name)];
}

function isPlace({ kernel }: Call, name: string): boolean {
  return name === 'all' || name === 'default' || kernel.interface(name) !== undefined;
}

function missing(key: string): Refused {
  return new Refused(`sysctl: cannot stat /proc/sys/${key.replaceAll('.', '/')}: No such file or directory`);
}

/** The keys at or under a name, with their values. */
function read(call: Call, name: string | undefined): [string, string][] {
  const named = name === undefined ? undefined : deviceIn(name);
  const places = named === undefined ? placesOf(call) : [named].filter((each) => isPlace(call, each));
  const entries = knownTo(call)
    .flatMap((sysctl) =>
      (sysctl.key.includes('*') ? places : ['all']).map((device) => ({
        sysctl,
        device,
        key: keyOf(sysctl, device),
      })),
    )
    .filter(({ key }) => name === undefined || `${key}.`.startsWith(`${name}.`))
    .map(({ sysctl, device, key }): [string, string] => [key, sysctlText(call.node.config, sysctl, device)]);
  if (name !== undefined && entries.length === 0)
    throw fateOf(name) ? new NotEmulated(`the sysctl ${name}`) : missing(name);
  return entries.sort(([a], [b]) => (a < b ? -1 : 1));
}

function editsFor(call: Call, { sysctl, device }: Found, value: string, origin: Origin): Edit[] {
  const { config } = call.node;
  const { forward, forwarding } = IPV4_SYSCTLS;
  if (sysctl === forward || (sysctl === forwarding && device === 'all')) {
    // Linux gives a new value to every device.
    const reset = sysctlValue(config, forward) === Number(value) ? [] : placesOf(call);
    const edits = reset.map((name) => deleteRow(SYSCTLS, keyOf(forwarding, name), origin));
    return [...edits, setRow(SYSCTLS, IP_FORWARD, { value }, origin)];
  }
  if (device === 'all' && (sysctl === IPV6_SYSCTLS.forwarding || sysctl === IPV6_SYSCTLS.disable)) {
    const edits = placesOf(call)
      .slice(1)
      .map((name) => deleteRow(SYSCTLS, keyOf(sysctl, name), origin));
    return [...edits, setRow(SYSCTLS, keyOf(sysctl), { value }, origin)];
  }
  // A device that has an address no longer follows `default`, and for IPv6 none does.
  const isIpv6 = sysctl.key.startsWith('net.ipv6.');
  const settled =
    device === 'default'
      ? call.kernel.interfaces.filter(({ addresses }) => isIpv6 || addresses.length > 0)
      : [];
  const kept = settled.map(({ name }) =>
    setRow(SYSCTLS, keyOf(sysctl, name), { value: String(sysctlValue(config, sysctl, name)) }, origin),
  );
  return [...kept, setRow(SYSCTLS, keyOf(sysctl, device), { value }, origin)];
}

/** Gives what to echo, which is nothing for a value that hoplab does not take on. */
function write(call: Call, assignment: string, origin: Origin): [string, string][] {
  const at = assignment.indexOf('=');
  if (at < 1) throw new Refused(`sysctl: "${assignment}" must be of the form name=value`);
  const key = normalKey(assignment.slice(0, at).trim());
  const value = assignment.slice(at + 1).trim();
  const found = findSysctl(knownTo(call), key);
  if (found ? !isPlace(call, found.device) : !fateOf(key)) throw missing(key);
  if (found && !accepts(found.sysctl, value))
    throw new Refused(`sysctl: setting key "${key}": Invalid argument`);
  if (found ? !isEmulated(found.sysctl, value) : fateOf(key) === 'lacking') {
    call.skip({ origin, kind: 'lacking', message: `the sysctl ${key}=${value} is not emulated` });
    return [];
  }
  if (found) call.apply(editsFor(call, found, found.sysctl.text ? value : String(Number(value)), origin));
  else call.skip({ origin, kind: 'harmless', message: `sysctl ${key}` });
  return [[key, value]];
}

function linesOf(call: Call, path: string): [string, Origin][] {
  const file = call.readFile(path);
  if (!file) throw new Refused(`sysctl: cannot open "${path}": No such file or directory`, 255);
  const lines = file.text
    .split('\n')
    .map((line, index): [string, Origin] => [line.trim().replace(/^-/, ''), file.originOf(index + 1)]);
  return lines.filter(([line]) => /^[^#;]/.test(line));
}

export const sysctl: Utility = {
  names: ['sysctl'],
  summary: "show and change the kernel's switches, such as forwarding",
  example: 'r1: sysctl -w net.ipv4.ip_forward=1',
  onlyConfigures: true,
  run(call) {
    const options = optionsOf(call, 'aAwnNqepS', LONG_OPTIONS);
    const words = options.operands;
    const print = ([key, value]: [string, string]): void =>
      call.print(`${options.has('n') ? value : options.has('N') ? key : `${key} = ${value}`}\n`);
    if (options.has('a') || options.has('A')) return read(call, undefined).forEach(print);
    const loads = options.has('p') || options.has('S');
    if (!loads && words.length === 0) throw new Refused('Usage:\n sysctl [options] [variable[=value] ...]');
    const dropIns = [...call.node.config.rows(FILES).keys()].filter((path) =>
      /^\/etc\/sysctl\.d\/.*\.conf$/.test(path),
    );
    const paths = words.length > 0 ? words : [...(options.has('S') ? dropIns.sort() : []), MAIN_FILE];
    const items = loads
      ? paths.flatMap((path) => linesOf(call, path))
      : words.map((word): [string, Origin] => [word, call.origin]);
    let status = 0;
    for (const [item, origin] of items) {
      try {
        const writes = loads || options.has('w') || item.includes('=');
        const entries = writes ? write(call, item, origin) : read(call, normalKey(item));
        if (!writes || !options.has('q')) entries.forEach(print);
      } catch (error) {
        if (!(error instanceof Refused) || (items.length === 1 && !loads && !options.has('e'))) throw error;
        if (options.has('e')) continue;
        call.skip({ origin, kind: 'refused', message: error.message });
        status = 1;
      }
    }
    return status;
  },
  complete: () => KNOWN_SYSCTLS.map((each) => keyOf(each)),
};

/** It does its work and ends. */
export const procps: Service = {
  names: ['procps', 'systemd-sysctl'],
  summary: 'Apply Kernel Variables',
  files: { [MAIN_FILE]: '#net.ipv4.ip_forward=1\n#net.ipv6.conf.all.forwarding=1\n' },
  isActive: () => false,
  start: (call) => call.run('sysctl -q --system', call.origin),
  stop: () => 0,
};
