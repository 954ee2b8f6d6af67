// From a document to its plan.
import { basename, extname } from 'node:path';
import { isMapping, type Mapping, valueAt } from '../../feature/document.ts';
import type { Feature } from '../../feature/feature.ts';
import { type DeclaredNames, withDeclaredNames } from '../../feature/fields.ts';
import type { Configurable, Plan, PlanFiles, StepPlan } from '../../feature/plan.ts';
import type { ClockSettings } from '../../host/clock.ts';
import type { Assigned } from '../../stack/devices/device.ts';
import { isIpv4 } from '../../wire/address.ts';
import { type NodeDraft, type SegmentDraft } from './addressing.ts';
import type { Findings } from '../yaml/findings.ts';
import { describeValue } from '../yaml/issues.ts';
import { ipv6Loopbacks, namesIpv4, withdrawIpv4 } from './ipv6-addressing.ts';
import { warnOfMistakes } from '../mistakes/mistakes.ts';
import { type NodeOutline, outlineNodes, outlineSegments, type SegmentOutline } from '../yaml/outline.ts';
import { SettingsReader } from '../yaml/reader.ts';
import { outlineSwitching } from '../yaml/switched.ts';
import { NetworkPlanner, readDevices } from './networks.ts';
import { planRoutes } from './routing.ts';
import { revisionsAfter } from './revisions.ts';
import { checkSteps, readScript } from '../yaml/script.ts';
import { CORE, FORMAT_VERSION } from '../yaml/settings.ts';
import { vocabularyOf } from '../yaml/vocabulary.ts';

export interface PlanOptions {
  readonly features: readonly Feature[];
  /** What is wrong with a step of the script, if anything. */
  readonly checkStep?: (step: StepPlan, nodes: ReadonlySet<string>) => string | undefined;
  /** Why a step that passed `checkStep` will fail when its turn comes, where the plan shows that. */
  readonly doubtStep?: (step: StepPlan, plan: Plan) => string | undefined;
}

function topLevel(data: unknown, findings: Findings): Mapping {
  if (!isMapping(data)) {
    const found =
      data === null
        ? 'the file is empty'
        : `this is ${typeof data === 'object' ? describeValue(data) : 'plain text'}`;
    findings.error([], `${found}. A topology is a map with \`routers\`, \`hosts\`, \`lans\` and \`links\`.`);
    return findings.stop();
  }
  if (Number(data.version) > FORMAT_VERSION) {
    findings.error(
      ['version'],
      `this hoplab reads topologies of version ${FORMAT_VERSION}. This one needs a later hoplab.`,
    );
    findings.stop();
  }
  return data;
}

export function clockOf(node: Configurable): ClockSettings {
  const clock = CORE.clock.of(node);
  return { offset: clock?.offset ?? 0, drift: clock?.drift ?? 0 };
}

export function declaredNames(
  nodes: Iterable<string>,
  segments: Iterable<{ readonly name: string; readonly alias?: string }>,
  routeSources: readonly string[],
): DeclaredNames {
  const list = [...segments];
  return {
    node: new Set(nodes),
    segment: new Set(list.map(({ name }) => name)),
    aliases: new Map(list.map(({ name, alias }) => [alias ?? name, name])),
    routeSources,
  };
}

function draftNode(
  outline: NodeOutline,
  number: number,
  top: Configurable,
  reader: SettingsReader,
): NodeDraft {
  const read = reader.read(outline.kind, outline);
  const written = CORE.loopback.of(read) ?? [];
  const loopbacks = written.filter((own): own is Assigned => isIpv4(own.address));
  return {
    name: outline.name,
    kind: outline.kind,
    path: read.path,
    settings: read.settings,
    loopback: loopbacks.at(0)?.address,
    loopbacks,
    gateway: undefined,
    routes: new Map(),
    ipv6Loopbacks: ipv6Loopbacks(written, Boolean(CORE.ipv6.of(top))),
    ipv6Routes: new Map(),
    number,
    clock: clockOf(read),
    interfaces: [],
  };
}

function readSettings(
  document: Mapping,
  nodeOutlines: Iterable<NodeOutline>,
  segmentOutlines: readonly SegmentOutline[],
  reader: SettingsReader,
): { top: Configurable; nodes: Map<string, NodeDraft>; drafts: SegmentDraft[] } {
  const top = reader.read('top', { path: [], keys: document });
  const nodes = new Map(
    Array.from(nodeOutlines, (outline, index) => [outline.name, draftNode(outline, index + 1, top, reader)]),
  );
  const drafts = segmentOutlines.map((outline) => ({
    ...reader.read(outline.kind, outline),
    outline,
    members: outline.members.map((member) => ({
      ...reader.readMember(member),
      node: nodes.get(member.node)!,
    })),
  }));
  return { top, nodes, drafts };
}

function runCheck(checked: Pick<Feature, 'check' | 'checkNode'>, plan: Plan, findings: Findings): void {
  findings.gather(() => {
    if (checked.checkNode) for (const node of plan.nodes.values()) checked.checkNode(node, plan, findings);
    checked.check?.(plan, findings);
  });
}

/** Throws an InputError that has every error. */
export function buildPlan(
  data: unknown,
  file: string,
  files: PlanFiles,
  options: PlanOptions,
  findings: Findings,
  previous?: Plan,
): Plan {
  const document = topLevel(data, findings);
  const nodeOutlines = outlineNodes(document, findings);
  const segmentOutlines = outlineSegments(document, nodeOutlines, findings);
  const switching = outlineSwitching(nodeOutlines, segmentOutlines, findings);
  const isWhole = findings.errorCount === 0;

  const reader = new SettingsReader(vocabularyOf(options.features), findings);
  const routeSources = options.features
    .flatMap((feature) => feature.routeSources ?? [])
    .map(({ name }) => name);
  const names = declaredNames(nodeOutlines.keys(), [...segmentOutlines, ...switching.networks], routeSources);
  const { top, nodes, drafts } = withDeclaredNames(names, () =>
    readSettings(document, nodeOutlines.values(), segmentOutlines, reader),
  );
  const devices = withDeclaredNames(names, () => readDevices(switching, reader));
  const ipv6 = CORE.ipv6.of(top) ?? false;
  // Routes, rules and lists that name IPv4's subnets need them to be numbered, even if they are then taken away.
  const numbering =
    ipv6 === 'only' && [...nodes.values()].some(({ path }) => namesIpv4(valueAt(document, path)))
      ? true
      : ipv6;
  const { segments, networks } = new NetworkPlanner(switching, drafts, nodes, devices, findings).plan(
    numbering,
  );
  if (ipv6 === 'only') withdrawIpv4(nodes.values(), networks.values());
  // With a member or a subnet missing, later checks would only report what follows from that.
  const isAddressed =
    isWhole &&
    segments.size === drafts.length &&
    !reader.refused.has(CORE.subnet) &&
    !reader.refused.has(CORE.ip);
  if (isAddressed) for (const node of nodes.values()) Object.assign(node, planRoutes(node, nodes, findings));

  const script = readScript(document.script, ['script'], findings);
  if (options.checkStep)
    checkSteps(script, (step) => options.checkStep!(step, names.node), names.node, findings);

  const name = CORE.name.of(top) ?? basename(file, extname(file));
  const plan: Plan = {
    ...top,
    name,
    seed: CORE.seed.of(top) ?? 1,
    file,
    sources: previous?.sources ?? [file],
    files,
    document,
    nodes,
    segments,
    networks,
    script,
    routeSources,
    revisions: previous ? revisionsAfter(previous, top) : new Map(),
    warnings: [],
    originOf: () => undefined,
  };
  if (isAddressed && !reader.metUnknownKey) {
    for (const feature of options.features) {
      if (!feature.settings?.some((setting) => reader.refused.has(setting)))
        runCheck(feature, plan, findings);
    }
  }
  if (findings.errorCount > 0) findings.stop();
  for (const protocol of options.features.flatMap(({ protocols = [] }) => protocols))
    runCheck(protocol, plan, findings);
  if (findings.errorCount > 0) findings.stop();
  warnOfMistakes(plan, findings);
  for (const step of script) {
    const doubt = options.doubtStep?.(step, plan);
    if (doubt !== undefined) findings.warn(step.path!, `this step will fail: ${doubt}`);
  }
  return Object.assign(plan, { warnings: findings.warnings() });
}
