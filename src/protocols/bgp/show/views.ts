// A speaker's tables as plain data, for commands.
import { formatDuration, SECOND } from '../../../sim/time.ts';
import {
  compareAddresses,
  FAMILIES,
  familyOf,
  formatAddress,
  formatPrefix,
  type Prefix,
} from '../../../wire/address.ts';
import type { AsPath } from '../../../wire/bgp/as-path.ts';
import { type Attributes, ORIGINS } from '../../../wire/bgp/attributes.ts';
import { formatCommunity } from '../../../wire/bgp/community.ts';
import { addressIn, type NextHopField } from '../../../wire/bgp/next-hop.ts';
import { nextHopFor } from '../updates/batch.ts';
import { type Defeat, describeDefeat, equalPaths } from '../rib/decision.ts';
import type { State } from '../events.ts';
import { describeFailure } from '../sessions/failure.ts';
import {
  type AcceptedPath,
  type Destination,
  flawOf,
  isAccepted,
  localPrefOf,
  type Path,
  type Peer,
  receivedNextHopOf,
  weightOf,
} from '../rib/path.ts';
import { importPath } from '../policy/import.ts';
import { describeRefusal, isRefusal, type Refusal } from '../policy/refusal.ts';
import type { Session } from '../sessions/session.ts';
import { familyKey, type Relation } from '../config/tables.ts';
import type { Speaker } from '../speaker.ts';

/** A route as it is on the wire. */
export interface RouteRow {
  readonly prefix: string;
  readonly asPath: AsPath;
  /** The members of the router's confederation that it has passed, if any. */
  readonly confedPath?: readonly number[];
  readonly nextHop: string | undefined;
  readonly localPref: number | undefined;
  readonly med: number;
  readonly origin: string;
  readonly communities: readonly string[];
  /** Why it was rejected, or why it is not the best. */
  readonly reason?: string;
}

interface PathRow extends RouteRow {
  readonly best: boolean;
  /** Only on a router that gives weights. */
  readonly weight?: number;
  /** The neighbour that it was learned from. */
  readonly from: string | undefined;
}

interface ComparedPath extends PathRow {
  /** A step of the decision process, `next hop unreachable`, `no route` or `rejected`. */
  readonly lostOn: string | undefined;
  /** Whether it is installed beside the best. */
  readonly multipath: boolean | undefined;
  readonly originatorId: string | undefined;
  readonly clusterList: readonly string[] | undefined;
}

interface VectorRow {
  readonly prefix: string;
  /** In ASes. */
  readonly distance: number;
  readonly via: string | undefined;
  readonly nextHop: string | undefined;
}

interface SessionRow {
  readonly neighbor: string;
  readonly address: string | undefined;
  readonly asn: number | undefined;
  readonly kind: 'ebgp' | 'ibgp';
  readonly relation: Relation | undefined;
  readonly state: State;
  /** Since it last went up or down. */
  readonly seconds: number;
  /** This and the next three count prefixes. */
  readonly accepted: number;
  readonly rejected: number;
  readonly best: number;
  readonly advertised: number;
  /** This and the next count messages. */
  readonly updatesIn: number;
  readonly updatesOut: number;
  readonly reason: string | undefined;
}

interface SessionDetails extends SessionRow {
  readonly localAddress: string;
  readonly routerId: string | undefined;
  readonly hold: string | undefined;
  readonly fourOctetAsn: boolean | undefined;
  /** Those that both ends agreed on, unless that is IPv4 alone. */
  readonly families?: readonly string[];
  /** Only if IPv4's routes go with IPv6 next hops. */
  readonly extendedNextHop?: true;
}

function routeRow(prefix: Prefix, attributes: Attributes, nextHop: NextHopField | undefined): RouteRow {
  return {
    prefix: formatPrefix(prefix),
    // A copy, as the original is shared with other routers.
    asPath: attributes.asPath.map((hop) => (typeof hop === 'number' ? hop : [...hop])),
    ...(attributes.confedPath.length > 0 && { confedPath: [...attributes.confedPath] }),
    nextHop: nextHop === undefined ? undefined : formatAddress(addressIn(nextHop)),
    localPref: attributes.localPref,
    med: attributes.med ?? 0,
    origin: ORIGINS[attributes.origin],
    communities: attributes.communities.map(formatCommunity),
  };
}

function pathRow(speaker: Speaker, { prefix, best }: Destination, path: Path): PathRow {
  const { config } = speaker.family(familyOf(prefix));
  const { prefix: text, ...route } = routeRow(
    prefix,
    path.attributes ?? path.received,
    path.from && path.gateway.address,
  );
  if (isAccepted(path)) route.localPref = localPrefOf(path);
  const weight = config.weighted && isAccepted(path) && { weight: weightOf(path) };
  return { prefix: text, best: path === best, ...route, ...weight, from: path.from?.config.name };
}

function destinationsOf(speaker: Speaker): Destination[] {
  return speaker.families.flatMap(({ rib }) =>
    rib.destinations.sorted().map(([, destination]) => destination),
  );
}

/** The best first, and then by the neighbour's address. */
function sortedPaths(destination: Destination): Path[] {
  const placeOf = (path: Path): number => (path === destination.best ? -2 : (path.from?.place ?? -1));
  return destination.paths().sort((a, b) => placeOf(a) - placeOf(b));
}

/** Why the import policy turned a path down. */
export function refusalOf(speaker: Speaker, prefix: Prefix, path: Path): Refusal | undefined {
  const { from, received } = path;
  const verdict = from && importPath(speaker.config, from.config, prefix, received, receivedNextHopOf(path));
  return verdict && isRefusal(verdict) ? verdict : undefined;
}

function rejectionOf(speaker: Speaker, prefix: Prefix, path: Path): string | undefined {
  const refusal = refusalOf(speaker, prefix, path);
  return refusal && describeRefusal(refusal);
}

export function acceptedPaths(speaker: Speaker): PathRow[] {
  return destinationsOf(speaker).flatMap((destination) =>
    sortedPaths(destination)
      .filter(isAccepted)
      .map((path) => pathRow(speaker, destination, path)),
  );
}

export function comparePaths(speaker: Speaker, destination: Destination): ComparedPath[] {
  const defeats: Defeat[] = [];
  const { rib, config } = speaker.family(familyOf(destination.prefix));
  const best = rib.choose(destination, defeats);
  const installed: readonly Path[] = best ? equalPaths(config, best, defeats) : [];
  const verdictOn = (path: Path): { lostOn: string | undefined; reason: string | undefined } => {
    const defeat = defeats.find((each) => each.path === path);
    if (defeat) return { lostOn: defeat.step.name, reason: `lost on ${describeDefeat(defeat)}` };
    if (path === best) return { lostOn: undefined, reason: undefined };
    const rejection = rejectionOf(speaker, destination.prefix, path);
    if (rejection) return { lostOn: 'rejected', reason: `rejected: ${rejection}` };
    return {
      lostOn: path.from ? 'next hop unreachable' : 'no route',
      reason: flawOf(path, destination.prefix),
    };
  };
  return sortedPaths(destination).map((path) => {
    const { originatorId, clusterList } = path.received;
    return {
      ...pathRow(speaker, destination, path),
      multipath: installed.includes(path) || undefined,
      originatorId: originatorId === undefined ? undefined : formatAddress(originatorId),
      clusterList: clusterList.length > 0 ? clusterList.map(formatAddress) : undefined,
      ...verdictOn(path),
    };
  });
}

function vectorRow(prefix: Prefix, { attributes, from, gateway }: AcceptedPath): VectorRow {
  return {
    prefix: formatPrefix(prefix),
    distance: attributes.asPath.length,
    via: from?.config.name,
    nextHop: from && formatAddress(gateway.address),
  };
}

export function distanceVector(speaker: Speaker): VectorRow[] {
  return destinationsOf(speaker).flatMap(({ prefix, best }) => (best ? vectorRow(prefix, best) : []));
}

/** The Adj-RIB-In, before any policy. Those that the policy rejects have a reason. */
export function receivedFrom(session: Session): RouteRow[] {
  const { speaker } = session;
  return destinationsOf(speaker).flatMap((destination) => {
    const { prefix } = destination;
    const exchange = session.exchange(familyOf(prefix));
    const path = exchange && destination.pathFrom(exchange);
    if (!path) return [];
    return {
      ...routeRow(prefix, path.received, receivedNextHopOf(path)),
      reason: rejectionOf(speaker, prefix, path),
    };
  });
}

export function advertisedTo(session: Session): RouteRow[] {
  return session.exchanges.flatMap((exchange) =>
    exchange.adverts
      .sort(([a], [b]) => compareAddresses(a, b))
      .map(([prefix, advert]) => routeRow(prefix, advert.attributes, nextHopFor(exchange, advert))),
  );
}

export function summarize(speaker: Speaker, sessions: readonly Session[]): SessionRow[] {
  const tallies = sessions.map(() => ({ accepted: 0, rejected: 0, best: 0 }));
  const tallyOf = new Map<Peer | undefined, (typeof tallies)[number]>(
    sessions.flatMap(({ exchanges }, index) =>
      exchanges.map((exchange) => [exchange, tallies[index]] as const),
    ),
  );
  for (const { rib } of speaker.families) {
    rib.destinations.forEach((destination) => {
      for (const path of destination.paths()) {
        const tally = tallyOf.get(path.from);
        if (!tally) continue;
        tally[isAccepted(path) ? 'accepted' : 'rejected']++;
        if (path === destination.best) tally.best++;
      }
    });
  }
  const { now } = speaker.scope.sim;
  return sessions.map((session, index) => {
    const { config, failure } = session;
    return {
      neighbor: config.name,
      address: config.address ? formatAddress(config.address) : undefined,
      asn: config.remoteAsn || undefined,
      kind: config.external || config.confederate ? 'ebgp' : 'ibgp',
      relation: config.relation,
      state: session.state,
      seconds: Math.floor((now - session.changedAt) / SECOND),
      ...tallies[index],
      advertised: session.exchanges.reduce((sum, exchange) => sum + exchange.advertCount, 0),
      updatesIn: session.updatesReceived,
      updatesOut: session.updatesSent,
      reason: failure && describeFailure(failure),
    };
  });
}

export function detailsOf(session: Session): SessionDetails {
  const { speaker, current } = session;
  const agreed = FAMILIES.filter((family) => session.agreed(family));
  return {
    ...summarize(speaker, [session])[0],
    localAddress: formatAddress(session.localAddress),
    routerId: current && formatAddress(session.routerId),
    hold: current && formatDuration(current.hold),
    fourOctetAsn: current && current.asnSize === 4,
    ...(agreed.includes(6) && { families: agreed.map(familyKey) }),
    ...(session.agreed(4)?.sendsIpv6Hops && { extendedNextHop: true }),
  };
}
