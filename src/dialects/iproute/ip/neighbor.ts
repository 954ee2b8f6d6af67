// `ip neighbor`.
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import { type Device, subnetOf } from '../../../stack/devices/device.ts';
import {
  contains,
  FAMILIES,
  familyOf,
  formatAddress,
  networkOf,
  type Prefix,
} from '../../../wire/address.ts';
import { formatMac, type Mac } from '../../../wire/ethernet.ts';
import { KernelError } from '../kernel/errors.ts';
import { allNeighbors, cacheOf, type Neighbor } from '../kernel/neighbors.ts';
import { type IpObject, printRecords, type Request } from './request.ts';
import { expand, garbage, requireDevice, USAGE_STATUS, wrongArgument } from './words.ts';

const STATES = [
  'permanent',
  'reachable',
  'noarp',
  'none',
  'stale',
  'incomplete',
  'delay',
  'probe',
  'failed',
  'all',
];

interface Wanted {
  to?: Prefix;
  device?: Device;
  mac?: Mac;
  state?: string;
}

function read({ call, words }: Request): Wanted {
  const wanted: Wanted = {};
  while (!words.done) {
    if (words.take('dev')) wanted.device = requireDevice(call, words.next());
    else if (words.take('l|laddr')) wanted.mac = words.mac();
    else if (words.take('proxy')) throw new NotEmulated('`ip neighbor proxy`');
    else if (words.take('nud')) {
      const word = words.next();
      wanted.state = expand(word, STATES);
      if (!wanted.state) throw wrongArgument(word, 'nud state is bad');
    } else {
      words.take('to');
      if (wanted.to !== undefined) throw garbage('to', words.next());
      wanted.to = subnetOf(words.prefix());
    }
  }
  return wanted;
}

function select({ call, words }: Request, { to, device, state = 'all' }: Wanted): Neighbor[] {
  const families = words.family ? [words.family] : FAMILIES;
  return families
    .flatMap((family) => allNeighbors(call.kernel, family))
    .filter(
      (each) =>
        (to === undefined || contains(to, each.address)) &&
        each.device === (device ?? each.device) &&
        ['all', each.state].includes(state),
    );
}

function modify(request: Request, verb: 'add' | 'change' | 'replace' | 'delete'): void {
  const { to, device, mac, state = 'permanent' } = read(request);
  if (to === undefined || !device)
    throw new Refused('Device and destination are required arguments.', USAGE_STATUS);
  const cache = cacheOf(device, familyOf(to));
  const known = cache?.entry(networkOf(to));
  if (!known && (verb === 'change' || verb === 'delete')) throw new KernelError('ENOENT');
  if (!cache) throw new KernelError('EINVAL');
  if (verb === 'delete') return cache.forget(networkOf(to));
  if (known && verb === 'add') throw new KernelError('EEXIST');
  const chosen = mac ?? known?.mac;
  if (chosen === undefined) throw new KernelError('EINVAL', 'No link layer address given');
  cache.enter(networkOf(to), chosen, state === 'permanent' || state === 'noarp');
}

function show(request: Request): void {
  const wanted = read(request);
  const records = select(request, wanted).map(({ address, device, mac, state, isRouter }) => ({
    dst: formatAddress(address),
    dev: wanted.device ? undefined : device.name,
    lladdr: mac === undefined ? undefined : formatMac(mac),
    router: isRouter ? null : undefined,
    state: [state.toUpperCase()],
  }));
  printRecords(
    request,
    records,
    ({ dst, dev, lladdr, router, state }) =>
      `${dst} ${dev ? `dev ${dev} ` : ''}${lladdr ? `lladdr ${lladdr} ` : ''}${router === null ? 'router ' : ''}${state[0]} `,
  );
}

function flush(request: Request): void {
  if (request.words.done) throw new Refused('Flush requires arguments.', USAGE_STATUS);
  request.words.take('all');
  const wanted = read(request);
  for (const { device, address, state } of select(request, wanted))
    if (wanted.state || state !== 'permanent') cacheOf(device, familyOf(address))!.forget(address);
}

export const neighbor: IpObject = {
  usage: `Usage: ip neigh { add | del | change | replace } ADDR [ lladdr LLADDR ] [ nud STATE ] dev DEV
       ip neigh { show | flush } [ to PREFIX ] [ dev DEV ] [ nud STATE ]`,
  verbs: {
    add: (request) => modify(request, 'add'),
    change: (request) => modify(request, 'change'),
    replace: (request) => modify(request, 'replace'),
    delete: (request) => modify(request, 'delete'),
    show,
    lst: show,
    list: show,
    flush,
  },
};
