// On random networks with LANs, once the faults stop and `wait converged` ends, each member gets each datagram
// of the sources that it wants exactly once, and no segment outside a model's tree carries any. The model has
// only the topology and its costs.
import { expect, test } from 'vitest';
import type { Lab } from '../../src/lab/lab.ts';
import { Random } from '../../src/sim/random.ts';
import { isMulticast } from '../../src/wire/address.ts';
import { ipDestination, ipProtocol, PROTOCOL_PIM, PROTOCOL_UDP } from '../../src/wire/ipv4.ts';
import { labOf } from '../support/lab.ts';
import { plainHosts } from '../support/networks.ts';
import { seeds } from '../support/seeds.ts';
import { randomNetwork } from './networks.ts';

type Kind = 'switch' | 'shared' | 'specific';
type Segment = { name: string; members: string[]; ospf: { cost: number } };
/** By member: the sources that it wants. */
type Wishes = Map<string, string[]>;

const isRouter = (name: string) => name.startsWith('r');

/** The segments on the shortest paths from some routers to the nearest of the `roots`. */
function pathsFrom(segments: Segment[], starts: string[], roots: string[]): Segment[] {
  const distance = new Map(roots.map((root) => [root, 0]));
  const of = (name: string) => distance.get(name) ?? Infinity;
  const across = ({ members, ospf }: Segment) => Math.min(...members.map(of)) + ospf.cost;
  for (const _ of segments)
    for (const segment of segments)
      for (const router of segment.members.filter(isRouter))
        distance.set(router, Math.min(of(router), across(segment)));
  const used = new Set<Segment>();
  const reached = new Set(starts);
  for (const router of reached) {
    for (const segment of segments.filter(
      (each) => each.members.includes(router) && across(each) === of(router),
    )) {
      used.add(segment);
      for (const next of segment.members) if (of(next) + segment.ospf.cost === of(router)) reached.add(next);
    }
  }
  return [...used];
}

/** The segments that may carry a source's packets. Where costs tie, or several routers share a LAN, all may. */
function modelTree(
  segments: Segment[],
  kind: Kind,
  rp: string,
  source: string,
  members: string[],
): Set<string> {
  const lanOf = (host: string) => segments.find((each) => each.members.includes(host))!;
  const routersOn = (among: Segment[]) => among.flatMap((each) => each.members.filter(isRouter));
  const leaves = members.map(lanOf);
  const shared = kind === 'shared' ? pathsFrom(segments, routersOn(leaves), [rp]) : [];
  // A router on the shared tree that has once had the source's own tree keeps it (RFC 7761 §4.5.5).
  const own = pathsFrom(segments, routersOn([...leaves, ...shared]), routersOn([lanOf(source)]));
  return new Set([lanOf(source), ...leaves, ...shared, ...own].map(({ name }) => name));
}

function randomSteps(random: Random, lab: Lab, segments: Segment[], change: () => string) {
  const routers = [...lab.world.nodes.keys()].filter(isRouter);
  const pause = () => `wait ${random.integer(1, 40_000)}ms`;
  const restart = (node: string) => [`node ${node} crash`, pause(), `node ${node} restart`];
  const recost = ({ name, ospf }: Segment) =>
    `link ${name} set ospf.cost=${(ospf.cost = random.integer(1, 60))}`;
  const kinds = [
    () => [`link ${random.pick(segments).name} set loss=${random.pick([20, 50, 100])}%`],
    () => [`link ${random.pick(segments).name} ${random.pick(['down', 'up'])}`],
    () => [recost(random.pick(segments))],
    () => restart(random.pick(routers)),
    () => [change()],
    () => [change()],
  ];
  const steps = [change(), change(), change()];
  for (let count = 0; count < 12; count++) steps.push(...random.pick(kinds)(), pause());
  return [...steps, ...segments.flatMap(({ name }) => [`link ${name} up`, `link ${name} set loss=0`])];
}

/** Follows the datagrams that are sent in the next `seconds`, also through registers. */
async function journeysIn(lab: Lab, seconds: number) {
  const { network, scope, sim } = lab.world;
  const journeys = new Map<
    number,
    { source: string; segments: string[]; senders: string[]; got: string[]; registered: boolean }
  >();
  const until = sim.now + seconds * 1e9;
  network.sent.on(scope, ({ bytes, id, origin }, { node, segment }) => {
    const isData = ipProtocol(bytes) === PROTOCOL_UDP && isMulticast(ipDestination(bytes));
    if (isData && origin === node && sim.now < until)
      journeys.set(id, { source: node, segments: [], senders: [], got: [], registered: false });
    const journey = journeys.get(id);
    if (journey && ipProtocol(bytes) === PROTOCOL_PIM) journey.registered = true;
    if (!journey || !isData) return;
    journey.segments.push(segment.name);
    journey.senders.push(node);
  });
  network.delivered.on(scope, ({ id }, node) => !isRouter(node) && journeys.get(id)?.got.push(node));
  await lab.result(`wait ${seconds + 1}s`);
  expect(journeys.size).toBeGreaterThan(0);
  return [...journeys.values()];
}

async function trial(seed: number, kind: Kind, pim: object = {}) {
  const random = new Random(`sparse ${kind} ${seed}`);
  const rp = `r${random.integer(0, 2)}`;
  const network = randomNetwork(random, { rp, sptSwitchover: kind !== 'shared', ...pim });
  Object.assign(network.routers[rp], { loopback: '10.255.0.1' });
  const lab = labOf(structuredClone(network), { seed });
  const segments = [
    ...Object.entries(network.lans).map(([name, lan]) => ({ name, ...lan })),
    ...network.links,
  ];
  const hosts = Object.keys(network.hosts);
  const sources = hosts.splice(0, random.integer(1, 2));
  const group = kind === 'specific' ? '232.1.1.1' : '239.1.1.1';
  const wishes: Wishes = new Map();
  const change = () => {
    const [host, source] = [random.pick(hosts), random.pick(sources)];
    if (random.chance(0.5) && wishes.delete(host)) return `${host}: multicast leave ${group}`;
    const form = kind === 'specific' ? 'include' : random.pick(['any', 'any', 'include', 'exclude']);
    wishes.set(
      host,
      sources.filter((each) => form === 'any' || (each === source) === (form === 'include')),
    );
    return `${host}: multicast join ${form === 'exclude' ? '--exclude ' : ''}${group} ${form === 'any' ? '' : source}`;
  };
  for (const source of sources) await lab.run(`${source}: multicast send -c 10000 -i 2 ${group} &`);
  for (const line of [...randomSteps(random, lab, segments, change), 'wait converged'])
    await lab.result(line);

  const found = new Set<string>();
  // Longer than any timer, so that state which lapses now and then is seen.
  for (const { source, segments: crossed, senders, got, registered } of await journeysIn(lab, 250)) {
    const members = [...wishes].flatMap(([host, wanted]) => (wanted.includes(source) ? [host] : [])).sort();
    const tree = modelTree(segments, kind, rp, source, members);
    if (got.toSorted().join() !== members.join())
      found.add(`${source} reaches [${got.join()}], not [${members.join()}]`);
    if (new Set(crossed).size < crossed.length)
      found.add(`${source} crosses a segment twice: ${crossed.join()}`);
    for (const [hop, name] of [...crossed.entries()].slice(1)) {
      const takers = [...members, ...senders.slice(hop + 1)].filter((node) => node !== senders[hop]);
      const isTaken = segments.some(
        (each) => each.name === name && each.members.some((node) => takers.includes(node)),
      );
      if (!isTaken) found.add(`${senders[hop]} sends ${source} onto ${name} for no one`);
    }
    if (registered) found.add(`${source} is still registered`);
    for (const segment of crossed)
      if (!tree.has(segment)) found.add(`${segment} is outside the tree of ${source}`);
  }
  return [...found];
}

test.for(
  seeds(3, 300).flatMap((seed) =>
    (['switch', 'shared', 'specific'] as const).map((kind) => [kind, seed] as const),
  ),
)('%s, seed %i', async ([kind, seed]) => expect(await trial(seed, kind)).toEqual([]));

test.for([
  ["the RP's way to a source crosses the members' LAN", 'shared', 218],
  ['a claim to the shared tree is heard only when it is renewed', 'switch', 264],
] as const)('%s', async ([, kind, seed]) => expect(await trial(seed, kind)).toEqual([]));

test('routers that flood are caught', async () => {
  const found = (await trial(1, 'switch', { mode: 'dense', stateRefresh: false })).join();
  expect(found).toContain('outside the tree');
  expect(found).toContain('for no one');
});

/** A ring with chords, in which no two paths cost the same, and the two trees differ. Each host has its own link. */
function distinctTrees(random: Random) {
  for (;;) {
    const routers = Array.from({ length: random.integer(5, 9) }, (_, index) => `r${index}`);
    const pairs = routers.map((name, index) => [name, routers[(index + 1) % routers.length]]);
    for (let extra = random.integer(1, 4); extra > 0; extra--)
      pairs.push(random.shuffled(routers).slice(0, 2));
    const core = random
      .shuffled(pairs)
      .map((members, index) => ({ name: `link${index}`, members, ospf: { cost: 2 ** 14 + 2 ** index } }));
    const hosts = Array.from({ length: random.integer(2, 5) }, (_, index) => `h${index}`);
    const stubs = hosts.map((name) => ({ name: `${name}-stub`, members: [random.pick(routers), name] }));
    const [first, ...leaves] = stubs.map(({ members }) => members[0]);
    const rp = random.pick(routers);
    const fromRp = [rp, ...pathsFrom(core, [rp], [first]).flatMap(({ members }) => members)];
    // On the shared tree, a member's packets leave the RP's way to the source where its own way to the RP meets that.
    const viaShared = (leaf: string) => {
      const up = pathsFrom(core, [leaf], fromRp.includes(leaf) ? [leaf] : [rp]).filter(({ members }) =>
        members.some((router) => !fromRp.includes(router)),
      );
      const meeting = [leaf, ...up.flatMap(({ members }) => members)].find((each) => fromRp.includes(each))!;
      return [...up, ...pathsFrom(core, [meeting], [first])];
    };
    const namesOf = (used: Segment[]) => [...new Set([...stubs, ...used].map(({ name }) => name))].sort();
    const trees = {
      own: namesOf(pathsFrom(core, leaves, [first])),
      shared: namesOf(leaves.flatMap(viaShared)),
    };
    if (trees.own.join() !== trees.shared.join())
      return { routers, hosts, rp, links: [...core, ...stubs], trees };
  }
}

test.for(seeds(4, 200))('packets take exactly the tree that was asked for, seed %i', async (seed) => {
  const random = new Random(`two trees ${seed}`);
  const { routers, hosts, rp, links, trees } = distinctTrees(random);
  const [source, ...members] = hosts;
  const steps = random.shuffled([
    `${source}: multicast send -c 10000 -i 2 239.1.1.1 &`,
    ...members.map((host) => `${host}: multicast join 239.1.1.1`),
  ]);
  for (const sptSwitchover of [true, false]) {
    const settings = (name: string) => ({
      ospf: true,
      pim: { rp, sptSwitchover },
      ...(name === rp && { loopback: '10.255.0.1' }),
    });
    const lab = labOf({
      routers: Object.fromEntries(routers.map((name) => [name, settings(name)])),
      hosts: plainHosts(hosts),
      links,
    });
    await lab.result('wait converged');
    for (const line of steps)
      for (const each of [line, `wait ${random.integer(1, 9000)}ms`]) await lab.run(each);
    await lab.result('wait converged');
    for (const { segments, got } of await journeysIn(lab, 250)) {
      expect(segments.toSorted()).toEqual(sptSwitchover ? trees.own : trees.shared);
      expect(got.toSorted()).toEqual(members);
    }
  }
});
