// Switched networks. Each is addressed as a LAN is, and its addresses then go to ports and to devices for VLANs.
import { isDeepStrictEqual } from 'node:util';
import type { Mapping } from '../../feature/document.ts';
import {
  BRIDGE_DEVICE,
  type Configurable,
  type InterfacePlan,
  type SegmentPlan,
  switchMac,
} from '../../feature/plan.ts';
import { formatPrefix } from '../../wire/address.ts';
import type { Mac } from '../../wire/ethernet.ts';
import { MAX_VLAN, NO_VLAN } from '../../wire/vlan.ts';
import type { Findings } from '../yaml/findings.ts';
import type { SegmentOutline } from '../yaml/outline.ts';
import type { SettingsReader } from '../yaml/reader.ts';
import { CORE } from '../yaml/settings.ts';
import type { End, NetworkOutline, Switching } from '../yaml/switched.ts';
import { type Ipv6Mode, type NodeDraft, planSegments, type SegmentDraft } from './addressing.ts';

const CORE_KEYS = new Set(Object.values(CORE).map(({ key }) => key));

/** The settings of the ends that are no segment's members. */
export function readDevices({ networks }: Switching, reader: SettingsReader): Map<End, Configurable> {
  const devices = networks.flatMap(({ ends }) => ends).filter(({ port, tag }) => !port || tag !== NO_VLAN);
  return new Map(devices.map((end) => [end, reader.readMember(end.written)]));
}

function ofFeatures({ settings }: Configurable): Mapping {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !CORE_KEYS.has(key)));
}

function withoutAddresses(draft: SegmentDraft): SegmentDraft {
  const members = draft.members.map((member) => ({
    ...member,
    settings: { ...member.settings, ip: ['none'] },
  }));
  return { ...draft, settings: { ...draft.settings, subnet: undefined }, members };
}

export class NetworkPlanner {
  private readonly byOutline: ReadonlyMap<SegmentOutline, SegmentDraft>;
  /** The places among the automatic subnets of LANs that are taken. */
  private readonly slots: Set<number>;
  private spareSlot: number;

  constructor(
    private readonly switching: Switching,
    private readonly drafts: readonly SegmentDraft[],
    private readonly nodes: ReadonlyMap<string, NodeDraft>,
    private readonly devices: ReadonlyMap<End, Configurable>,
    private readonly findings: Findings,
  ) {
    this.byOutline = new Map(drafts.map((draft) => [draft.outline, draft]));
    const lans = [...this.byOutline.keys()].filter(({ kind }) => kind === 'lan');
    this.slots = new Set(lans.filter((lan) => !switching.wires.has(lan)).map(({ index }) => index));
    this.spareSlot = Math.max(MAX_VLAN, lans.length);
  }

  plan(ipv6: Ipv6Mode): { segments: Map<string, SegmentPlan>; networks: Map<string, SegmentPlan> } {
    const { switching, drafts, findings } = this;
    const bare = drafts.map((draft) =>
      switching.wires.has(draft.outline) ? withoutAddresses(draft) : draft,
    );
    const joined = switching.networks.map((network) => this.draftOf(network));
    const networks = planSegments([...bare, ...joined], [...this.nodes.values()], ipv6, findings);
    const segments = new Map(networks);
    for (const { name } of switching.networks) segments.delete(name);
    for (const draft of drafts) this.checkPlaces(draft);
    for (const [outline, ports] of switching.wires) {
      const { settings, members } = this.byOutline.get(outline)!;
      const wire = Object.assign(segments.get(outline.name)!, { settings });
      for (const [index, member] of wire.members.entries())
        Object.assign(member, { settings: members[index].settings, switchPort: ports[index] });
      networks.delete(outline.name);
    }
    const switches = [...this.nodes.values()].filter(({ kind }) => kind === 'switch');
    const macs = new Map(switches.map(({ name }, index) => [name, switchMac(index)]));
    for (const { name, ends } of switching.networks) {
      const members = networks.get(name)?.members as InterfacePlan[] | undefined;
      for (const [index, member] of members?.entries() ?? []) {
        const end = ends[index];
        members![index] = this.settle(
          member,
          end,
          end.port && segments.get(end.port.segment.name)!.members[end.port.index],
          macs,
        );
      }
    }
    return { segments, networks };
  }

  /** Makes a member of a network the port that it stands for, or a device of its node. */
  private settle(
    member: InterfacePlan,
    end: End,
    port: InterfacePlan | undefined,
    macs: ReadonlyMap<string, Mac>,
  ): InterfacePlan {
    const node = this.nodes.get(end.node)!;
    const { tag: id } = end;
    if (port && id === NO_VLAN) {
      const { name, mac, mtu, wire } = port;
      return Object.assign(port, member, { node, name, mac, mtu, wire });
    }
    const parent = port?.name ?? BRIDGE_DEVICE;
    const name = id === NO_VLAN ? parent : (CORE.dev.of(member) ?? (port ? `${parent}.${id}` : `vlan${id}`));
    if (node.interfaces.some((other) => other.name === name))
      this.findings.error(member.path, `\`${node.name}\` already has an interface called \`${name}\``);
    const device = {
      ...member,
      node,
      name,
      mac: CORE.mac.of(member) ?? port?.mac ?? macs.get(node.name)!,
      mtu: CORE.memberMtu.of(member) ?? port?.mtu ?? member.mtu,
      wire: undefined,
      vlan: id === NO_VLAN ? undefined : { id, parent },
    };
    node.interfaces.push(device);
    return device;
  }

  /** A network has the features' settings of all the segments that its members are on. */
  private draftOf({ name, vlan, ends, native }: NetworkOutline): SegmentDraft {
    const written = native
      .map((each) => this.byOutline.get(each)!)
      .filter((each) => CORE.subnet.writtenIn(each));
    const numbered = written.at(0);
    const subnet = numbered && CORE.subnet.of(numbered);
    for (const other of written.filter((each) => !isDeepStrictEqual(CORE.subnet.of(each), subnet))) {
      const fault = `switches join this to \`${numbered!.outline.name}\`, whose subnet is ${subnet!.map(formatPrefix).join(' and ')}`;
      this.findings.error(CORE.subnet.pathIn(other), `${fault}. Give them one subnet, or different VLANs.`);
    }
    const wires = [...new Set(ends.flatMap(({ port }) => (port ? this.byOutline.get(port.segment)! : [])))];
    const configured = wires.filter((wire) => Object.keys(ofFeatures(wire)).length > 0);
    const settings = Object.assign({}, ...configured.toReversed().map(ofFeatures), { subnet }) as Mapping;
    const { path } = configured.at(0) ?? numbered ?? wires.at(0) ?? ends[0].written;
    const members = ends.map((end) => ({
      ...(this.devices.get(end) ?? this.byOutline.get(end.port!.segment)!.members[end.port!.index]),
      node: { ...this.nodes.get(end.node)!, interfaces: [] },
    }));
    return {
      path,
      settings,
      members,
      isSwitched: true,
      outline: { name, kind: 'lan', index: this.slotFor(vlan), path, keys: {}, members: [] },
    };
  }

  /** VLAN 10 is 10.0.10.0/24, unless a LAN or another network has that place. */
  private slotFor(vlan: number): number {
    const slot = this.slots.has(vlan - 1) ? ++this.spareSlot : vlan - 1;
    this.slots.add(slot);
    return slot;
  }

  /** Refuses the keys that would have no effect where they are. */
  private checkPlaces(draft: SegmentDraft): void {
    const refuse = (path: Configurable['path'] | undefined, message: string): void =>
      path && this.findings.keyError(path, message);
    if (!this.switching.wires.has(draft.outline))
      refuse(CORE.vlan.writtenIn(draft), "`vlan` is for a switch's port, and no switch is on this segment");
    for (const [index, member] of draft.members.entries()) {
      const { name, kind } = member.node;
      const { value } = draft.outline.members[index];
      if (kind !== 'switch') {
        refuse(
          CORE.memberVlan.writtenIn(member),
          `\`${name}\` is not a switch. Write \`vlan\` on the link. To send tagged frames, write \`vlans\` here.`,
        );
      } else if (
        (CORE.ip.of(member)?.[0] ?? 'none') !== 'none' ||
        (value as Mapping | null)?.vlans !== undefined
      ) {
        refuse(
          member.path,
          `a switch's port has no addresses. Give \`${name}\` itself an \`ip\` or \`vlans\`.`,
        );
      }
    }
  }
}
