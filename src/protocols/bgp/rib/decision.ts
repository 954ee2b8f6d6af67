// The decision process (RFC 4271 §9.1.2, RFC 4456 §9). The candidates are narrowed step by step, because
// MED makes it wrong to compare them in pairs.
import { type Address, formatAddress } from '../../../wire/address.ts';
import { ORIGINS } from '../../../wire/bgp/attributes.ts';
import type { BgpConfig, FamilyConfig } from '../config/config.ts';
import { sameAsPath } from './attribute-pool.ts';
import { type AcceptedPath, localPrefOf, weightOf } from './path.ts';

export interface DecisionStep {
  readonly name: string;
  /** The lower wins. */
  rank(path: AcceptedPath): number;
  /** A rank in words. */
  show(rank: number): string;
  /** If present, only paths for which this is equal are compared. */
  groupOf?(path: AcceptedPath): number;
  /** Paths that get this far are equally good, and `multipath` may use them all. */
  readonly tieBreak?: true;
}

/** §9.1.2.2 (c): the AS that the path came from, or 0 for this one. */
function neighborAsOf({ attributes: { asPath } }: AcceptedPath): number {
  return typeof asPath[0] === 'number' ? asPath[0] : 0;
}

const WORST_MED = 0xffff_fffe;

const WEIGHT: DecisionStep = {
  name: 'weight',
  rank: (path) => -weightOf(path),
  show: (rank) => String(-rank),
};

/** §9.1.1. */
const LOCAL_PREF: DecisionStep = {
  name: 'local preference',
  rank: (path) => -localPrefOf(path),
  show: (rank) => String(-rank),
};

const OWN_ROUTE: DecisionStep = {
  name: 'own route',
  rank: (path) => (path.from ? 1 : 0),
  show: (rank) => (rank ? 'learned' : 'own'),
};

/** Only between a redistributed route and the best that was learned, so it ranks by what it is given. */
export const DISTANCE = { name: 'administrative distance', show: String };

// §9.1.2.2 (a) to (g).

const AS_PATH_LENGTH: DecisionStep = {
  name: 'AS path length',
  rank: (path) => path.attributes.asPath.length,
  show: String,
};

const LENGTH_WITH_MEMBERS: DecisionStep = {
  ...AS_PATH_LENGTH,
  rank: ({ attributes }) => attributes.asPath.length + attributes.confedPath.length,
};

const ORIGIN: DecisionStep = {
  name: 'origin',
  rank: (path) => path.attributes.origin,
  show: (rank) => ORIGINS[rank],
};

const MED: DecisionStep = {
  name: 'MED',
  rank: (path) => path.attributes.med ?? 0,
  show: String,
  groupOf: neighborAsOf,
};

const EXTERNAL_FIRST: DecisionStep = {
  name: 'eBGP over iBGP',
  rank: (path) => (path.from!.config.external ? 0 : 1),
  show: (rank) => (rank ? 'iBGP' : 'eBGP'),
};

const IGP_COST: DecisionStep = { name: 'IGP cost', rank: (path) => path.gateway.cost, show: String };

const CONFEDERATE_FIRST: DecisionStep = {
  name: 'another member AS over this one',
  rank: (path) => (path.from!.config.confederate ? 0 : 1),
  show: (rank) => (rank ? 'this' : 'another'),
};

const TIE_BREAKS: readonly DecisionStep[] = [
  {
    name: 'router ID',
    rank: (path) => path.attributes.originatorId ?? path.from!.routerId,
    show: formatAddress,
    tieBreak: true,
  },
  {
    name: 'cluster list length',
    rank: (path) => path.attributes.clusterList.length,
    show: String,
    tieBreak: true,
  },
];

function placeOf({ from }: AcceptedPath): number {
  return from!.place;
}

function medStep({ alwaysCompareMed, missingMedIsWorst }: BgpConfig): DecisionStep {
  const step = alwaysCompareMed ? { ...MED, groupOf: undefined } : MED;
  return missingMedIsWorst ? { ...step, rank: (path) => path.attributes.med ?? WORST_MED } : step;
}

/** `addresses` are the neighbours', in order. */
export function decisionOf(config: FamilyConfig, addresses: readonly Address[]): DecisionStep[] {
  const length = config.countConfedPath ? LENGTH_WITH_MEMBERS : AS_PATH_LENGTH;
  return [
    // While nothing else has a weight, that of its own route decides.
    ...(config.weighted ? [WEIGHT, LOCAL_PREF, OWN_ROUTE] : [OWN_ROUTE, LOCAL_PREF]),
    ...(config.ignoreAsPathLength ? [] : [length]),
    ORIGIN,
    medStep(config),
    EXTERNAL_FIRST,
    IGP_COST,
    ...(config.confederationId === undefined ? [] : [CONFEDERATE_FIRST]),
    ...TIE_BREAKS,
    {
      name: 'neighbour address',
      rank: placeOf,
      show: (rank) => formatAddress(addresses[rank]),
      tieBreak: true,
    },
  ];
}

/** How a path lost. */
export interface Defeat {
  readonly path: AcceptedPath;
  readonly step: Omit<DecisionStep, 'rank'>;
  readonly rank: number;
  readonly winningRank: number;
}

export function describeDefeat({ step, rank, winningRank }: Omit<Defeat, 'path'>): string {
  return `${step.name}: ${step.show(rank)} against ${step.show(winningRank)}`;
}

function lowestByGroup(
  paths: readonly AcceptedPath[],
  count: number,
  step: DecisionStep,
): Map<number, number> {
  const lowest = new Map<number, number>();
  for (const path of paths.slice(0, count)) {
    const group = step.groupOf!(path);
    lowest.set(group, Math.min(step.rank(path), lowest.get(group) ?? Infinity));
  }
  return lowest;
}

/** Of the first `count` paths, those that pass the step move to the front. Returns how many they are. */
function keepLowest(paths: AcceptedPath[], count: number, step: DecisionStep, defeats?: Defeat[]): number {
  let lowest = step.rank(paths[0]);
  let tied = true;
  for (let index = 1; index < count; index++) {
    const rank = step.rank(paths[index]);
    if (rank !== lowest) tied = false;
    if (rank < lowest) lowest = rank;
  }
  if (tied) return count;
  const lowestOfGroup = step.groupOf && lowestByGroup(paths, count, step);
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const path = paths[index];
    const rank = step.rank(path);
    const winningRank = lowestOfGroup?.get(step.groupOf!(path)) ?? lowest;
    if (rank === winningRank) paths[kept++] = path;
    else defeats?.push({ path, step, rank, winningRank });
  }
  return kept;
}

/** It overwrites `candidates`. If given, `defeats` is told how each of the others lost. */
export function chooseBest(
  steps: readonly DecisionStep[],
  candidates: AcceptedPath[],
  defeats?: Defeat[],
): AcceptedPath | undefined {
  let count = candidates.length;
  for (const step of steps) {
    if (count <= 1) break;
    count = keepLowest(candidates, count, step, defeats);
  }
  return candidates[0];
}

/** The better of two, if a step before MED decides. Those steps order all paths, so no third one can matter. */
export function plainlyBetter(
  steps: readonly DecisionStep[],
  a: AcceptedPath,
  b: AcceptedPath,
): AcceptedPath | undefined {
  for (const step of steps) {
    if (step.groupOf) break;
    const difference = step.rank(a) - step.rank(b);
    if (difference !== 0) return difference < 0 ? a : b;
  }
  return undefined;
}

/** The paths beside the best that are installed too. */
export function equalPaths(
  config: FamilyConfig,
  best: AcceptedPath,
  defeats: readonly Defeat[],
): AcceptedPath[] {
  if (!best.from) return [];
  const { external, remoteAsn } = best.from.config;
  const isAlike = (path: AcceptedPath): boolean =>
    external && !config.multipathSamePath
      ? path.from!.config.remoteAsn === remoteAsn
      : sameAsPath(path.attributes, best.attributes);
  return defeats
    .filter(({ path, step }) => step.tieBreak && (config.multipathRelax || isAlike(path)))
    .map(({ path }) => path)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .slice(0, (external ? config.maximumPaths : config.maximumPathsIbgp) - 1);
}
