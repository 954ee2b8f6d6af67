// The keys of a topology that belong to no feature.
import {
  bandwidth,
  boolean,
  byteCount,
  duration,
  type Field,
  integer,
  listOf,
  mac,
  mapOf,
  oneOf,
  probability,
  scalar,
  section,
  text,
} from '../../feature/fields.ts';
import { DEFAULTS, IPV6 } from '../../feature/defaults.ts';
import { local, type Setting, setting } from '../../feature/setting.ts';
import { parseRatio } from '../../feature/units.ts';
import { DAY, HOUR } from '../../sim/time.ts';
import type { Mac } from '../../wire/ethernet.ts';
import { MAX_VLAN } from '../../wire/vlan.ts';
import { destination, gateways, loopbacks, memberAddresses, nextHops, subnets } from './address-fields.ts';
import { bursts, qdisc } from './queue-fields.ts';

export const FORMAT_VERSION = 1;

function deviceName(): Field<string> {
  return scalar('a name such as eth0', (written) =>
    /^[\w.-]{1,15}$/.test(written) && written !== 'lo' ? written : undefined,
  );
}

function drift(): Field<number> {
  return scalar('a drift of at most 50% either way, such as 50ppm', (written) => {
    const value = parseRatio(written);
    return value !== undefined && Math.abs(value) <= 0.5 ? value : undefined;
  });
}

function unicastMac(): Field<Mac> {
  const isGroup = (value: Mac): boolean => Math.floor(value / 2 ** 40) % 2 === 1;
  return mac().refine((value) => !isGroup(value), 'this is a group address. Its first byte must be even.');
}

function mtu(): Field<number> {
  return byteCount(68, 65_535);
}

export function vlanId(): Field<number> {
  return integer(1, MAX_VLAN);
}

function vlanIds(): Field<number[]> {
  return listOf(vlanId()).transform((ids) => [...new Set(ids)]);
}

function ofMedium<Value>(key: string, summary: string, schema: () => Field<Value>): Setting<Value> {
  return local(setting('segment', key, summary, schema));
}

const MEDIUM = {
  delay: ofMedium('delay', 'One-way delay: 1ms on a link, 100us on a LAN.', () => duration(0, HOUR)),
  jitter: ofMedium('jitter', "How far a frame's delay may be off, either way.", () => duration(0, HOUR)),
  bandwidth: ofMedium('bandwidth', 'Its rate; 1Gbps by default.', bandwidth),
  queue: ofMedium('queue', 'How many packets may wait; 100 by default.', () => integer(0, 1_000_000)),
  qdisc: ofMedium('qdisc', 'How they wait: fifo (the default), red, codel, fq_codel, prio or tbf.', qdisc),
  loss: ofMedium('loss', 'The share of frames that are lost.', probability),
  burstLoss: ofMedium('burstLoss', 'The chances that a frame starts and ends a burst of losses.', bursts),
  duplicate: ofMedium('duplicate', 'The share of frames that arrive twice.', probability),
  corrupt: ofMedium('corrupt', 'The share of frames that are damaged.', probability),
};

export const MEDIUM_KEYS = Object.keys(MEDIUM);

/** The same keys on a member, where they hold for what it sends. */
export const MEMBER_MEDIUM: readonly Setting[] = Object.values<Setting>(MEDIUM).map(({ key, schema }) =>
  local(setting('member', key, `Its own \`${key}\`, for the frames that it sends.`, schema)),
);

export const CORE = {
  version: setting('top', 'version', 'The version of the topology format.', () => integer(1, FORMAT_VERSION)),
  name: setting('top', 'name', "The topology's name; by default, the file's.", () => text().nullable()),
  description: setting('top', 'description', 'What the topology shows.', () => text().nullable()),
  seed: setting('top', 'seed', 'The only source of randomness; 1 by default.', () =>
    integer(0, Number.MAX_SAFE_INTEGER),
  ),

  defaults: DEFAULTS,
  ipv6: IPV6,

  sysctl: local(
    setting('node', 'sysctl', "The kernel's switches, by their names in Linux.", () => mapOf(text(), text())),
  ),
  loopback: setting('node', 'loopback', 'An address on the interface lo, or a list of them.', loopbacks),
  routes: local(
    setting('node', 'routes', 'Static routes: prefix to next hop, a list of them, or blackhole.', () =>
      mapOf(destination(), nextHops()),
    ),
  ),
  gateway: local(
    setting('host', 'gateway', "The default gateway: an address, a router's name or none.", gateways),
  ),
  clock: local(
    setting('node', 'clock', "How wrong the node's own clock is.", () =>
      section({ offset: duration(-100 * DAY, 100 * DAY).optional(), drift: drift().optional() }),
    ),
  ),
  routing: setting('switch', 'routing', 'Whether it routes between its `vlans`; false by default.', boolean),

  subnet: setting(
    'segment',
    'subnet',
    'Its prefix, or one of each family; chosen automatically if left out.',
    subnets,
  ),
  hub: setting('segment', 'hub', 'Whether a LAN repeats every frame to all its members.', boolean),
  vlan: setting('segment', 'vlan', 'The VLAN of its untagged frames; 1 by default.', vlanId),
  trunk: setting('segment', 'trunk', 'The VLANs that it carries with tags.', vlanIds),
  mtu: setting('segment', 'mtu', 'The largest IP packet, in bytes; 1500 by default.', mtu),
  ...MEDIUM,

  ip: setting(
    'member',
    'ip',
    'An address, perhaps with its own mask; a list of them; auto; dhcp; slaac; or none.',
    memberAddresses,
  ),
  dev: setting('member', 'dev', "The interface's name; by default, the segment's.", deviceName),
  state: local(
    setting('member', 'state', 'Whether the port is set up or down; up by default.', () =>
      oneOf(['up', 'down']),
    ),
  ),
  mac: setting('member', 'mac', 'Its MAC address; chosen automatically if left out.', unicastMac),
  memberVlan: setting('member', 'vlan', "For a switch's port: its own VLAN for untagged frames.", vlanId),
  memberTrunk: setting('member', 'trunk', 'Its own list of the VLANs that it carries with tags.', vlanIds),
  memberMtu: local(setting('member', 'mtu', "Its own MTU; by default, the segment's.", mtu)),
} satisfies Record<string, Setting>;
