// `ip link`.
import { setRow } from '../../../feature/config.ts';
import { type DeviceRow, DEVICES } from '../../../feature/tables/devices.ts';
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import { ETHERNET_MTU } from '../../../wire/ethernet.ts';
import { changePort, readPortOptions } from '../bridge/ports.ts';
import {
  changeDevice,
  checkHardware,
  deleteDevice,
  findDevice,
  MAX_NAME_LENGTH,
  rowOf,
} from '../kernel/devices.ts';
import { KernelError } from '../kernel/errors.ts';
import { describeLink, formatLink, LinkFilter } from './link-text.ts';
import { linkTypeNamed } from './link-types/index.ts';
import { type IpObject, printRecords, type Request } from './request.ts';
import { garbage, requireDevice, USAGE_STATUS, wrongArgument } from './words.ts';

/** The first byte of an address that is one node's, and not a maker's. */
const LOCAL_MAC = 0x02 * 2 ** 40;
const LACKING = [
  'netns',
  'vrf',
  'vf',
  'xdp',
  'protodown',
  'group',
  'broadcast',
  'brd',
  'mode',
  'state',
  'carrier',
];

interface LinkRequest {
  dev?: string;
  name?: string;
  parent?: string;
  /** The words that follow it are its own, and are left unread. */
  type?: string;
  readonly fields: { -readonly [Field in keyof DeviceRow]?: DeviceRow[Field] };
}

function readLink({ call, words }: Request): LinkRequest {
  const request: LinkRequest = { fields: {} };
  const { fields } = request;
  while (!words.done && request.type === undefined) {
    const word = words.peek()!;
    if (words.take('up', 'down')) fields.up = word === 'up';
    else if (words.take('name')) request.name = words.next();
    else if (words.take('l|ink')) request.parent = requireDevice(call, words.next()).name;
    else if (words.take('a|ddress')) fields.mac = words.mac();
    else if (words.take('tx|queuelen', 'qlen', 'txqlen'))
      fields.queueLength = words.number('Invalid "txqueuelen" value');
    else if (words.take('mtu')) fields.mtu = words.number('Invalid "mtu" value');
    else if (words.take('promisc')) fields.promiscuous = words.onOrOff(word) || undefined;
    else if (words.take('alias')) fields.alias = words.next();
    else if (words.take('nom|aster')) fields.master = undefined;
    else if (words.take('ma|ster')) {
      const name = words.next();
      fields.master = findDevice(call.kernel, name)?.name;
      if (fields.master === undefined) throw wrongArgument(name, 'Device does not exist');
    } else if (words.take('arp', 'multicast')) {
      if (!words.onOrOff(word)) throw new NotEmulated(`\`ip link set ${word} off\``);
    } else if (words.take('allmulticast', 'dynamic', 'trailers')) words.onOrOff(word);
    else if (words.take('addrgenmode')) words.next();
    else if (words.take('t|ype')) request.type = words.next();
    else if (LACKING.includes(word)) throw new NotEmulated(`\`ip link set ${word}\``);
    else {
      words.take('dev');
      if (request.dev !== undefined) throw garbage('dev', words.next());
      request.dev = words.next();
    }
  }
  return request;
}

function requireName({ dev, name }: LinkRequest): string {
  const named = dev ?? name;
  if (named === undefined)
    throw new Refused('Not enough information: "dev" argument is required.', USAGE_STATUS);
  return named;
}

function add(request: Request): void {
  const { call, words } = request;
  const { kernel } = call;
  const { dev, name: written = dev, type, parent, fields } = readLink(request);
  if (type === undefined)
    throw new Refused('Not enough information: "type" argument is required', USAGE_STATUS);
  const defaults = linkTypeNamed(type).read(words, { call, parent });
  let number = 0;
  while (kernel.interface(`${type}${number}`)) number++;
  const name = written ?? `${type}${number}`;
  if (name.length > MAX_NAME_LENGTH || !/^[^\s/]+$/.test(name))
    throw wrongArgument(name, '"dev" not a valid ifname');
  if (/:|^\.\.?$/.test(name)) throw new KernelError('EINVAL');
  if (kernel.interface(name)) throw new KernelError('EEXIST');
  checkHardware(fields);
  const mac = LOCAL_MAC + kernel.random(`mac/${name}`).integer(1, 2 ** 32 - 1);
  const { master, ...own } = fields;
  call.apply([
    setRow(DEVICES, name, { up: false, mac, mtu: ETHERNET_MTU, ...defaults, ...own, name }, call.origin),
  ]);
  if (master !== undefined) changeDevice(call, kernel.interface(name)!, { master });
}

function set(request: Request): void {
  const { call, words } = request;
  const wanted = readLink(request);
  const device = requireDevice(call, requireName(wanted));
  if (wanted.name !== undefined && wanted.name !== device.name) throw new NotEmulated('renaming a device');
  if (wanted.type === 'bridge_slave') {
    changeDevice(call, device, wanted.fields);
    return changePort(call, device, readPortOptions(words));
  }
  if (wanted.type !== undefined) {
    const type = linkTypeNamed(wanted.type);
    const before = rowOf(call, device).link;
    if (before.kind !== type.name) throw new KernelError('EOPNOTSUPP');
    wanted.fields.link = type.read(words, { call, before }).link;
  }
  changeDevice(call, device, wanted.fields);
}

function show(request: Request): void {
  const filter = new LinkFilter(request);
  while (!request.words.done) filter.read();
  const records = filter.devices().map((device) => describeLink(request, device, 'link'));
  printRecords(request, records, formatLink);
}

function remove(request: Request): void {
  deleteDevice(request.call, requireDevice(request.call, requireName(readLink(request))));
}

export const link: IpObject = {
  usage: `Usage: ip link add [ name ] NAME [ address LLADDR ] [ mtu MTU ] type TYPE
       ip link delete DEVICE
       ip link set [ dev ] DEVICE [ up | down ] [ address LLADDR ] [ mtu MTU ]
                   [ promisc { on | off } ] [ master DEVICE ] [ nomaster ] [ alias NAME ]
       ip link show [ DEVICE ] [ up ] [ master DEVICE ] [ type TYPE ]`,
  verbs: { add, set, change: set, delete: remove, show, lst: show, list: show },
};
