// The likely mistakes among switches.
import type { Feature } from '../../feature/feature.ts';
import type { NodePlan, Plan, Report, SegmentPlan } from '../../feature/plan.ts';
import { ADDRESSES } from '../../feature/tables/addresses.ts';
import { DEVICES } from '../../feature/tables/devices.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { SECOND } from '../../sim/time.ts';
import { NO_VLAN } from '../../wire/vlan.ts';
import { bridgesOf } from './bridge.ts';
import { bridgeSettingsOf, STP } from './compile.ts';
import { depthsOf } from './depth.ts';
import { type Attachment, attachmentsOf, listed, type Loop, loopsAmong } from './loops.ts';
import { formatVlans } from './show/commands.ts';

type Doubts = ReturnType<NonNullable<Feature['doubts']>>;

function loopWarning({ switches }: Loop): string {
  const names = listed(switches.map((name) => `\`${name}\``));
  return `there is a loop through ${names} and no spanning tree, so a broadcast will go round for ever`;
}

function plannedAttachments({ name: node, interfaces }: NodePlan): Attachment[] {
  return interfaces.flatMap(({ switchPort, wire, settings }) => {
    if (!switchPort || settings.state === 'down') return [];
    const ends = { node, bridge: '', segment: wire!.name };
    return [
      { ...ends, vlan: switchPort.pvid, tag: NO_VLAN },
      ...switchPort.tagged.map((vlan) => ({ ...ends, vlan, tag: vlan })),
    ];
  });
}

function checkEnds({ name, members }: SegmentPlan, report: Report): void {
  const [first, ...others] = members.filter(({ switchPort }) => switchPort);
  for (const { node, path, switchPort } of others) {
    const [ours, theirs] = [switchPort!, first.switchPort!];
    const differ = (what: string, mine: string | number, other: string | number): void => {
      if (mine !== other)
        report.warn(
          path,
          `on \`${name}\`, the ${what} of \`${node.name}\` is ${mine}, but that of \`${first.node.name}\` is ${other}`,
        );
    };
    differ('native VLAN', ours.pvid, theirs.pvid);
    if (ours.pvid === theirs.pvid)
      differ('trunk', formatVlans(ours.tagged) || 'empty', formatVlans(theirs.tagged) || 'empty');
  }
}

function checkMtus({ name, members }: SegmentPlan, report: Report): void {
  const odd = members.find(({ mtu }) => mtu !== members[0].mtu);
  if (!odd) return;
  const [first, other] = [members[0], odd].map(({ node, mtu }) => `\`${node.name}\` has ${mtu}`);
  report.warn(
    odd.path,
    `the MTUs in \`${name}\` differ, and a switch cannot fragment: ${first}, but ${other}`,
  );
}

/** The root's claim grows a second older at each switch; in the classic tree, up to a second. */
function checkDepth(switches: readonly NodePlan[], plan: Plan, report: Report): void {
  for (const { root: node, depth } of depthsOf(switches, (each) => bridgeSettingsOf(each, plan).priority)) {
    const settings = bridgeSettingsOf(node, plan);
    const reach = settings.maxAge / SECOND;
    if (!settings.stp || depth <= reach) continue;
    const fault = `a switch is ${depth} links from the root \`${node.name}\`. With the root's \`maxAge\`, its BPDUs are sure to cross only ${reach} links`;
    report.warn(
      STP.pathIn(node),
      `${fault}. Give a switch in the middle a lower \`priority\`, so that it becomes the root`,
    );
  }
}

export function check(plan: Plan, report: Report): void {
  const switches = [...plan.nodes.values()].filter(({ kind }) => kind === 'switch');
  if (switches.length === 0) return;
  for (const segment of plan.segments.values()) checkEnds(segment, report);
  for (const network of plan.networks.values())
    if (!plan.segments.has(network.name)) checkMtus(network, report);
  const loops = loopsAmong(switches.filter((node) => STP.of(node) === false).flatMap(plannedAttachments));
  for (const [message, loop] of new Map(loops.map((each) => [loopWarning(each), each])))
    report.warn(STP.pathIn(plan.nodes.get(loop.switches[0])!), message);
  checkDepth(switches, plan, report);
}

function nodeDoubts({ name, config, kernel }: LiveNode): Doubts {
  const onPorts = [...config.rows(ADDRESSES)].flatMap(([key, { dev }]) => {
    const master = config.row(DEVICES, dev)?.master;
    const message = `\`${name}\` has an address on \`${dev}\`, whose frames all go to the bridge \`${master}\`. Give the address to \`${master}\` instead`;
    return master === undefined ? [] : { origin: config.originOf(ADDRESSES, key), message };
  });
  const down = bridgesOf(kernel)
    .filter(({ own, ports }) => !own.device.enabled && ports.length > 0)
    .map(({ own }) => ({
      origin: config.originOf(DEVICES, own.name),
      message: `the bridge \`${own.name}\` of \`${name}\` is never set up`,
    }));
  return [...onPorts, ...down];
}

export function doubts(world: World): Doubts {
  const nodes = [...world.nodes.values()];
  const treeless = nodes.flatMap(({ kernel }) => bridgesOf(kernel)).filter(({ tree }) => !tree);
  const loops = loopsAmong(treeless.flatMap(attachmentsOf)).map((loop) => {
    const { config, kernel } = world.node(loop.switches[0]);
    return { origin: config.originOf(DEVICES, bridgesOf(kernel)[0].own.name), message: loopWarning(loop) };
  });
  return [...nodes.flatMap(nodeDoubts), ...new Map(loops.map((doubt) => [doubt.message, doubt])).values()];
}
