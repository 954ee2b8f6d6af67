import { UNSPECIFIED } from '../address.ts';
import { destinationMac, ETHERNET_HEADER, etherType, formatMac, sourceMac } from '../ethernet.ts';
import { type Carrier, type Dissection, field, hexField, refused } from './layer.ts';

const BARE: Carrier = { source: UNSPECIFIED, destination: UNSPECIFIED, partial: false, quoted: false };

export function dissectEthernet(frame: Uint8Array): Dissection {
  if (frame.length < ETHERNET_HEADER) return refused('Ethernet', 'truncated');
  const source = formatMac(sourceMac(frame));
  const destination = formatMac(destinationMac(frame));
  const type = hexField('eth.type', 'Type', etherType(frame), 4);
  return {
    protocol: 'Ethernet',
    summary: `${source} > ${destination}, type ${type.display}`,
    fields: [field('eth.dst', 'Destination', destination), field('eth.src', 'Source', source), type],
    length: ETHERNET_HEADER,
    inner: { bytes: frame.subarray(ETHERNET_HEADER), carrier: BARE, keys: [`ethertype ${etherType(frame)}`] },
  };
}
