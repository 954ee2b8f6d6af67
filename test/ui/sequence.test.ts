import { expect, test } from 'vitest';
import { Lab } from '../../src/lab/lab.ts';
import { packetFilter } from '../../src/ui/record/filters.ts';
import { Recorder } from '../../src/ui/record/recorder.ts';
import { type Arrow, arrowOf, oncePerPacket, participantsOf } from '../../src/ui/record/sequence.ts';

async function recorded(topology: string, ...steps: string[]) {
  let recorder!: Recorder;
  const lab = Lab.load(topology, { watch: (world) => void (recorder = new Recorder(world)) });
  await lab.run(...steps);
  const { plan } = lab.world;
  return (filter: string) => {
    const arrows = recorder.packets.frames
      .filter(oncePerPacket(packetFilter(filter, plan).matches))
      .map(arrowOf);
    return { participants: participantsOf(arrows, (place) => plan.nodes.has(place)), arrows };
  };
}

const ends = ({ arrows }: { arrows: Arrow[] }) => arrows.map(({ from, to }) => `${from}>${to.join()}`);

test('a packet is one arrow from end to end, through relays and NAT', async () => {
  const diagram = await recorded('campus', 'wait converged', 'laptop: curl http://www.example.com/');
  // RFC 2131's four messages, each by way of the relay.
  const round = ['laptop>library', 'library>server', 'server>library', 'library>laptop'];
  expect(ends(diagram('dhcp')).slice(-8)).toEqual([...round, ...round]);
  expect(diagram('dns').participants).toEqual(['laptop', 'server', 'root', 'com', 'ns']);
  const handshake = diagram('tcp 80').arrows.slice(0, 3);
  expect(handshake.map(({ from, to, label }) => `${from}>${to.join()} ${/\[.*\]/.exec(label)![0]}`)).toEqual([
    'laptop>web [SYN]',
    'web>laptop [SYN ACK]',
    'laptop>web [ACK]',
  ]);
});

test('a lost packet ends where it was dropped, and ARP where it was heard', async () => {
  const diagram = await recorded('hello', 'east: unset routes 10.0.1.0/24', 'alice: ping -c 1 bob');
  expect(diagram('icmp').arrows.slice(0, 2)).toMatchObject([
    { from: 'alice', to: ['bob'] },
    { from: 'bob', to: [], lost: { place: 'east', reason: 'no-route' } },
  ]);
  expect(ends(diagram('arp home')).slice(-2)).toEqual(['alice>west', 'west>alice']);
});

test("a host's IGMP report ends at the routers that read it", async () => {
  const diagram = await recorded('multicast', 'alice: multicast join 239.1.1.1', 'wait 1s');
  const report = diagram('igmp report').arrows.find(({ from }) => from === 'alice')!;
  expect(report.to).toEqual(expect.arrayContaining(['north', 'south']));
});

test.each([
  ['{ say: Hi, view: mesages }', /did you mean .messages/],
  ['{ say: Hi, view: map OSPF area }', /did you mean .OSPF areas/],
  ['{ say: Hi, view: map at b }', /no node/],
  ['{ say: Hi, view: [map] }', /expected a view/],
  ['{ run: wait 1s, view: map }', /goes under a caption/],
])('the caption %s is refused', (step, message) => {
  expect(() => Lab.parse(`hosts: { a: {} }\nscript: [${step}]`)).toThrow(message);
});

test('nodes may still be called say and view', async () => {
  const script = '[{ say: show arp }, { view: show arp }, { say: Hi there, view: map at say }]';
  const results = await Lab.parse(`hosts: { say: {}, view: {} }\nscript: ${script}`).runScript();
  expect(results.map(({ node, command }) => [node, command])).toEqual([
    ['say', 'show arp'],
    ['view', 'show arp'],
    [null, 'say Hi there'],
  ]);
});
