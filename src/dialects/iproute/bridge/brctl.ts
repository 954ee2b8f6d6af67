// bridge-utils' `brctl`.
import { setRow } from '../../../feature/config.ts';
import { DEVICES } from '../../../feature/tables/devices.ts';
import { type Call, Refused, type Utility } from '../../../feature/utility.ts';
import { Bridge, bridgesOf } from '../../../protocols/switching/bridge.ts';
import {
  BRIDGE_DEFAULTS,
  type BridgeSettings,
  type PortSettings,
} from '../../../protocols/switching/settings.ts';
import { SECOND } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { ETHERNET_MTU } from '../../../wire/ethernet.ts';
import { changeDevice, deleteDevice, MAX_NAME_LENGTH } from '../kernel/devices.ts';
import { ioctl } from '../kernel/errors.ts';
import { formatBridges, formatMacs, formatTree } from './brctl-text.ts';
import { CENTISECOND, checkTimers } from './bridges.ts';
import { changePort } from './ports.ts';

/** How many arguments it needs, and what it does. */
type Verb = readonly [number, (call: Call, ...args: string[]) => void];

function bridgeNamed({ kernel }: Call, name: string): Bridge {
  const link = kernel.interface(name)?.link;
  if (link instanceof Bridge) return link;
  throw new Refused(link ? `device ${name} is not a bridge!` : `bridge ${name} does not exist!`);
}

function deviceNamed({ kernel }: Call, name: string): Device {
  const device = kernel.interface(name);
  if (!device) throw new Refused(`interface ${name} does not exist!`);
  return device;
}

function numberOf(word: string, what: string): number {
  if (!/^\d{1,7}(?:\.\d*)?$/.test(word)) throw new Refused(`bad ${what} value`);
  return Number(word);
}

function isOn(word: string): boolean {
  if (!/^(?:on|yes|1|off|no|0)$/.test(word)) throw new Refused('expect on/off for argument');
  return /^(?:on|yes|1)$/.test(word);
}

function addBridge(call: Call, name: string): void {
  if (call.kernel.interface(name))
    throw new Refused(`device ${name} already exists; can't create bridge with the same name`);
  if (name.length > MAX_NAME_LENGTH || !/^[^\s/:]+$/.test(name))
    throw new Refused('add bridge failed: Invalid argument');
  call.apply([
    setRow(DEVICES, name, { name, link: BRIDGE_DEFAULTS, up: false, mac: 0, mtu: ETHERNET_MTU }, call.origin),
  ]);
}

function deleteBridge(call: Call, name: string): void {
  const { device } = bridgeNamed(call, name).own;
  if (device.enabled) throw new Refused(`bridge ${name} is still up; can't delete it`);
  deleteDevice(call, device);
}

function addPorts(call: Call, master: string, ...names: string[]): void {
  bridgeNamed(call, master);
  for (const name of names) {
    const device = deviceNamed(call, name);
    if (device.master)
      throw new Refused(
        `device ${name} is already a member of a bridge; can't enslave it to bridge ${master}.`,
      );
    ioctl(`can't add ${name} to bridge ${master}`, 1, () => changeDevice(call, device, { master }));
  }
}

function deletePorts(call: Call, master: string, ...names: string[]): void {
  const bridge = bridgeNamed(call, master);
  for (const name of names) {
    const device = deviceNamed(call, name);
    if (device.master !== bridge) throw new Refused(`device ${name} is not a slave of ${master}`);
    changeDevice(call, device, { master: undefined });
  }
}

function onBridge(what: string, read: (word: string) => Partial<BridgeSettings>): Verb {
  const run = (call: Call, name: string, word: string): void => {
    const { settings, own } = bridgeNamed(call, name);
    ioctl(`set ${what} failed`, 1, () =>
      changeDevice(call, own.device, { link: checkTimers(settings, read(word)) }),
    );
  };
  return [2, run];
}

function timer(what: string, key: keyof BridgeSettings): Verb {
  return onBridge(what, (word) => ({
    [key]: Math.round((numberOf(word, what) * SECOND) / CENTISECOND) * CENTISECOND,
  }));
}

function onPort(what: string, read: (word: string) => PortSettings): Verb {
  const run = (call: Call, master: string, name: string, word: string): void => {
    bridgeNamed(call, master);
    ioctl(`set ${what} failed`, 1, () => changePort(call, deviceNamed(call, name), read(word)));
  };
  return [3, run];
}

function show(call: Call, ...names: string[]): void {
  call.print(
    formatBridges(names.length > 0 ? names.map((name) => bridgeNamed(call, name)) : bridgesOf(call.kernel)),
  );
}

function verbs(): Record<string, Verb> {
  const whole = (word: string, what: string): number => Math.trunc(numberOf(word, what));
  return {
    addbr: [1, addBridge],
    delbr: [1, deleteBridge],
    addif: [2, addPorts],
    delif: [2, deletePorts],
    stp: onBridge('stp status', (word) => ({ stp: isOn(word) })),
    setbridgeprio: onBridge('bridge priority', (word) => ({ priority: whole(word, 'priority') & 0xffff })),
    setageing: timer('ageing time', 'ageing'),
    setfd: timer('forward delay', 'forwardDelay'),
    sethello: timer('hello timer', 'hello'),
    setmaxage: timer('max age', 'maxAge'),
    setpathcost: onPort('path cost', (word) => ({ cost: whole(word, 'path cost') })),
    setportprio: onPort('port priority', (word) => ({ priority: whole(word, 'path priority') })),
    hairpin: onPort('hairpin mode', (word) => ({ hairpin: isOn(word) })),
    show: [0, show],
    showmacs: [1, (call, name) => call.print(formatMacs(bridgeNamed(call, name)))],
    showstp: [1, (call, name) => call.print(formatTree(bridgeNamed(call, name)))],
  };
}

export const brctl: Utility = {
  names: ['brctl'],
  summary: 'make, change and show bridges, the old way',
  example: 's1: brctl addbr br0',
  onlyConfigures: true,
  run(call) {
    const known = verbs();
    const [verb, ...args] = call.args;
    if (call.args.length === 0) throw new Refused(`Usage: brctl { ${Object.keys(known).join(' | ')} } ...`);
    if (!Object.hasOwn(known, verb)) throw new Refused(`never heard of command [${verb}]`);
    const [needed, run] = known[verb];
    if (args.length < needed) throw new Refused('Incorrect number of arguments for command');
    run(call, ...args);
  },
  complete: (args) => (args.length <= 1 ? Object.keys(verbs()) : []),
};
