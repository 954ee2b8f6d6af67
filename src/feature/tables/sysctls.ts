import { type DeviceTuning, type Tuning, USUAL_TUNING } from '../../stack/tuning.ts';
import type { Config, Table } from '../config.ts';
import { IPV6_SYSCTLS, ipv6TuningOf } from './ipv6-sysctls.ts';
import { comesWithCubic, TCP_SYSCTLS, tcpTuningOf } from './tcp-sysctls.ts';

export const IP_FORWARD = 'net.ipv4.ip_forward';

/** Of a switch that is not a number. */
export interface TextForm {
  readonly usual: string;
  readonly onLinux?: string;
  /** What Linux takes. Without it, the switch cannot be written. */
  readonly pattern?: RegExp;
  /** The same in words. */
  readonly expected: string;
  /** Set if hoplab has only some of Linux's values. */
  readonly emulated?: readonly string[];
}

/** A switch that hoplab knows. It is a whole number, unless it has `text`. */
export interface Sysctl {
  /** With `*` where Linux has `all`, `default` and each device. */
  readonly key: string;
  /** Its value while no row sets it. With `*`, that of `all`; the others start at 0. */
  readonly usual: number;
  /** Its value under `defaults: linux`, if that differs. */
  readonly onLinux?: number;
  readonly range?: readonly [least: number, most: number];
  /** Set if hoplab always acts as the usual value says. */
  readonly fixed?: boolean;
  readonly text?: TextForm;
}

const PER_DEVICE = 'net.ipv4.conf.*.';

export const IPV4_SYSCTLS = {
  forward: { key: IP_FORWARD, usual: 0 },
  ttl: { key: 'net.ipv4.ip_default_ttl', usual: USUAL_TUNING.ttl, range: [1, 255] },
  ignoreEcho: { key: 'net.ipv4.icmp_echo_ignore_all', usual: 0, range: [0, 1] },
  ignoreGroupEcho: { key: 'net.ipv4.icmp_echo_ignore_broadcasts', usual: 0, onLinux: 1, range: [0, 1] },
  hashPolicy: { key: 'net.ipv4.fib_multipath_hash_policy', usual: 1, onLinux: 0, range: [0, 3] },
  forwarding: { key: `${PER_DEVICE}forwarding`, usual: 0 },
  reversePath: { key: `${PER_DEVICE}rp_filter`, usual: 0 },
  proxyArp: { key: `${PER_DEVICE}proxy_arp`, usual: 0 },
  arpIgnore: { key: `${PER_DEVICE}arp_ignore`, usual: 1, onLinux: 0 },
  arpNotify: { key: `${PER_DEVICE}arp_notify`, usual: 1, onLinux: 0 },
  promoteSecondaries: { key: `${PER_DEVICE}promote_secondaries`, usual: 0 },
  arpAccept: { key: `${PER_DEVICE}arp_accept`, usual: 0, fixed: true },
  arpFilter: { key: `${PER_DEVICE}arp_filter`, usual: 0, fixed: true },
  sendRedirects: { key: `${PER_DEVICE}send_redirects`, usual: 0, fixed: true },
  acceptRedirects: { key: `${PER_DEVICE}accept_redirects`, usual: 0, fixed: true },
  sourceRoute: { key: `${PER_DEVICE}accept_source_route`, usual: 0, fixed: true },
  noPathMtu: { key: 'net.ipv4.ip_no_pmtu_disc', usual: 0, fixed: true },
  icmpRate: { key: 'net.ipv4.icmp_ratelimit', usual: 0, fixed: true },
  inboundErrors: { key: 'net.ipv4.icmp_errors_use_inbound_ifaddr', usual: 0, fixed: true },
} as const satisfies Record<string, Sysctl>;

export const KNOWN_SYSCTLS: readonly Sysctl[] = [
  ...Object.values(IPV4_SYSCTLS),
  ...Object.values(IPV6_SYSCTLS),
  ...Object.values(TCP_SYSCTLS),
];

export function keyOf({ key }: Sysctl, device = 'all'): string {
  return key.replace('*', device.replaceAll('.', '/'));
}

/** The device, `all` or `default` that a key names. */
export function deviceIn(key: string): string | undefined {
  const [, , folder, device] = key.split('.');
  return folder === 'conf' ? device?.replaceAll('/', '.') : undefined;
}

/** IPv6's switch on a device is its own, or else that of `default`. Of `all`, only two reach the devices. */
function writtenForIpv6(config: Pick<Config, 'row'>, sysctl: Sysctl, device: string): string | undefined {
  const written = (name: string): string | undefined => config.row(SYSCTLS, keyOf(sysctl, name))?.value;
  if (device === 'all') return written(device);
  const spreads =
    sysctl === IPV6_SYSCTLS.disable || sysctl === IPV6_SYSCTLS.forwarding || sysctl.onLinux !== undefined;
  return written(device) ?? written('default') ?? (spreads ? written('all') : undefined);
}

/** A switch's own value, for `all`, `default` or a device. */
export function sysctlValue(config: Pick<Config, 'row'>, sysctl: Sysctl, device = 'all'): number {
  const written = (name: string, of = sysctl): string | undefined =>
    config.row(SYSCTLS, keyOf(of, name))?.value;
  if (sysctl.key.startsWith('net.ipv6.'))
    return Number(writtenForIpv6(config, sysctl, device) ?? sysctl.usual);
  const { forward, forwarding } = IPV4_SYSCTLS;
  if (sysctl === forward || sysctl === forwarding)
    return Number(written(device, forwarding) ?? written('all', forwarding) ?? written('all', forward) ?? 0);
  return Number(written(device) ?? (device === 'all' ? sysctl.usual : (written('default') ?? 0)));
}

/** A switch's value as `sysctl` prints it. */
export function sysctlText(config: Config, sysctl: Sysctl, device: string): string {
  const written = ({ key }: Sysctl): string | undefined => config.row(SYSCTLS, key)?.value;
  if (sysctl.text) return written(sysctl)?.replaceAll(/\s+/g, '\t') ?? sysctl.text.usual;
  if (comesWithCubic(sysctl, written)) return written(sysctl) ?? '1';
  return String(sysctlValue(config, sysctl, device));
}

/** What holds on a device: the greater of its own value and that of `all`. */
export function sysctlOn(config: Config, sysctl: Sysctl, device: string): number {
  return Math.max(sysctlValue(config, sysctl), sysctlValue(config, sysctl, device));
}

function deviceTuning(config: Config, device: string): DeviceTuning {
  const { forwarding, reversePath, arpIgnore, proxyArp, arpNotify } = IPV4_SYSCTLS;
  const on = (sysctl: Sysctl): number => sysctlOn(config, sysctl, device);
  const own = config.row(SYSCTLS, keyOf(forwarding, device));
  return {
    ipv6: ipv6TuningOf(
      (sysctl) => sysctlValue(config, sysctl, device),
      (sysctl) => writtenForIpv6(config, sysctl, device) !== undefined,
    ),
    forwarding: own && Number(own.value) !== 0,
    reversePath: on(reversePath) === 0 ? undefined : on(reversePath) === 1 ? 'strict' : 'loose',
    answersArpFor: ({ 1: 'device', 2: 'subnet', 8: 'none' } as const)[on(arpIgnore)] ?? 'node',
    proxyArp: on(proxyArp) !== 0,
    announces: on(arpNotify) !== 0,
  };
}

function tuningOf(config: Config): Tuning {
  const { ttl, ignoreEcho, ignoreGroupEcho, hashPolicy } = IPV4_SYSCTLS;
  // The devices that no row names are all alike.
  const isNamed = (device: string): boolean =>
    KNOWN_SYSCTLS.some((sysctl) => sysctl.key.includes('*') && config.row(SYSCTLS, keyOf(sysctl, device)));
  let common: DeviceTuning | undefined;
  return {
    forwardsIpv6: sysctlValue(config, IPV6_SYSCTLS.forwarding) !== 0,
    ignoresIpv6Echo: sysctlValue(config, IPV6_SYSCTLS.ignoreEcho) !== 0,
    hashesIpv6Ports: sysctlValue(config, IPV6_SYSCTLS.hashPolicy) === 1,
    ttl: sysctlValue(config, ttl),
    ignoresEcho: sysctlValue(config, ignoreEcho) !== 0,
    ignoresGroupEcho: sysctlValue(config, ignoreGroupEcho) !== 0,
    hashesPorts: sysctlValue(config, hashPolicy) === 1,
    tcp: tcpTuningOf(({ key }) => config.row(SYSCTLS, key)?.value),
    of: (device) =>
      isNamed(device) ? deviceTuning(config, device) : (common ??= deviceTuning(config, device)),
  };
}

/** The kernel's switches, by their names in Linux. */
export const SYSCTLS: Table<{ readonly value: string }> = {
  name: 'sysctls',
  realize(changes, { kernel, config }) {
    kernel.forwarding = sysctlValue(config, IPV4_SYSCTLS.forward) !== 0;
    const rows = config.rows(SYSCTLS);
    if (rows.size === Number(rows.has(IP_FORWARD))) return kernel.tune(USUAL_TUNING);
    // A device's own switches do not touch the others.
    const place = changes.length === 1 ? deviceIn(changes[0].key) : undefined;
    const isOwn = place !== undefined && place !== 'all' && place !== 'default';
    kernel.tune(tuningOf(config), isOwn ? kernel.interface(place) : undefined);
  },
};
