// Tests of routing protocols.
import * as z from 'zod';
import { integer, listOf, mapOf, text } from '../../feature/fields.ts';
import { formatAddress } from '../../wire/address.ts';
import { demand, NotRun, type Probe } from './probe.ts';
import { canonical, forEach, type Kind, listed, polarity, type Test } from './test.ts';

const ASN = integer(0, 2 ** 32 - 1);

interface Session {
  neighbor: string;
  address: string;
  asn: number;
  state: string;
}

function sessionsOf(probe: Probe, device: string): Promise<Session[]> {
  return probe.show(device, 'show bgp summary');
}

function sessionTest(device: string, ip: string, asn?: number): Test {
  return {
    name: [device, ip],
    title: `${device} has a BGP session with ${ip}`,
    async run(probe) {
      await probe.needFamilyOf(device, ip);
      const session = (await sessionsOf(probe, device)).find(({ neighbor, address }) =>
        [neighbor, address].includes(canonical(ip)),
      );
      demand(session, 'it has no such neighbour');
      demand(asn === undefined || session.asn === asn, `it takes that neighbour to be in AS ${session.asn}`);
      demand(
        session.state === 'Established',
        `the session is ${session.state}`,
        `${device}: show bgp summary`,
      );
    },
  };
}

const peerings: Kind = {
  path: ['protocols', 'bgpd', 'peerings'],
  id: 'peering',
  stage: 'BGP',
  tests: (read) => forEach(read, text(), sessionTest),
};

const bgpNeighbors: Kind = {
  path: ['protocols', 'bgpd', 'neighbors'],
  id: 'bgp-neighbor',
  stage: 'BGP',
  tests: (read) =>
    [...read(mapOf(text(), listOf(z.looseObject({ ip: text(), asn: ASN.optional() }))))].flatMap(
      ([device, neighbors]): Test[] => [
        ...neighbors.map(({ ip, asn }) => sessionTest(device, ip, asn)),
        {
          name: [device, 'others'],
          title: `${device} has no other BGP neighbour`,
          async run(probe) {
            const wanted = new Set(neighbors.map(({ ip }) => canonical(ip)));
            const others = (await sessionsOf(probe, device)).filter(
              ({ neighbor, address }) => !wanted.has(address) && !wanted.has(neighbor),
            );
            demand(others.length === 0, `it also has ${listed(others.map(({ address }) => address))}`);
          },
        },
      ],
    ),
};

/** An empty path is written as `[""]`. */
const AS_PATH = listOf(text()).transform((path) => path.join(' ').trim());

const bgpRoutes: Kind = {
  path: ['protocols', 'bgpd', 'routes'],
  id: 'bgp-route',
  stage: 'BGP',
  tests: (read) =>
    forEach(
      read,
      z.looseObject({ route: text(), aspath: z.array(AS_PATH).optional() }),
      (device, { route, aspath }) => ({
        name: [device, route],
        title: `${device} has the right BGP paths to ${route}`,
        async run(probe) {
          await probe.needFamilyOf(device, route);
          const table = await probe.show<{ prefix: string; asPath: unknown[] }[]>(device, 'show bgp');
          const paths = table
            .filter(({ prefix }) => prefix === canonical(route))
            .map(({ asPath }) => asPath.join(' '));
          demand(paths.length > 0, 'it has none');
          const fits = aspath === undefined || aspath.toSorted().join() === paths.toSorted().join();
          demand(fits, `its AS paths are ${listed(paths.map((path) => path || '(empty)'))}`);
        },
      }),
    ),
};

/** The lines of a daemon's running configuration, each as its words. */
async function configurationOf(probe: Probe, device: string, daemon: string): Promise<string[][]> {
  const running = await probe.read(device, `vtysh -c 'show running-config ${daemon}'`);
  return running.split('\n').map((line) => line.trim().split(' '));
}

const networks: Kind = {
  path: ['protocols', '*', 'networks'],
  id: 'network',
  stage: 'Announcements',
  tests: (read, [, daemon]) =>
    forEach(read, text(), (device, network) => ({
      name: [daemon, device, network],
      title: `${daemon} of ${device} announces ${network}`,
      async run(probe) {
        await probe.needFamilyOf(device, network);
        const announced = (await configurationOf(probe, device, daemon))
          .filter(([word]) => word === 'network')
          .map(([, prefix]) => prefix);
        demand(announced.includes(canonical(network)), `its \`network\` lines have ${listed(announced)}`);
      },
    })),
};

const injections: Kind = {
  path: ['protocols', '*', 'injections'],
  id: 'injection',
  stage: 'Announcements',
  tests: (read, [, daemon]) =>
    forEach(read, text(), (device, written) => {
      const { wanted, word: source } = polarity(written);
      return {
        name: [daemon, device, source],
        title: `${daemon} of ${device} ${wanted ? 'redistributes' : 'does not redistribute'} ${source} routes`,
        async run(probe) {
          const lines = await configurationOf(probe, device, daemon);
          const does = lines.some(([word, from]) => word === 'redistribute' && from === source);
          demand(does === wanted, `it has ${does ? 'a' : 'no'} line \`redistribute ${source}\``);
        },
      };
    }),
};

const ospfNeighbors: Kind = {
  path: ['protocols', 'ospfd', 'neighbors'],
  id: 'ospf-neighbor',
  stage: 'OSPF',
  tests: (read) =>
    forEach(
      read,
      z.looseObject({ router_id: text(), state: text().default('Full') }),
      (device, { router_id: id, state }) => ({
        name: [device, id],
        title: `${device} has the OSPF neighbour ${id}, in the state ${state}`,
        async run(probe) {
          const neighbors = await probe.show<{ id: string; state: string }[]>(device, 'show ospf neighbors');
          const states = neighbors.filter((each) => each.id === id).map((each) => each.state);
          demand(
            states.length > 0,
            `its neighbours are ${listed(neighbors.map((each) => each.id))}`,
            `${device}: show ospf interfaces`,
          );
          const plain = (word: string): string => word.toLowerCase().replace('two', '2').replace('-', '');
          demand(states.map(plain).includes(plain(state)), `the state is ${listed(states)}`);
        },
      }),
    ),
};

const ospfRoutes: Kind = {
  path: ['protocols', 'ospfd', 'routes'],
  id: 'ospf-route',
  stage: 'OSPF',
  tests: (read) =>
    forEach(read, z.looseObject({ route: text() }), (device, { route }) => ({
      name: [device, route],
      title: `OSPF gives ${device} a route to ${route}`,
      async run(probe) {
        const table = await probe.read(device, "vtysh -c 'show ip ospf route'");
        const routes = Array.from(
          table.matchAll(/^[NRD] +(?:IA |E[12] )? *(\S+)/gm),
          ([, destination]) => destination,
        );
        demand(routes.includes(route), `its OSPF routes lead to ${listed(routes)}`);
      },
    })),
};

const MILLISECONDS = (seconds: string): string => String(Number(seconds) * 1000);

/** Where FRR's `show ip ospf interface` has each key of its JSON form, and how the value is spelt there. */
const INTERFACE_FACTS: Record<string, [pattern: RegExp, spell?: (found: string) => string]> = {
  ifUp: [/^\S+ is (\w+)/, (state) => String(state === 'up')],
  ifIndex: [/ifindex (\d+)/],
  mtuBytes: [/MTU (\d+) bytes/],
  bandwidthMbit: [/BW (\d+) Mbit/],
  ospfEnabled: [/(Router ID|not enabled)/, (found) => String(found === 'Router ID')],
  ipAddress: [/Internet Address ([\d.]+)/],
  ipAddressPrefixlen: [/Internet Address [\d.]+\/(\d+)/],
  ospfIfType: [/Internet Address \S+ (Broadcast|Peer)/],
  localIfUsed: [/Internet Address \S+ (?:Broadcast|Peer) ([\d.]+)/],
  area: [/Area (.+)/],
  routerId: [/Router ID ([\d.]+)/],
  networkType: [/Network Type (\w+)/],
  cost: [/Cost: (\d+)/],
  transmitDelaySecs: [/Transmit Delay is (\d+)/],
  state: [/State ([\w-]+)/],
  priority: [/Priority (\d+)/],
  drId: [/^ +Designated Router \(ID\) ([\d.]+)/m],
  drAddress: [/^ +Designated Router .* Address ([\d.]+)/m],
  bdrId: [/Backup Designated Router \(ID\) ([\d.]+)/],
  bdrAddress: [/Backup Designated Router .* Address ([\d.]+)/],
  timerMsecs: [/Hello (\d+)s/, MILLISECONDS],
  timerDeadSecs: [/Dead (\d+)s/],
  timerWaitSecs: [/Wait (\d+)s/],
  timerRetransmitSecs: [/Retransmit (\d+)/],
  timerPassiveIface: [/(No Hellos|Hello due)/, (found) => String(found === 'No Hellos')],
  nbrCount: [/Neighbor Count is (\d+)/],
  nbrAdjacentCount: [/Adjacent neighbor count is (\d+)/],
};

function interfaceTest(device: string, port: string, key: string, wanted: string): Test {
  return {
    name: [device, port, key],
    title: `OSPF on ${port} of ${device} has the right ${key}`,
    async run(probe) {
      if (!Object.hasOwn(INTERFACE_FACTS, key))
        throw new NotRun(`hoplab does not know \`${key}\` of an OSPF interface`);
      const [pattern, spell = String] = INTERFACE_FACTS[key];
      const found = pattern.exec(await probe.read(device, `vtysh -c 'show ip ospf interface ${port}'`))?.[1];
      demand(found, `the interface shows no ${key}. Check that OSPF runs on ${port}.`);
      const asked = key === 'area' && /^\d+$/.test(wanted) ? formatAddress(Number(wanted)) : wanted;
      demand(spell(found) === asked, `it is ${spell(found)}`);
    },
  };
}

const ospfInterfaces: Kind = {
  path: ['protocols', 'ospfd', 'interfaces'],
  id: 'ospf-interface',
  stage: 'OSPF',
  tests: (read) =>
    [...read(mapOf(text(), mapOf(text(), mapOf(text(), text()))))].flatMap(([device, ports]) =>
      [...ports].flatMap(([port, facts]) =>
        Array.from(facts, ([key, value]) => interfaceTest(device, port, key, value)),
      ),
    ),
};

export const PROTOCOL_KINDS = [
  peerings,
  bgpNeighbors,
  bgpRoutes,
  ospfNeighbors,
  ospfRoutes,
  ospfInterfaces,
  networks,
  injections,
];
