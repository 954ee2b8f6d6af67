import { someOf } from '../../text/words.ts';
import { formatAddress, lengthOfMask } from '../../wire/address.ts';
import { read16, read32 } from '../../wire/bytes.ts';
import {
  addressField,
  branch,
  type Dissection,
  type Field,
  field,
  hexField,
  namedField,
  refused,
} from '../../wire/dissect/layer.ts';
import { readIpv6 } from '../../wire/ipv6-bytes.ts';
import {
  AUTHENTICATION_TYPE,
  ENTRY_FIELD,
  INFINITY,
  RIP_COMMAND,
  RIP_ENTRY,
  RIP_FAMILY,
  RIP_HEADER,
} from '../../wire/rip.ts';
import { NEXT_HOP_ENTRY, RIPNG_FIELD } from '../../wire/ripng.ts';

const COMMANDS: Readonly<Record<number, string>> = { 1: 'Request', 2: 'Response' };
const MODES = { [AUTHENTICATION_TYPE.text]: 'text', [AUTHENTICATION_TYPE.md5]: 'MD5' };
const MOST_NAMED = 4;

function dissection(
  protocol: string,
  bytes: Uint8Array,
  routes: readonly string[],
  fields: Field[],
): Dissection {
  const summary = `${COMMANDS[bytes[0]] ?? 'Unknown'}: ${someOf(routes, MOST_NAMED)}`;
  const fault = (bytes.length - RIP_HEADER) % RIP_ENTRY === 0 ? undefined : 'bad length';
  return { protocol, summary, fields, fault };
}

/** It reads the bytes itself, since the codec leaves out bad entries and needs the password. */
export function dissectRip(bytes: Uint8Array): Dissection {
  if (bytes.length < RIP_HEADER) return refused('RIP', 'truncated');
  const fields: Field[] = [
    namedField('rip.command', 'Command', bytes[0], COMMANDS),
    field('rip.version', 'Version', bytes[1]),
  ];
  const routes: string[] = [];
  for (let at = RIP_HEADER; at + RIP_ENTRY <= bytes.length; at += RIP_ENTRY) {
    const [family, tag] = [ENTRY_FIELD.family, ENTRY_FIELD.tag].map((offset) => read16(bytes, at + offset));
    if (family === RIP_FAMILY.authentication) {
      if (at === RIP_HEADER) fields.push(namedField('rip.auth.type', 'Authentication', tag, MODES));
      continue;
    }
    const word = (name: keyof typeof ENTRY_FIELD): number => read32(bytes, at + ENTRY_FIELD[name]);
    const prefix = `${formatAddress(word('address'))}/${lengthOfMask(word('mask'))}`;
    const isWhole = family === RIP_FAMILY.none;
    routes.push(isWhole ? 'the whole table' : `${prefix} metric ${word('metric')}`);
    fields.push(
      branch(routes.at(-1)!, [
        field('rip.family', 'Address family', family),
        field('rip.route_tag', 'Tag', tag),
        ...(isWhole ? [] : [addressField('rip.ip', 'Address', word('address'))]),
        addressField('rip.netmask', 'Mask', word('mask')),
        addressField('rip.next_hop', 'Next hop', word('nextHop')),
        field('rip.metric', 'Metric', word('metric')),
      ]),
    );
  }
  return dissection('RIP', bytes, routes, fields);
}

export function dissectRipng(bytes: Uint8Array): Dissection {
  if (bytes.length < RIP_HEADER) return refused('RIPng', 'truncated');
  const fields: Field[] = [
    namedField('ripng.cmd', 'Command', bytes[0], COMMANDS),
    field('ripng.version', 'Version', bytes[1]),
  ];
  const routes: string[] = [];
  for (let at = RIP_HEADER; at + RIP_ENTRY <= bytes.length; at += RIP_ENTRY) {
    const address = readIpv6(bytes, at);
    const [length, metric] = [bytes[at + RIPNG_FIELD.length], bytes[at + RIPNG_FIELD.metric]];
    if (metric === NEXT_HOP_ENTRY) routes.push(`next hop ${formatAddress(address)}`);
    else if (bytes[0] === RIP_COMMAND.request && length === 0 && metric === INFINITY)
      routes.push('the whole table');
    else routes.push(`${formatAddress(address)}/${length} metric ${metric}`);
    fields.push(
      branch(routes.at(-1)!, [
        addressField('ripng.rte.ipv6_prefix', 'Prefix', address),
        hexField('ripng.rte.route_tag', 'Tag', read16(bytes, at + RIPNG_FIELD.tag), 4),
        field('ripng.rte.prefix_length', 'Prefix length', length),
        field('ripng.rte.metric', 'Metric', metric),
      ]),
    );
  }
  return dissection('RIPng', bytes, routes, fields);
}
