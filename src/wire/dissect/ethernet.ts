import { read16 } from '../bytes.ts';
import { destinationMac, ETHERNET_HEADER, etherType, formatMac, sourceMac } from '../ethernet.ts';
import { VLAN_TAG } from '../vlan.ts';
import {
  type Carrier,
  type Dissection,
  field,
  hexField,
  innerByEtherType,
  isLength,
  refused,
} from './layer.ts';

export function dissectEthernet(frame: Uint8Array, carrier: Carrier): Dissection {
  if (frame.length < ETHERNET_HEADER) return refused('Ethernet', 'truncated');
  const source = formatMac(sourceMac(frame));
  const destination = formatMac(destinationMac(frame));
  const type = etherType(frame);
  const typeField = isLength(type) ? field('eth.len', 'Length', type) : hexField('eth.type', 'Type', type, 4);
  return {
    protocol: 'Ethernet',
    summary: `${source} > ${destination}, ${isLength(type) ? `length ${type}` : `type ${typeField.display}`}`,
    fields: [field('eth.dst', 'Destination', destination), field('eth.src', 'Source', source), typeField],
    length: ETHERNET_HEADER,
    inner: innerByEtherType(type, frame.subarray(ETHERNET_HEADER), carrier),
  };
}

/** What follows the EtherType of an IEEE 802.1Q tag. */
export function dissectVlan(bytes: Uint8Array, carrier: Carrier): Dissection {
  if (bytes.length < VLAN_TAG) return refused('VLAN', 'truncated');
  const id = read16(bytes, 0) & 0xfff;
  const type = read16(bytes, 2);
  const typeField = isLength(type)
    ? field('vlan.len', 'Length', type)
    : hexField('vlan.etype', 'Type', type, 4);
  return {
    protocol: 'VLAN',
    summary: `${id}, ${isLength(type) ? `length ${type}` : `type ${typeField.display}`}`,
    fields: [field('vlan.priority', 'Priority', bytes[0] >> 5), field('vlan.id', 'ID', id), typeField],
    length: VLAN_TAG,
    inner: innerByEtherType(type, bytes.subarray(VLAN_TAG), carrier),
  };
}
