import { type Call, NotEmulated, Refused, type Utility } from '../../feature/utility.ts';
import type { Frame } from '../../net/frame.ts';
import { Signal } from '../../sim/signal.ts';
import { MICROSECOND, type Nanos, SECOND } from '../../sim/time.ts';
import type { Device } from '../../stack/devices/device.ts';
import type { VirtualLink } from '../../stack/devices/virtual-link.ts';
import { dissectWith } from '../../wire/dissect/dissect.ts';
import { ETHERTYPE_IPV4, etherType, isGroupFrame, writeEthernet } from '../../wire/ethernet.ts';
import { allDevices, rowOf } from '../iproute/kernel/devices.ts';
import { parseUnsigned } from '../iproute/values.ts';
import { optionsOf } from '../shell/utilities/common.ts';
import { compileFilter } from './filter.ts';
import { Printer } from './lines.ts';

const LONG_OPTIONS = {
  interface: 'i',
  'snapshot-length': 's',
  'packet-buffered': 'U',
  'no-promiscuous-mode': 'p',
  'absolute-tcp-sequence-numbers': 'S',
};

type Listener = (frame: Uint8Array, device: Device, direction: 'In' | 'Out' | 'P') => void;

function listen(call: Call, device: Device, promiscuous: boolean, hear: Listener): void {
  const { kernel, scope } = call;
  const { network } = kernel;
  const { port } = device;
  if (device === kernel.loopback) {
    // A packet that never leaves its node has been given no Ethernet header.
    return network.delivered.on(scope, ({ bytes }, node) => {
      if (node !== kernel.name || etherType(bytes) !== 0) return;
      const copy = Uint8Array.from(bytes);
      writeEthernet(copy, 0, 0, ETHERTYPE_IPV4);
      hear(copy, device, 'In');
    });
  }
  const bridge = promiscuous && device.link.master;
  if (bridge) {
    // A bridge then also shows the frames that only pass through it.
    network.switched.on(scope, ({ bytes }, { node, from, to }) => {
      const passes = node === kernel.name && kernel.interface(from)!.master === bridge && to !== device.name;
      if (passes && !isGroupFrame(bytes)) hear(bytes, device, 'P');
    });
  }
  if (!port) {
    const link = device.link as VirtualLink;
    return (link.tap ??= new Signal()).on(scope, ({ bytes }, direction) => hear(bytes, device, direction));
  }
  network.sent.on(scope, ({ bytes }, by) => by === port && hear(bytes, device, 'Out'));
  network.received.on(scope, ({ bytes }, by) => by === port && hear(bytes, device, 'In'));
  if (promiscuous || rowOf(call, device).promiscuous)
    (port.overheard ??= new Signal<[Frame]>()).on(scope, ({ bytes }) => hear(bytes, device, 'P'));
}

/** The time since the lab started: as a clock shows it, left out by `-t`, or in seconds with `-tt`. */
function stamp(now: Nanos, times: number): string {
  const fraction = String(Math.floor((now % SECOND) / MICROSECOND)).padStart(6, '0');
  if (times === 1) return '';
  const seconds = Math.floor(now / SECOND);
  const clock = [(seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map((part) =>
    String(Math.floor(part)).padStart(2, '0'),
  );
  return `${times === 2 ? seconds : clock.join(':')}.${fraction} `;
}

function devicesNamed({ kernel }: Call, name: string | undefined): Device[] {
  if (name === 'any') return allDevices(kernel);
  const device =
    name === undefined ? (kernel.interfaces.find(({ up }) => up) ?? kernel.loopback) : kernel.interface(name);
  if (!device) throw new Refused(`tcpdump: ${name}: No such device exists`);
  if (!device.enabled) throw new Refused(`tcpdump: ${name}: That device is not up`);
  return [device];
}

async function run(call: Call): Promise<void> {
  const options = optionsOf(call, 'i:c:w:s:netvqlUpS', LONG_OPTIONS);
  if (options.has('w')) {
    const message = '`tcpdump -w` writes no file. To save the frames, use `hoplab run --pcap FILE`';
    return call.skip({ origin: call.origin, kind: 'harmless', program: 'tcpdump -w', message });
  }
  const times = options.values('t').length;
  if (times > 2) throw new NotEmulated('`tcpdump -ttt`');
  const count = options.value('c');
  const limit = count === undefined ? Infinity : parseUnsigned(count);
  if (!limit) throw new Refused(`tcpdump: invalid packet count ${count}`);
  const name = options.value('i');
  const devices = devicesNamed(call, name);
  const matches = compileFilter(options.operands.join(' '), (host) => call.node.machine.names.known(host));
  const style = {
    link: options.has('e'),
    verbose: options.has('v'),
    quiet: options.has('q'),
    absolute: options.has('S'),
  };
  const printer = new Printer(style, dissectWith(call.world.features));
  let captured = 0;
  let finish: () => void;
  const hear: Listener = (frame, device, direction) => {
    if (captured === limit || !matches(frame)) return;
    const place = name === 'any' ? `${device.name.padEnd(5)} ${direction.padEnd(3)} ` : '';
    call.print(`${stamp(call.kernel.sim.now, times)}${place}${printer.line(frame)}\n`);
    if (++captured === limit) finish();
  };
  for (const device of devices) listen(call, device, name !== 'any' && !options.has('p'), hear);
  call.printError(
    `listening on ${name ?? devices[0].name}, link-type EN10MB (Ethernet), snapshot length 262144 bytes\n`,
  );
  await call.scope.wait<void>((resolve) => void (finish = resolve));
  call.printError(`${captured} packet${captured === 1 ? '' : 's'} captured\n`);
}

export const tcpdump: Utility = {
  names: ['tcpdump'],
  summary: 'print the frames that pass a device',
  example: 'r1: tcpdump -n -c 5 -i eth0 icmp',
  run,
  complete: (args, { kernel }) =>
    args.at(-1) === '-i' && kernel
      ? allDevices(kernel).map(({ name }) => name)
      : ['-i', 'host', 'net', 'port', 'arp', 'icmp', 'tcp', 'udp'],
};
