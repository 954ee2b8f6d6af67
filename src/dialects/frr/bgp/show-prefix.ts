// `show ip bgp PREFIX`.
import { Refused } from '../../../feature/utility.ts';
import type { AddressFamily } from '../../../protocols/bgp/family.ts';
import type { Defeat } from '../../../protocols/bgp/rib/decision.ts';
import {
  type AcceptedPath,
  type Destination,
  isOwnAggregate,
  isUsable,
  weightOf,
} from '../../../protocols/bgp/rib/path.ts';
import { CONNECTED } from '../../../stack/routes.ts';
import {
  type Address,
  formatAddress,
  formatPrefix,
  type Prefix,
  UNSPECIFIED,
} from '../../../wire/address.ts';
import { formatAsPath } from '../../../wire/bgp/as-path.ts';
import { linkLocalIn } from '../../../wire/bgp/next-hop.ts';
import type { Line } from '../part.ts';
import { communityWords } from '../policy/communities.ts';
import { phrase } from '../settings.ts';
import { neighborWord } from './peers.ts';
import {
  addressWord,
  contestFor,
  isInternal,
  isSuppressed,
  listedPaths,
  shownLocalPref,
} from './show-paths.ts';

const ORIGIN_WORDS = ['IGP', 'EGP', 'incomplete'];

/** FRR's names for the steps of the decision process. */
const REASONS: Record<string, string> = {
  weight: 'Weight',
  'local preference': 'Local Pref',
  'own route': 'Weight',
  'administrative distance': 'Admin Distance',
  'AS path length': 'AS Path',
  origin: 'Origin',
  MED: 'MED',
  'eBGP over iBGP': 'Peer Type',
  'IGP cost': 'IGP Metric',
  'another member AS over this one': 'Confed Peer Type',
  'router ID': 'Router ID',
  'cluster list length': 'Cluster length',
  'neighbour address': 'Neighbor IP',
};

/** The step at which the last rival fell. */
function reasonOf(defeats: readonly Defeat[]): string {
  const name = defeats.at(-1)?.step.name;
  return name === undefined ? 'First path received' : (REASONS[name] ?? name);
}

function kindOf(path: AcceptedPath): string {
  if (path.from)
    return isInternal(path) ? 'internal' : path.from.config.confederate ? 'confed-external' : 'external';
  if (isOwnAggregate(path)) return 'aggregated, local';
  return path.attributes.marks?.source === undefined ? 'sourced, local' : 'sourced';
}

function sourceLine(path: AcceptedPath, family: AddressFamily): string {
  const { from, gateway, attributes } = path;
  const hasCost =
    from && gateway.reachable && gateway.resolution!.route.protocol !== CONNECTED.name && gateway.cost > 0;
  return phrase(
    addressWord(family, gateway.address),
    isUsable(path) ? hasCost && `(metric ${gateway.cost})` : '(inaccessible)',
    `from ${from ? neighborWord(from.config) : addressWord(family, UNSPECIFIED)}`,
    `(${formatAddress(attributes.originatorId ?? from?.routerId ?? family.config.routerId)})`,
  );
}

function pathLines(path: AcceptedPath, family: AddressFamily, standing: readonly Line[]): Line[] {
  const {
    asPath,
    confedPath,
    aggregator,
    origin,
    med,
    communities,
    originatorId,
    clusterList,
    atomicAggregate,
  } = path.attributes;
  const linkLocal = linkLocalIn(path.gateway.field);
  const [localPref, weight] = [shownLocalPref(path, family), weightOf(path)];
  const heading = [
    formatAsPath(asPath, confedPath) || 'Local',
    aggregator && `(aggregated by ${aggregator.asn} ${formatAddress(aggregator.routerId)})`,
    path.from?.config.reflectorClient && '(Received from a RR-client)',
  ];
  const facts = [
    `Origin ${ORIGIN_WORDS[origin]}`,
    med !== undefined && `metric ${med}`,
    localPref !== undefined && `localpref ${localPref}`,
    weight > 0 && `weight ${weight}`,
    isUsable(path) ? 'valid' : 'invalid',
    kindOf(path),
    atomicAggregate && 'atomic-aggregate',
    ...standing,
  ];
  return [
    `  ${heading.filter(Boolean).join(', ')}`,
    `    ${sourceLine(path, family)}`,
    linkLocal && `    (${formatAddress(linkLocal)}) (used)`,
    `      ${facts.filter(Boolean).join(', ')}`,
    communities.length > 0 && `      Community: ${communityWords(communities)}`,
    originatorId !== undefined &&
      `      Originator: ${formatAddress(originatorId)}, Cluster list: ${clusterList.map(formatAddress).join(' ')}`,
  ];
}

function audienceLines({ speaker, version, advertiser }: AddressFamily, { prefix }: Destination): string[] {
  const told = speaker.sessions.filter((session) => {
    const exchange = session.exchange(version);
    return exchange && advertiser.hasTold(exchange, prefix);
  });
  if (told.length === 0) return ['  Not advertised to any peer'];
  return [
    '  Advertised to non peer-group peers:',
    `  ${told.map(({ config }) => neighborWord(config)).join(' ')}`,
  ];
}

export function prefixDetails(
  family: AddressFamily,
  { address, prefix }: { address?: Address; prefix?: Prefix },
): string {
  const { destinations } = family.rib;
  const candidates = prefix === undefined ? destinations.matches(address!) : [prefix];
  const destination = candidates
    .flatMap((each) => destinations.get(each) ?? [])
    .find((each) => listedPaths(each).length > 0);
  if (!destination) throw new Refused('% Network not in table');
  const { best } = destination;
  const paths = listedPaths(destination);
  const { defeats, equals } = contestFor(family, destination);
  const standingOf = (path: AcceptedPath): Line[] => [
    (equals.includes(path) || (path === best && equals.length > 0)) && 'multipath',
    path === best && `best (${reasonOf(defeats)})`,
  ];
  const suppressed = isSuppressed(family, destination) ? ', Advertisements suppressed by an aggregate.' : '';
  const choice = best ? `best #${paths.indexOf(best) + 1}, table default` : 'no best path';
  const lines = [
    `BGP routing table entry for ${formatPrefix(destination.prefix)}, version ${destination.changes}`,
    `Paths: (${paths.length} available, ${choice}${suppressed})`,
    ...audienceLines(family, destination),
    ...paths.flatMap((path) => pathLines(path, family, standingOf(path))),
  ];
  return lines.filter(Boolean).join('\n');
}
