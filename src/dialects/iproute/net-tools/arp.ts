// net-tools' `arp`.
import { NotEmulated, Refused, type Utility } from '../../../feature/utility.ts';
import { formatAddress, UNSPECIFIED } from '../../../wire/address.ts';
import { formatMac } from '../../../wire/ethernet.ts';
import { optionsOf } from '../../shell/utilities/common.ts';
import { allNeighbors, type Neighbor } from '../kernel/neighbors.ts';
import { parseLinkAddress } from '../values.ts';
import { addressNamed } from './names.ts';

const LONG_OPTIONS = { all: 'a', numeric: 'n', verbose: 'v', set: 's', delete: 'd', device: 'i' };
const HEADING = 'Address                  HWtype  HWaddress           Flags Mask            Iface\n';
const FAILED = 255;

function formatRow({ address, mac, state, device }: Neighbor): string {
  const hardware =
    mac === undefined
      ? '        (incomplete)'
      : `ether   ${formatMac(mac)}   ${state === 'permanent' ? 'CM' : 'C'}`;
  return `${formatAddress(address).padEnd(25)}${hardware.padEnd(50)}${device.name}\n`;
}

function formatAsBsd({ address, mac, state, device }: Neighbor): string {
  const hardware = mac === undefined ? '<incomplete>' : `${formatMac(mac)} [ether]`;
  return `? (${formatAddress(address)}) at ${hardware}${state === 'permanent' ? ' PERM' : ''} on ${device.name}\n`;
}

export const arp: Utility = {
  names: ['arp'],
  summary: 'show and change the ARP cache',
  example: 'pc1: arp -n',
  run(call) {
    const { kernel } = call;
    const options = optionsOf(call, 'anevsdi:', LONG_OPTIONS);
    const words = options.operands;
    if (words.includes('pub')) throw new NotEmulated('`arp ... pub`');
    const dev = options.value('i');
    const address = words.length > 0 ? addressNamed(call, words[0], FAILED) : undefined;
    const found = allNeighbors(kernel, 4, address).filter(
      ({ device }) => device.name === (dev ?? device.name),
    );
    if (!options.has('s') && !options.has('d')) {
      if (found.length === 0)
        return call.print(
          address === undefined ? '' : `${words[0]} (${formatAddress(address)}) -- no entry\n`,
        );
      return call.print(
        options.has('a') ? found.map(formatAsBsd).join('') : HEADING + found.map(formatRow).join(''),
      );
    }
    if (address === undefined) throw new Refused('arp: need host name', FAILED);
    if (options.has('d')) {
      if (found.length === 0) throw new Refused(`No ARP entry for ${words[0]}`, FAILED);
      return found[0].device.arp.forget(address);
    }
    if (words.length < 2) throw new Refused('arp: need hardware address', FAILED);
    const mac = parseLinkAddress(words[1]);
    if (mac === undefined) throw new Refused('arp: invalid hardware address', FAILED);
    const hop = kernel.routes.active.lookup(address)?.nextHops.find(({ via }) => via === UNSPECIFIED);
    const device = dev === undefined ? hop?.iface : kernel.interface(dev);
    if (!device)
      throw new Refused(
        `SIOCSARP: ${dev === undefined ? 'Network is unreachable' : 'No such device'}`,
        FAILED,
      );
    device.arp.enter(address, mac, !words.includes('temp'));
  },
};
