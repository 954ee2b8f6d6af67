// Likely mistakes in how a lab's routers are configured for OSPF.
import type { NodePlan, SegmentPlan } from '../../../feature/plan.ts';
import { formatDuration } from '../../../sim/time.ts';
import { type Family, formatAddress, type Ipv4, UNSPECIFIED } from '../../../wire/address.ts';
import { areaIdOf, BACKBONE } from './area-name.ts';
import { importsRoutes } from './config.ts';
import {
  type End,
  lacksCandidate,
  obstacleBetween,
  type Site,
  speaks,
  type Survey,
  virtualLinkObstacle,
} from './survey.ts';

/** It is about the ends of a segment, the likeliest culprit first, or else about a router or one of its areas. */
export type Doubt = { readonly message: string } & (
  | { readonly ends: readonly End[]; readonly whole?: true }
  | { readonly site: Site; readonly area?: number }
);

function* segmentDoubts(survey: Survey, segment: SegmentPlan): Iterable<Doubt> {
  const ends = survey.endsOf(segment);
  const speakers = ends.filter(speaks);
  const on = `on \`${segment.name}\``;
  const hasty = speakers.find(({ configs: [{ dead, hello }] }) => dead <= hello);
  if (hasty) {
    const [hello, dead] = [hasty.configs[0].hello, hasty.configs[0].dead].map(formatDuration);
    const what = `the dead interval (${dead}) is no longer than the hello interval (${hello})`;
    yield { ends: [hasty], message: `${on}, ${what}, so adjacencies will keep dropping` };
  }
  // A passive router on a LAN is often meant; at one end of a link it leaves the other talking to no one.
  const [first] = speakers;
  for (const end of first && segment.kind === 'link' ? ends : speakers) {
    const obstacle = end === first ? undefined : obstacleBetween(first, end);
    if (obstacle) yield { ends: [end, first], message: `no OSPF adjacency ${on}: ${obstacle}` };
  }
  if (lacksCandidate(ends)) {
    const message = `no OSPF adjacency ${on}: every router has priority 0, so none can be the DR`;
    yield { ends: speakers, whole: true, message };
  }
}

function* routerDoubts(survey: Survey, site: Site): Iterable<Doubt> {
  const { areas, config } = site;
  const name = `\`${site.node.name}\``;
  for (const { area } of config.areas) {
    if (!areas.some(({ id }) => id === areaIdOf(area)))
      yield { site, area: areaIdOf(area), message: `${name} has no interface in area ${area}` };
  }
  if (areas.length > 1 && areas[0].id !== BACKBONE) {
    const list = areas.map(({ area }) => area).join(' and ');
    const message = `${name} joins areas ${list} but is not in the backbone, so routes will not cross it to other areas`;
    yield { site, message };
  }
  if (areas.length > 0 && areas.every(({ type }) => type === 'stub') && importsRoutes(config))
    yield {
      site,
      message: `${name} is in a stub area, which carries no external routes. Make it an \`nssa\` to send them out.`,
    };
  for (const link of site.interfaces) {
    const obstacle = link.virtual && virtualLinkObstacle(survey, site, link);
    if (!link.virtual || !obstacle) continue;
    const message = `the virtual link from ${name} to ${formatAddress(link.virtual.peer)} stays down: ${obstacle}`;
    yield { site, area: link.virtual.transit, message };
  }
}

/** Routers in separate OSPF domains may share an ID, so twins count only where OSPF segments join them. */
function* duplicateIds(survey: Survey, sites: readonly Site[]): Iterable<Doubt> {
  const seen = new Set<Site>();
  const crossed = new Set<SegmentPlan>();
  for (const start of sites) {
    if (seen.has(start)) continue;
    const domain = new Set([start]);
    const owners = new Map<Ipv4, NodePlan>();
    for (const site of domain) {
      seen.add(site);
      const { node, routerId } = site;
      const twin = owners.get(routerId);
      if (twin && routerId !== UNSPECIFIED) {
        const what = `\`${twin.name}\` and \`${node.name}\` both have ${formatAddress(routerId)}`;
        const key = site.config.followsRfc ? 'routerId' : 'router-id';
        yield {
          site,
          message: `duplicate router ID: ${what}. Give each router its own \`${key}\`.`,
        };
      }
      owners.set(routerId, node);
      for (const { segment } of node.interfaces) {
        const speakers = crossed.has(segment) ? [] : survey.endsOf(segment).filter(speaks);
        if (!speakers.some((end) => end.site === site)) continue;
        crossed.add(segment);
        for (const end of speakers) domain.add(end.site);
      }
    }
  }
}

function doubtsIn(survey: Survey): Doubt[] {
  const { nodes, networks } = survey.plan;
  const sites = [...nodes.values()].flatMap((node) => survey.siteOf(node) ?? []);
  if (sites.length === 0) return [];
  return [
    ...sites.flatMap((site) => [...routerDoubts(survey, site)]),
    ...[...networks.values()].flatMap((segment) => [...segmentDoubts(survey, segment)]),
    ...duplicateIds(survey, sites),
  ];
}

/** What holds for both versions is said once. */
export function doubtsOf(surveyOf: (family: Family) => Survey): Doubt[] {
  const ofIpv4 = doubtsIn(surveyOf(4));
  const said = new Set(ofIpv4.map(({ message }) => message));
  const ofIpv6 = doubtsIn(surveyOf(6)).filter(({ message }) => !said.has(message));
  return [...ofIpv4, ...ofIpv6.map((doubt) => ({ ...doubt, message: `for IPv6, ${doubt.message}` }))];
}
