// `bridge vlan`.
import { setRow } from '../../../feature/config.ts';
import { NotEmulated, Refused } from '../../../feature/utility.ts';
import type { Membership } from '../../../protocols/switching/settings.ts';
import { BRIDGE_PORTS, membershipOf } from '../../../protocols/switching/tables.ts';
import { MAX_VLAN, NO_VLAN } from '../../../wire/vlan.ts';
import { requireDevice, USAGE_STATUS } from '../ip/words.ts';
import { KernelError } from '../kernel/errors.ts';
import { allPorts, type BridgeRequest, printList, type Verbs } from './listing.ts';

interface Wanted {
  readonly dev: string;
  readonly ids: readonly number[];
  readonly flags: ReadonlySet<string>;
  /** The device's membership without those VLANs. */
  readonly others: Membership;
}

function idsIn(range: string): number[] {
  const [first, last = first] = range.split('-').map((part) => Number.parseInt(part, 10));
  if (!(first >= 1 && first <= last && last <= MAX_VLAN))
    throw new Refused(`Invalid VLAN ID "${range}"`, USAGE_STATUS);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

function read({ call, words }: BridgeRequest): Wanted {
  const flags = new Set<string>();
  let name: string | undefined;
  let ids: number[] | undefined;
  while (!words.done) {
    if (words.take('dev')) name = words.next();
    else if (words.take('vid')) ids = idsIn(words.next());
    else flags.add(words.next());
  }
  if (flags.has('tunnel_info')) throw new NotEmulated('`bridge vlan tunnel_info`');
  if (name === undefined || !ids)
    throw new Refused('Device and VLAN ID are required arguments.', USAGE_STATUS);
  if (flags.has('pvid') && ids.length > 1)
    throw new Refused('pvid cannot be configured for a vlan range', USAGE_STATUS);
  const device = requireDevice(call, name);
  if (!(flags.has('self') ? device.link.master : device.master)) throw new KernelError('EOPNOTSUPP');
  const { pvid, untagged, tagged } = membershipOf(call.node.config, device.name);
  const [first, last] = [ids[0], ids.at(-1)!];
  const isOther = (id: number): boolean => id < first || id > last;
  const others = {
    pvid: isOther(pvid) ? pvid : NO_VLAN,
    untagged: untagged.filter(isOther),
    tagged: tagged.filter(isOther),
  };
  return { dev: device.name, ids, flags, others };
}

function add(request: BridgeRequest): void {
  const { dev, ids, flags, others } = read(request);
  const list = flags.has('untagged') ? 'untagged' : 'tagged';
  const vlans = {
    ...others,
    [list]: others[list].concat(ids),
    pvid: flags.has('pvid') ? ids[0] : others.pvid,
  };
  request.call.apply([setRow(BRIDGE_PORTS, dev, { vlans }, request.call.origin)]);
}

function remove(request: BridgeRequest): void {
  const { dev, others } = read(request);
  request.call.apply([setRow(BRIDGE_PORTS, dev, { vlans: others }, request.call.origin)]);
}

function show(request: BridgeRequest): void {
  const { call, words } = request;
  let dev: string | undefined;
  let wanted: number | undefined;
  while (!words.done) {
    if (words.take('dev')) dev = requireDevice(call, words.next()).name;
    else if (words.next() === 'vid') wanted = idsIn(words.next())[0];
  }
  const records = allPorts(call)
    .map(({ name, tags, pvid }) => ({
      ifname: name,
      vlans: [...tags]
        .filter(([vlan]) => vlan === (wanted ?? vlan))
        .sort(([a], [b]) => a - b)
        .map(([vlan, isTagged]) => ({
          vlan,
          flags: [...(vlan === pvid ? ['PVID'] : []), ...(isTagged ? [] : ['Egress Untagged'])],
        })),
    }))
    .filter(({ ifname, vlans }) => ifname === (dev ?? ifname) && vlans.length > 0);
  if (!request.json) call.print('port              vlan-id  \n');
  printList(request, records, ({ ifname, vlans }) =>
    vlans
      .map(
        ({ vlan, flags }, index) => `${(index === 0 ? ifname : '').padEnd(17)} ${[vlan, ...flags].join(' ')}`,
      )
      .join('\n'),
  );
}

export const vlan: Verbs = { add, delete: remove, show, lst: show, list: show };
