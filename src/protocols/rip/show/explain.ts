// For `why` and `validate`: what keeps RIP from carrying a route from one router to the next.
import { carrierStep } from '../../../feature/fault-steps.ts';
import type { Config, Origin } from '../../../feature/config.ts';
import {
  asCause,
  type Cause,
  cause,
  type Question,
  type QuestionOf,
  symptom,
} from '../../../feature/question.ts';
import { cite, originOfExclusion } from '../../../feature/reasoning.ts';
import { ADDRESSES } from '../../../feature/tables/addresses.ts';
import { beyondDomain, distancesFrom, homeOf, routesStaticallyBy } from '../../../feature/wiring.ts';
import type { Feature } from '../../../feature/feature.ts';
import { type InterfacePlan, isRouter, memberNamed } from '../../../feature/plan.ts';
import type { World } from '../../../feature/world.ts';
import { citeVerdict, describeVerdict } from '../../../routing/policy/policy.ts';
import { redistributionKey, REDISTRIBUTIONS, sourceOf } from '../../../routing/redistribute.ts';
import { CONNECTED } from '../../../stack/routes.ts';
import {
  type Address,
  contains,
  FAMILIES,
  type Family,
  familyOf,
  formatCidr,
  formatPrefix,
  isIpv4,
  lengthOf,
  type Prefix,
} from '../../../wire/address.ts';
import { INFINITY } from '../../../wire/rip.ts';
import { MEMBER_RIP, SEGMENT_RIP } from '../config/settings.ts';
import { type InterfaceRow, PROCESS_KEY } from '../config/tables.ts';
import { RIP, type RipDaemon } from '../daemon.ts';
import { REFUSALS } from '../events.ts';
import { isDefined, type Peer, type RipInterface } from '../interface.ts';
import type { RipRoute } from '../table.ts';
import { type RipVersion, VERSIONS } from '../version.ts';

const MOST_CAUSES = 5;

interface End {
  readonly name: string;
  readonly config: Config;
  readonly rip: RipDaemon;
  readonly iface: RipInterface;
}

function endOf(world: World, family: Family, { node, name }: InterfacePlan): End | undefined {
  const live = world.node(node.name);
  const rip = live.daemon(RIP[family]);
  const device = rip?.kernel.interface(name);
  const iface = device && rip?.interfaces.get(device);
  return rip && iface && { name: node.name, config: live.config, rip, iface };
}

function originsOf({ config, rip, iface }: End, ...fields: (keyof InterfaceRow)[]): (Origin | undefined)[] {
  return fields.map((field) => config.originOf(rip.version.tables.interfaces, iface.name, field));
}

/** Where RIP is kept off a device, or else where a `network` for it would go. */
function originOfAbsence(
  { kernel, version }: RipDaemon,
  dev: string | undefined,
  world: World,
): Origin | undefined {
  const { plan, config } = world.node(kernel.name);
  const member = dev === undefined ? undefined : memberNamed(plan, dev);
  return (
    originOfExclusion(member, [MEMBER_RIP, SEGMENT_RIP], world) ??
    config.originOf(version.tables.process, PROCESS_KEY)
  );
}

function addressesOf({ name, config, rip, iface }: End): string {
  const own = [...config.rows(ADDRESSES)]
    .filter(([, { dev, address }]) => dev === iface.name && familyOf(address) === rip.version.family)
    .map(([key, row]) => formatCidr(row) + cite(config.originOf(ADDRESSES, key)));
  return `${name} has ${own.join(', ') || 'no fixed address'}`;
}

function authenticationFault(from: End, to: End): string | undefined {
  const { version } = from.rip;
  const bytes = version.encode({ command: 'response', entries: [] }, from.iface.settings.authentication, 0);
  const result = version.decode(bytes, to.iface.settings.authentication);
  return result.ok
    ? undefined
    : `${to.name} refuses RIP from ${from.name} on ${to.iface.name}: ${REFUSALS[result.reason]}`;
}

/** An offset anywhere between a route's source and here adds to its metric. */
function offsetsOnTheWay(from: End, prefix: Prefix, to: End, world: World): string {
  const { version } = from.rip;
  const passed = new Set([to.name, from.name]);
  for (const name of passed) {
    const path =
      name === to.name
        ? undefined
        : world.node(name).daemon(RIP[version.family])?.table.routes.get(prefix)?.paths.at(0);
    const next = path && nodeBehind(path.peer, world);
    if (next) passed.add(next);
  }
  const offsets = [...passed].flatMap((name) => {
    const { config } = world.node(name);
    return Array.from(config.rows(version.tables.offsets), ([key, { metric }]) => ({
      metric,
      text: `${name} adds an offset of ${metric}${cite(config.originOf(version.tables.offsets, key))}`,
    }));
  });
  const largest = offsets.sort((a, b) => b.metric - a.metric).at(0);
  return largest ? `; ${largest.text}` : '';
}

/** RIPng's peers are known by link-local addresses, which mean something only on their segment. */
function nodeBehind({ iface, address }: Peer, world: World): string | undefined {
  const ports = iface.device.port?.segment.ports ?? [];
  return (
    ports.find(({ node }) => world.node(node).kernel?.owns(address))?.node ?? world.ownerOf(address)?.name
  );
}

function obstacle(from: End, to: End, route: RipRoute, world: World): string | Cause {
  const prefix = formatPrefix(route.prefix);
  const { title, group, port, tables } = from.rip.version;
  const down = [from, to].find(({ iface }) => iface.sources.size === 0);
  if (down)
    return cause(
      `${title} cannot use ${down.iface.name} of ${down.name}, which ${down.iface.device.up ? 'has no address' : 'is down'}`,
      carrierStep(world, down.name, down.iface.name),
    );
  const source = [...from.iface.sources.values()].find((address) => to.iface.onLink(address));
  if (source === undefined)
    return `${to.name} ignores ${title} from ${from.name}, which is in none of its subnets: ${addressesOf(from)}, and ${addressesOf(to)}`;
  const isTold = from.rip.output
    .audiencesOn(from.iface)
    .some(({ address }) => address === group || to.iface.device.has(address));
  const unheard = `on ${from.iface.name} of ${from.name}, so ${to.name} does not hear of ${prefix}`;
  if (!isTold && !from.iface.enabled)
    return cause(`${title} is not enabled ${unheard}`, originOfAbsence(from.rip, from.iface.name, world));
  if (!isTold) {
    const [origin] = originsOf(from, 'passive');
    return cause(
      `${title} is passive ${unheard}`,
      origin ?? from.config.originOf(tables.process, PROCESS_KEY, 'passive'),
    );
  }
  if (!to.iface.hears(source))
    return cause(
      `${title} is not enabled on ${to.iface.name} of ${to.name}`,
      originOfAbsence(to.rip, to.iface.name, world),
    );
  const refusal = authenticationFault(from, to);
  if (refusal)
    return cause(
      refusal,
      ...[from, to].flatMap((end) => originsOf(end, 'authentication', 'password', 'keyChain')),
    );
  const offer = from.iface.offer(route);
  if (typeof offer === 'string')
    return `${offer} keeps ${from.name} from advertising ${prefix} on ${from.iface.name}`;
  if ('permitted' in offer)
    return `${from.name} does not advertise ${prefix} by ${title}: it is filtered by ${describeVerdict(offer)}${citeVerdict(offer, from.config)}`;
  const entry = to.iface.admit(offer);
  if ('permitted' in entry)
    return `${to.name} ignores the ${title} route to ${prefix}: it is filtered by ${describeVerdict(entry)}${citeVerdict(entry, to.config)}`;
  if (entry.metric === INFINITY)
    return cause(
      `${prefix} reaches ${to.name} from ${from.name} with metric 16, which ${title} counts as unreachable${offsetsOnTheWay(from, route.prefix, to, world)}`,
    );
  const text = `${to.name} has yet to hear of ${prefix} from ${from.name} by ${title}; try \`wait converged\``;
  const { device } = to.iface;
  const address = isIpv4(source) ? device.addressTowards(source) : device.ipv6?.globals.at(0)?.address;
  if (address === undefined) return text;
  return symptom(text, {
    kind: 'reach',
    node: from.name,
    address,
    protocol: 'udp',
    port,
    sourcePort: port,
    oneWay: true,
  });
}

function routeTo(rip: RipDaemon, { address, shortest }: QuestionOf<'route'>): RipRoute | undefined {
  return [...rip.table.routes.values()].find(
    ({ prefix, metric }) => metric < INFINITY && contains(prefix, address) && lengthOf(prefix) >= shortest,
  );
}

/** The router has a route, which RIP was not told to advertise. */
function notAdvertised(rip: RipDaemon, destination: Address, world: World): Cause[] {
  const { kernel, version } = rip;
  const prefix = kernel.routes.active.matches(destination).at(0);
  if (prefix === undefined || prefix === version.defaultPrefix) return [];
  const route = kernel.routes.active.get(prefix)!;
  const { title } = version;
  const source = sourceOf(route);
  const { config } = world.node(kernel.name);
  const key = redistributionKey(version.source.name, source, version.family === 6);
  if (config.row(REDISTRIBUTIONS, key)) {
    const text = `${kernel.name} redistributes ${formatPrefix(prefix)} with metric 16, which ${title} counts as unreachable`;
    const isPoisoned = !route.discard && (rip.table.routes.get(prefix)?.metric ?? INFINITY) === INFINITY;
    return isPoisoned ? [cause(text, config.originOf(REDISTRIBUTIONS, key))] : [];
  }
  const dev = source === CONNECTED.name ? route.nextHops[0].iface.name : undefined;
  const notEnabled = dev === undefined ? '' : `${title} is not enabled on ${dev}, and `;
  return [
    cause(
      `${kernel.name} does not advertise ${formatPrefix(prefix)}: ${notEnabled}it does not redistribute ${source} routes into ${title}`,
      originOfAbsence(rip, dev, world),
    ),
  ];
}

/** The routers without RIP to which these speak it, and through which the way to the destination leads. */
function deafNeighbors(speakers: ReadonlySet<string>, destination: Address, world: World): string[] {
  const family = familyOf(destination);
  const members = [...speakers]
    .flatMap((name) => world.node(name).plan.interfaces)
    .filter((member) => endOf(world, family, member)?.iface.speaking);
  if (members.length === 0) return [];
  const beyond = distancesFrom(homeOf(destination, world), world, [...speakers]);
  const { title } = VERSIONS[family];
  // One that is beyond all of RIP, such as a provider's, is not meant to run it.
  const hasDefault = [...speakers].some((name) => world.node(name).kernel?.routes.active.lookup(destination));
  if (hasDefault) return [];
  return members.flatMap(({ node, segment }) =>
    segment.members
      .filter(
        (other) =>
          isRouter(other.node) &&
          other.node.interfaces.length > 1 &&
          beyond.has(other.node.name) &&
          !routesStaticallyBy(world.node(other.node.name), node.name, world) &&
          !endOf(world, family, other),
      )
      .map(
        (other) =>
          `${other.node.name}, a neighbour of ${node.name} on ${segment.name}, does not run ${title}`,
      ),
  );
}

interface Walk {
  readonly causes: (string | Cause)[];
  /** The routers that it passed, which have no route. */
  readonly lacking: ReadonlySet<string>;
  /** Whether it met a default route, which a list or a map keeps out. */
  readonly isDefaultFiltered: boolean;
}

function isFiltered(from: End, to: End, route: RipRoute): boolean {
  const offer = from.iface.offer(route);
  return typeof offer !== 'string' && ('permitted' in offer || 'permitted' in to.iface.admit(offer));
}

/** Outwards through the RIP routers that lack the route, as far as those that have it. */
function walk(question: QuestionOf<'route'>, world: World): Walk {
  const { address: destination } = question;
  const family = familyOf(destination);
  const { title } = VERSIONS[family];
  let isDefaultFiltered = false;
  const causes: (string | Cause)[] = [];
  const lacking = new Set([question.node]);
  for (const name of lacking) {
    const node = world.node(name);
    const rip = node.daemon(RIP[family]);
    if (rip && routeTo(rip, question)) continue;
    if (rip && name !== question.node) causes.push(...notAdvertised(rip, destination, world));
    for (const member of node.plan.interfaces) {
      const to = endOf(world, family, member);
      for (const other of member.segment.members) {
        const from = endOf(world, family, other);
        const route = from && routeTo(from.rip, question);
        if (!from || (!route && !to)) continue;
        if (route && to && lengthOf(route.prefix) === 0) isDefaultFiltered ||= isFiltered(from, to, route);
        if (!route) lacking.add(from.name);
        else if (to) causes.push(obstacle(from, to, route, world));
        else if (
          node.plan.kind === 'router' &&
          from.iface.speaking &&
          !routesStaticallyBy(node, from.name, world)
        )
          causes.push(
            `${name} does not run ${title}, by which ${from.name} advertises ${formatPrefix(route.prefix)}`,
          );
      }
    }
  }
  return { causes, lacking, isDefaultFiltered };
}

/** A filter may be meant to keep the default route out, where the routers are to learn the subnet itself. */
function beyondDefault(question: QuestionOf<'route'>, world: World): (string | Cause)[] {
  const { causes, lacking } = walk({ ...question, shortest: 1 }, world);
  const isForeign = [...lacking].some(
    (name) => world.node(name).kernel?.routes.active.lookup(question.address)?.protocol === 'bgp',
  );
  return isForeign ? [] : causes;
}

export function answerRip(question: Question, world: World): Cause[] {
  if (question.kind !== 'route') return [];
  const { address: destination } = question;
  const family = familyOf(destination);
  const { title } = VERSIONS[family];
  const { causes, lacking, isDefaultFiltered } = walk(question, world);
  if (isDefaultFiltered) causes.unshift(...beyondDefault(question, world));
  if (causes.length === 0) causes.push(...deafNeighbors(lacking, destination, world));
  if (causes.length > 0 || lacking.size === 1) return causes.slice(0, MOST_CAUSES).map(asCause);
  const remedy = '`rip.defaultRoute`, or `default-information originate`, does so';
  const originIn = (config: Config): Origin | undefined =>
    config.originOf(VERSIONS[family].tables.process, PROCESS_KEY);
  return beyondDomain(question, lacking, { title, remedy, originIn }, world);
}

type Doubts = ReturnType<NonNullable<Feature['doubts']>>;

export function ripDoubts(world: World): Doubts {
  return FAMILIES.flatMap((family) => doubtsOf(world, VERSIONS[family]));
}

function doubtsOf(world: World, version: RipVersion): Doubts {
  const { family, tables, title } = version;
  const found: Doubts = [];
  for (const node of world.nodes.values()) {
    const { name, config } = node;
    const rip = node.daemon(RIP[family]);
    if (!rip) continue;
    // Not the daemon's own, which it finds only a moment after it starts.
    const devices = [rip.kernel.loopback, ...rip.kernel.interfaces];
    for (const [key, row] of config.rows(tables.networks)) {
      const covers = devices.some((device) =>
        'dev' in row
          ? device.name === row.dev
          : version.addressesOf(device).some(({ address }) => contains(row.prefix, address)),
      );
      const message = `${title}'s network ${key} covers no interface of ${name}`;
      if (!covers) found.push({ origin: config.originOf(tables.networks, key), message });
    }
    for (const [key, row] of config.rows(tables.filters)) {
      // A topology's filter is for both versions, and may list the prefixes of only one.
      const users = FAMILIES.map((each) => VERSIONS[each]).filter(
        (each) => config.row(each.tables.filters, key)?.name === row.name,
      );
      if (users.some((each) => isDefined(row, rip.config.policy, each))) continue;
      const message = `${name} has no ${row.kind} ${row.name}, so it filters nothing in ${title}`;
      found.push({ origin: config.originOf(tables.filters, key), message });
    }
    for (const member of node.plan.interfaces) {
      const from = endOf(world, family, member);
      if (!from?.iface.speaking || !from.iface.settings.authentication) continue;
      const origin = config.originOf(tables.interfaces, member.name, 'authentication');
      for (const to of member.segment.members.map((other) => endOf(world, family, other))) {
        const message = to?.iface.running && to.name !== name && authenticationFault(from, to);
        if (message) found.push({ origin, message });
      }
    }
  }
  return found;
}
