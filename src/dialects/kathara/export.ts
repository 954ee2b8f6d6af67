// A topology as a lab folder that Kathará runs: `lab.conf`, and each device's startup and files.
import { hasLinuxDefaults } from '../../feature/defaults.ts';
import type { Feature } from '../../feature/feature.ts';
import {
  hasIpv6,
  type InterfacePlan,
  isRouter,
  type NodePlan,
  type Plan,
  type SegmentPlan,
} from '../../feature/plan.ts';
import { subnetOf } from '../../stack/devices/device.ts';
import type { Problem } from '../../text/problem.ts';
import { Namer } from '../../topology/yaml/names.ts';
import { CORE } from '../../topology/yaml/settings.ts';
import {
  contains,
  DEFAULT_PREFIX,
  formatAddress,
  formatCidr,
  formatPrefix,
  type Ipv4,
  type Ipv4Prefix,
} from '../../wire/address.ts';
import { ETHERNET_MTU, formatMac } from '../../wire/ethernet.ts';
import { cablesOf, FEATURE_KEYS, FrrExport, omissions, plainName, portsOf } from '../frr/export.ts';
import type { LinuxDevices } from '../iproute/export.ts';
import { tcCommands } from '../iproute/tc/export.ts';
import { NODE_TCP, tcpSwitches } from '../iproute/sysctl/tcp-setting.ts';
import { NODE_FILES, SHARED_STARTUP, STARTUP } from '../shell/startup.ts';
import { LAB_CONF } from './folder.ts';

/** Kathará's limit is 30, and a number may be added. */
const LONGEST_NAME = 24;
const CARRIED_KEYS = new Set([
  NODE_TCP.key,
  ...Object.values(CORE)
    .map(({ key }) => key)
    .filter((key) => key !== 'clock'),
  ...FEATURE_KEYS,
  'startup',
  'files',
]);

interface KatharaLab {
  /** By their paths in the folder. */
  readonly files: ReadonlyMap<string, string>;
  readonly warnings: Problem[];
}

function deviceName(index: number): string {
  return `eth${index}`;
}

/** Kathará takes letters, digits and `_`. Names that it takes as they are come first, so that they stay. */
function namesFor<Part extends NodePlan | SegmentPlan>(
  parts: readonly Part[],
  stemOf: (name: string) => string,
): Map<Part, string> {
  const namer = new Namer(['shared']);
  const stem = ({ name }: Part): string => stemOf(name).replaceAll('_', '-');
  const kept = new Set(parts.filter((part) => stemOf(part.name) === part.name && namer.reserve(stem(part))));
  return new Map(
    parts.map((part) => [part, kept.has(part) ? part.name : namer.unique(stem(part)).replaceAll('-', '_')]),
  );
}

function wordOf(name: string, fallback: string): string {
  return plainName(name, fallback).slice(0, LONGEST_NAME).replaceAll('-', '_');
}

function quoted(text: string): string {
  return `"${text.replace(/["'\s]+/g, ' ').trim()}"`;
}

function linesOf(lines: readonly (string | false)[]): string {
  return lines.flatMap((line) => (line === false ? [] : `${line.trimEnd()}\n`)).join('');
}

/** Whether `ip route add` says all that there is to say of its routes. */
function hasPlainRoutes({ routes, interfaces }: NodePlan): boolean {
  const isNear = (via: Ipv4): boolean =>
    interfaces.some((member) => isUp(member) && member.addresses.some((own) => contains(subnetOf(own), via)));
  if (interfaces.some(({ addresses }) => addresses.some((own) => routes.has(subnetOf(own) as Ipv4Prefix))))
    return false;
  return [...routes.values()].every(
    ([{ via }, ...others]) => others.length === 0 && via.length === 1 && isNear(via[0]),
  );
}

function isUp(member: InterfacePlan): boolean {
  return CORE.state.of(member) !== 'down' && CORE.state.of(member.wire ?? member.segment) !== 'down';
}

function linuxLines(node: NodePlan, plan: Plan, { nameOf }: LinuxDevices): (string | false)[] {
  return [
    !isRouter(node) && !hasLinuxDefaults(plan) && 'sysctl -w net.ipv4.ip_forward=0',
    ...node.loopbacks.map((own) => `ip address add ${formatCidr(own)} dev lo`),
    ...node.interfaces.flatMap(({ name, addresses }) =>
      addresses.map((own) => `ip address add ${formatCidr(own)} dev ${nameOf(name)}`),
    ),
    ...Array.from(node.routes, ([prefix, [{ via }]]) => {
      return `ip route add ${prefix === DEFAULT_PREFIX ? 'default' : formatPrefix(prefix)} via ${formatAddress(via[0])}`;
    }),
  ];
}

/** A subinterface's MTU cannot be above its port's, so these come first. */
function mtuLines(node: NodePlan): (string | false)[] {
  return portsOf(node).map(
    ({ mtu }, index) => mtu !== ETHERNET_MTU && `ip link set dev ${deviceName(index)} mtu ${mtu}`,
  );
}

function interfaceLines(member: InterfacePlan, device: string): (string | false)[] {
  return [
    member.slaac && `sysctl -w net.ipv6.conf.${device.replace('.', '/')}.accept_ra=2`,
    !isUp(member) && `ip link set dev ${device} down`,
  ];
}

class Exporter {
  readonly files = new Map<string, string>();
  readonly notes: string[] = [];
  readonly frr: FrrExport;
  private readonly domains: ReadonlyMap<SegmentPlan, string>;

  constructor(
    private readonly plan: Plan,
    features: readonly Feature[],
  ) {
    this.frr = new FrrExport(plan, features);
    this.domains = namesFor(cablesOf(plan), (name) => wordOf(name, 'lan'));
    const names = namesFor([...plan.nodes.values()], (name) => wordOf(name, 'node').toLowerCase());
    const devices = Array.from(names, ([node, name]) => this.addDevice(node, name));
    this.files.set(
      LAB_CONF,
      [`LAB_DESCRIPTION=${quoted(plainName(plan.name, 'lab'))}\n`, ...devices].join('\n'),
    );
    const shared = SHARED_STARTUP.of(plan);
    if (shared) this.files.set('shared.startup', linesOf(shared));
  }

  /** Gives its lines of `lab.conf`. */
  private addDevice(node: NodePlan, name: string): string {
    const own = NODE_FILES.of(node) ?? new Map<string, string>();
    const startup = STARTUP.of(node) ?? [];
    const daemons = this.frr.daemonsOf(node);
    const needsFrr = daemons.length > 0 || hasIpv6(node) || !hasPlainRoutes(node);
    if (needsFrr) {
      this.files.set(
        `${name}/etc/frr/daemons`,
        linesOf(['zebra', ...daemons].map((daemon) => `${daemon}=yes`)),
      );
      this.files.set(`${name}/etc/frr/frr.conf`, this.frr.textOf(node, name, deviceName));
    }
    for (const [path, text] of own) {
      if (this.files.has(name + path))
        this.notes.push(
          `the file ${path} of \`${node.name}\` is not exported, as its routing takes that place`,
        );
      else this.files.set(name + path, text);
    }
    const devices = this.frr.devicesOf(node, deviceName);
    this.files.set(
      `${name}.startup`,
      linesOf([
        ...mtuLines(node),
        // A collision domain has no delay, loss or speed of its own.
        ...portsOf(node).flatMap((member, index) => tcCommands(member, member.wire, deviceName(index))),
        ...devices.commands(),
        ...(needsFrr ? ['systemctl start frr'] : linuxLines(node, this.plan, devices)),
        ...node.interfaces.flatMap((member) => interfaceLines(member, devices.nameOf(member.name))),
        ...startup,
      ]),
    );

    if (name !== node.name)
      this.notes.push(`\`${node.name}\` is called \`${name}\`, as Kathará would not take its name`);
    const renamesPorts = node.interfaces.some((member) => member.name !== devices.nameOf(member.name));
    if (renamesPorts && startup.length + own.size > 0) {
      this.notes.push(
        `the ports of \`${node.name}\` are called eth0, eth1 and so on. Check that its startup and its files use those names`,
      );
    }
    const tcp = Array.from(tcpSwitches(node, this.plan), ([key, { value }]) => [key, value] as const);
    const sysctls = [...new Map([...tcp, ...(CORE.sysctl.of(node) ?? [])])];
    return linesOf([
      ...portsOf(node).map(
        ({ wire, mac }, index) => `${name}[${index}]="${this.domains.get(wire)}/${formatMac(mac)}"`,
      ),
      `${name}[image]="kathara/${this.suiteOf(name, own)}"`,
      this.frr.usesIpv6(node) && `${name}[ipv6]="true"`,
      ...sysctls.map(([key, value]) => `${name}[sysctl]=${quoted(`${key}=${value}`)}`),
    ]);
  }

  /** The image that has the routing daemons which its files are for. */
  private suiteOf(name: string, own: ReadonlyMap<string, string>): string {
    const has = (folder: RegExp): boolean => [...own.keys()].some((path) => folder.test(path));
    if (this.files.has(`${name}/etc/frr/frr.conf`) || has(/^\/etc\/frr\//)) return 'frr';
    return has(/^\/etc\/(quagga|zebra)\//) ? 'quagga' : 'base';
  }
}

export function toKathara(plan: Plan, features: readonly Feature[]): KatharaLab {
  const { files, notes, frr } = new Exporter(plan, features);
  const noted = notes.map((message): Problem => ({ severity: 'warning', file: plan.file, message }));
  return { files, warnings: [...omissions(plan, CARRIED_KEYS), ...frr.differences(plan.file), ...noted] };
}
