// `bridge fdb`.
import { deleteRow, setRow } from '../../../feature/config.ts';
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import { bridgePortOf, bridgesOf } from '../../../protocols/switching/bridge.ts';
import { FIXED_MACS, fixedMacKey } from '../../../protocols/switching/tables.ts';
import { Vxlan } from '../../../protocols/tunnels/vxlan.ts';
import type { Device } from '../../../stack/devices/device.ts';
import type { Ipv4 } from '../../../wire/address.ts';
import { formatMac, type Mac } from '../../../wire/ethernet.ts';
import { MAX_VLAN, NO_VLAN } from '../../../wire/vlan.ts';
import { requireDevice, USAGE_STATUS } from '../ip/words.ts';
import { KernelError } from '../kernel/errors.ts';
import { type BridgeRequest, type Port, printList, type Verbs } from './listing.ts';
import { changePeers, type FdbRecord, type FdbVerb, peerRecords } from './vxlan-fdb.ts';

const FLAGS = ['master', 'self', 'static', 'temp', 'dynamic', 'permanent', 'local', 'sticky'];
const STATES = { learned: '', static: 'static', local: 'permanent' };

interface Wanted {
  readonly port: Port;
  readonly mac: Mac;
  readonly vlan: number;
  readonly flags: ReadonlySet<string>;
}

interface Written extends Omit<Wanted, 'port'> {
  readonly device: Device;
  readonly remote: Ipv4 | undefined;
}

function read({ call, words }: BridgeRequest): Written {
  const flags = new Set<string>();
  let name: string | undefined;
  let mac: Mac | undefined;
  let vlan = NO_VLAN;
  let remote: Ipv4 | undefined;
  while (!words.done) {
    const word = words.peek()!;
    if (words.take('dev')) name = words.next();
    else if (words.take('vlan')) vlan = words.number('Invalid VLAN ID', MAX_VLAN);
    else if (words.take('dst')) remote = words.ipv4();
    else if (words.take(...FLAGS)) flags.add(word);
    else if (words.take('to') || word.includes(':')) mac = words.mac();
    else throw new NotEmulated(`\`bridge fdb ... ${word}\``);
  }
  if (name === undefined || mac === undefined)
    throw new Refused('Device and address are required arguments.', USAGE_STATUS);
  return { device: requireDevice(call, name), mac, vlan, flags, remote };
}

/** With `master` it is for the device's bridge, and else for the device itself. */
function changing(
  verb: FdbVerb,
  change: (request: BridgeRequest, wanted: Wanted) => void,
): (request: BridgeRequest) => void {
  return (request) => {
    const { device, remote, ...entry } = read(request);
    if (!entry.flags.has('master')) {
      if (device.link instanceof Vxlan)
        return changePeers(request.call, device.link, verb, entry.mac, remote);
      throw new NotEmulated("a device's own list of addresses (without `master`)");
    }
    const port = bridgePortOf(device);
    if (!port) throw new KernelError('EOPNOTSUPP');
    change(request, { port, ...entry });
  };
}

/** Takes the address from every port, and gives whether one had it. */
function forget({ call }: BridgeRequest, { port: { bridge }, mac, vlan }: Wanted): boolean {
  const keys = [bridge.own, ...bridge.ports]
    .map(({ name }) => fixedMacKey({ dev: name, mac, vlan }))
    .filter((key) => call.node.config.row(FIXED_MACS, key));
  call.apply(keys.map((key) => deleteRow(FIXED_MACS, key, call.origin)));
  return bridge.addresses.table(vlan).forget(mac) || keys.length > 0;
}

function store(request: BridgeRequest, wanted: Wanted): void {
  const { port, mac, vlan, flags } = wanted;
  forget(request, wanted);
  if (flags.has('dynamic')) return port.bridge.addresses.table(vlan).learn(mac, port);
  const entry = { dev: port.name, mac, vlan, local: !flags.has('static') && !flags.has('temp') };
  request.call.apply([setRow(FIXED_MACS, fixedMacKey(entry), entry, request.call.origin)]);
}

function add(request: BridgeRequest, wanted: Wanted): void {
  const { port, mac, vlan } = wanted;
  const { addresses } = port.bridge;
  if (addresses.fixedEntry(mac, vlan) ?? addresses.table(vlan).portOf(mac)) throw new KernelError('EEXIST');
  store(request, wanted);
}

function remove(request: BridgeRequest, wanted: Wanted): void {
  if (!forget(request, wanted)) throw new KernelError('ENOENT');
}

function flush({ call, words }: BridgeRequest): void {
  words.take('dev');
  const port = bridgePortOf(requireDevice(call, words.next()));
  if (!port) throw new KernelError('EOPNOTSUPP');
  while (!words.done)
    if (!words.take('master', 'self', 'dynamic'))
      throw new NotEmulated(`\`bridge fdb flush ${words.next()}\``);
  if (port.number === 0) port.bridge.addresses.forgetAll();
  else port.bridge.flush(port);
}

function show(request: BridgeRequest): void {
  const { call, words } = request;
  const wanted: Record<string, string | number> = {};
  while (!words.done) {
    if (words.take('br')) wanted.master = requireDevice(call, words.next()).name;
    else if (words.take('dev', 'brport')) wanted.ifname = requireDevice(call, words.next()).name;
    else if (words.take('vlan')) wanted.vlan = words.number('Invalid VLAN ID', MAX_VLAN);
    else if (words.take('dynamic')) wanted.state = STATES.learned;
    else if (words.next() === 'state') wanted.state = words.next();
  }
  const ofBridges = bridgesOf(call.kernel).flatMap(({ addresses, own }) =>
    addresses
      .entries()
      .sort((a, b) => a.port.device.index - b.port.device.index)
      .map(({ mac, port, vlan, kind }) => ({
        mac: formatMac(mac),
        ifname: port.name,
        vlan: vlan || undefined,
        master: own.name,
        state: STATES[kind],
      })),
  );
  const records: FdbRecord[] = [...ofBridges, ...peerRecords(call)].filter((record) =>
    Object.entries(record).every(([key, value]) => value === (wanted[key] ?? value)),
  );
  printList(
    request,
    records,
    ({ mac, ifname, vlan, master, dst, state }) =>
      `${mac} ${wanted.ifname ? '' : `dev ${ifname} `}${vlan ? `vlan ${vlan} ` : ''}${dst ? `dst ${dst} self` : `master ${master}`} ${state}`,
  );
}

export const fdb: Verbs = {
  add: changing('add', add),
  append: changing('append', add),
  replace: changing('replace', store),
  delete: changing('delete', remove),
  show,
  lst: show,
  list: show,
  flush,
};
