import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { toContainerlab } from '../../src/dialects/containerlab/export.ts';
import { FEATURES } from '../../src/lab/features.ts';
import { toDot, toMermaid } from '../../src/topology/export/diagram.ts';
import { toTopologyFile } from '../../src/topology/generate/documents.ts';
import { generate } from '../../src/topology/generate/generate.ts';
import { importText } from '../../src/topology/import/import.ts';
import { errorsFrom, planOf } from './support.ts';

describe('generate', () => {
  it.each([
    ['line', '1', 1, 0],
    ['line', '5', 5, 4],
    ['ring', '5', 5, 5],
    ['grid', '3x4', 12, 17],
    ['grid', '3', 9, 12],
    ['fat-tree', '4', 20, 32],
    ['random', '2', 2, 1],
    ['random', '40', 40, 60],
    ['internet', '2', 2, 1],
  ])('%s %s is connected, with %i routers and %i links', (kind, size, routers, links) => {
    const plan = planOf(toTopologyFile(generate(kind, size)));
    expect([plan.nodes.size, plan.segments.size]).toEqual([routers, links]);
    if (routers > 1) expect(plan.warnings).toEqual([]);
  });

  it('uses every port of a fat tree, but those that face the hosts', () => {
    for (const { name, interfaces } of planOf(toTopologyFile(generate('fat-tree', '6'))).nodes.values()) {
      expect(interfaces).toHaveLength(name.startsWith('edge') ? 3 : 6);
    }
  });

  it('makes an internet in which every AS is below a clique of peers', () => {
    const document = generate('internet', '100', 7);
    expect(planOf(toTopologyFile(document)).warnings).toEqual([]);
    const all = Object.values(document.routers).map(({ bgp }) => bgp);
    const providersOf = ({ neighbors }) =>
      Object.keys(neighbors).filter((name) => neighbors[name].relation === 'provider');
    for (const as of all)
      for (const name of providersOf(as)) expect(Number(name.slice(2))).toBeLessThan(as.asn);
    const top = all.filter((as) => providersOf(as).length === 0);
    expect(top.length).toBeGreaterThan(2);
    for (const a of top)
      for (const b of top) if (a !== b) expect(a.neighbors[`as${b.asn}`]).toEqual({ relation: 'peer' });
  });

  it('depends on the seed alone', () => {
    expect(generate('random', '20', 3)).toEqual(generate('random', '20', 3));
    expect(generate('random', '20', 3)).not.toEqual(generate('random', '20', 4));
  });

  it.each([
    ['gird', '3', 'did you mean `grid`?'],
    ['ring', '2', 'at least 3'],
    ['fat-tree', '5', 'an even number'],
    ['grid', '9999x9999', 'more than the limit'],
  ])('refuses %s %s', (kind, size, message) => {
    expect(errorsFrom(() => generate(kind, size))).toEqual([expect.stringContaining(message)]);
  });
});

const GRAPHML = `<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="a" for="node" attr.name="label"/>
  <key id="b" for="node" attr.name="Latitude"><default>0</default></key>
  <key id="c" for="node" attr.name="Longitude"/>
  <key id="d" for="edge" attr.name="LinkSpeedRaw"/>
  <graph edgedefault="undirected">
    <node id="0"><data key="a">S&#227;o Tom&#233;</data><data key="c">0</data></node>
    <node id="1"><data key="a">São Tomé</data><data key="c">90</data></node>
    <node id="2"><data key="a">?</data></node>
    <edge source="0" target="1"><data key="d">1.0E10</data></edge>
    <edge source="1" target="2"/><edge source="2" target="1"/><edge source="2" target="2"/>
  </graph>
</graphml>`;

const GML = `# a comment
graph [
  node [ id 0 label "S&#227;o Tom&eacute;" Latitude 0 Longitude 0 ]
  node [ id 1 label "São Tomé" Latitude 0.0 Longitude 90 graphics [ x 1 ] ]
  node [ id 2 label "?" ]
  edge [ source 0 target 1 LinkSpeedRaw 10000000000.0 ]
  edge [ source 1 target 2 ] edge [ source 2 target 1 ] edge [ source 2 target 2 ]
]`;

describe('import', () => {
  it.each([GRAPHML, GML])('reads a drawn graph (%#)', (text) => {
    const { document, warnings } = importText(text, 'map.txt');
    expect(document.links).toEqual([
      // A quarter of the equator, 10,007.5 km, at 200,000 km/s.
      { members: ['São-Tomé', 'São-Tomé-2'], delay: '50.038ms', bandwidth: '10Gbps' },
      ['São-Tomé-2', 'r2'],
      ['r2', 'São-Tomé-2'],
    ]);
    expect(warnings.map(({ message }) => message)).toEqual([
      'an edge from `r2` to itself is left out',
      'no coordinates for 1 node, whose links get the default delay',
    ]);
    expect(planOf(toTopologyFile(document)).warnings).toEqual([]);
  });

  it('takes opposite edges of a directed graph for one cable', () => {
    expect(importText(GML.replace('graph [', 'graph [ directed 1'), 'm').document.links).toHaveLength(2);
  });

  it('reads AS relationships', () => {
    const { document } = importText('# source\r\n7|400000|-1|bgp\r\n\r\n3|7|0\r\n7|3|0\r\n', 'as-rel.txt');
    expect(document.routers.as7.bgp.neighbors).toEqual({
      as400000: { relation: 'customer' },
      as3: { relation: 'peer' },
    });
    expect(document.routers.as400000.bgp.neighbors).toEqual({ as7: { relation: 'provider' } });
    expect(planOf(toTopologyFile(document)).segments.size).toBe(2);
  });

  it('refuses more relationships than can be loaded, at the line that is one too many', () => {
    const lines = Array.from(
      { length: 340_001 },
      (_, at) => `${1 + (at % 1000)}|${100_000 + Math.floor(at / 1000)}|0`,
    );
    expect(errorsFrom(() => importText(lines.join('\n'), 'm'))).toEqual([
      expect.stringContaining('m:340001:1: the file has more than the limit of 340000'),
    ]);
  });

  it('leaves out AS 23456, and reads dotted AS numbers', () => {
    const { document, warnings } = importText('7|1.10|-1\n7|23456|-1\n23456|9|0', 'm');
    expect([...planOf(toTopologyFile(document)).nodes.keys()]).toEqual(['as7', 'as65546']);
    expect(warnings).toMatchObject([{ line: 2, message: expect.stringMatching(/AS 23456.* 2 lines/) }]);
  });

  it.each([
    `<graphml><graph><node id="g"><graph><node id="a"/><node id="b"/></graph></node>
      <edge source="a" target="b"/><edge source="g" target="a"/></graph></graphml>`,
    `<graphml><graph><node id="g" yfiles.foldertype="folder"/><node id="a"/><node id="b"/>
      <edge source="a" target="b"/><edge source="a" target="g"/></graph></graphml>`,
    `graph [ node [ id 0 label "g" isGroup 1 ] node [ id 1 label "a" gid 0 ] node [ id 2 label "b" ]
      edge [ source 1 target 2 ] edge [ source 2 target 0 ] ]`,
  ])('leaves out a group, and reports an edge that ends at it (%#)', (text) => {
    const { document, warnings } = importText(text, 'm');
    expect([Object.keys(document.routers), document.links]).toEqual([['a', 'b'], [['a', 'b']]]);
    expect(warnings[0]).toMatchObject({ line: 2, message: expect.stringContaining('the group `g`') });
  });

  it.each([
    ['23456|1|0', 'no relationships but those of AS 23456'],
    ['', 'm:1:1: the file is empty'],
    ['hello', 'not GraphML, GML'],
    [GRAPHML.replace('</graph>', ''), 'm:14:1: not well-formed XML'],
    [GRAPHML.replace('target="1"', 'target="8"'), 'm:11:5: no node has the id `8`'],
    [GML.slice(0, -1), 'm:2:1: the file ends before this `graph` is closed'],
    [GML.replace('id 1', 'id 0'), 'm:4:3: another node already has the id `0`'],
    ['1|2|-1\n2|1|-1', 'm:2:1: an earlier line gives'],
    ['1|2|-1\n2|3|2', 'm:2:1: the relationship 2 is not known'],
    ['# the graph [1998]\n1|2|-1\n2|3', 'm:3:1: expected `provider|customer|-1`'],
    ['1|2|-1\n2|3', 'm:2:1: expected `provider|customer|-1`'],
  ])('refuses a bad file (%#)', (text, message) => {
    expect(errorsFrom(() => importText(text, 'm'))).toEqual([expect.stringContaining(message)]);
  });
});

describe('diagrams', () => {
  const plan = planOf(
    'name: say "hi"\nrouters: [end]\nhosts: [<b>\\]\nlans: { end: [end] }\nlinks: [[end, <b>\\]]',
  );

  it('keep names as text in Mermaid', () => {
    expect(toMermaid(plan).text).toBe(`graph LR
  n1(["end"])
  n2["#60;b#62;#92;"]
  n3{{"end<br>10.0.1.0/24"}}
  n1 ---|"10.0.1.1"| n3
  n1 ---|"10.128.0.0/30"| n2
`);
  });

  it.each([
    ['line', '501', []],
    ['line', '502', [/501 edges \(`maxEdges` is 500\)\./]],
    ['line', '900', [/899 edges .* or \d+ characters \(`maxTextSize`/]],
  ])('say when %s %s is too large for Mermaid', (kind, size, expected) => {
    const { warnings } = toMermaid(planOf(toTopologyFile(generate(kind, size))));
    expect(warnings.map(({ message }) => message)).toEqual(
      expected.map((each) => expect.stringMatching(each)),
    );
  });

  it('keep names as text in DOT', () => {
    expect(toDot(plan)).toContain(String.raw`graph "say \"hi\"" {`);
    expect(toDot(plan)).toContain(String.raw`"end" -- "<b>\\" [label="10.128.0.0/30"];`);
  });
});

describe('containerlab', () => {
  const { text, warnings } = toContainerlab(
    planOf(`name: "{{ my lab }}"
routers:
  Zürich: { ospf: true, bgp: { asn: 1, neighbors: { Zurich: { relation: provider } } } }
  Zurich: { bgp: { asn: 2, neighbors: { Zürich: {} } } }
hosts: { pc: { clock: { offset: 1s } } }
lans: { office: { members: [Zürich, pc], ospf: { area: 1, cost: 5 } } }
links: [{ members: [Zürich, Zurich], delay: 10ms, loss: 1% }]`),
    FEATURES,
  );
  const { name, topology } = load(text);

  it('has a container for each node and LAN, with plain names', () => {
    expect(name).toBe('my-lab');
    expect(topology.links.map(({ endpoints }) => endpoints)).toEqual([
      ['Zurich:eth1', 'office:eth1'],
      ['pc:eth1', 'office:eth2'],
      ['Zurich:eth2', 'Zurich-2:eth1'],
    ]);
    expect(topology.nodes['Zurich-2'].exec).toContain(
      'tc qdisc add dev eth1 root netem delay 10000us loss 1%',
    );
  });

  it('renames what containerlab would not take for a node, and says so', () => {
    const lab = toContainerlab(
      planOf('hosts: [Host, mgmt_net, 主机]\nlans: { macvlan: [Host, mgmt_net, 主机] }'),
      FEATURES,
    );
    expect(Object.keys(load(lab.text).topology.nodes)).toEqual([
      'Host-node',
      'mgmt-net-node',
      'pc',
      'macvlan-node',
    ]);
    expect(lab.warnings.filter(({ message }) => message.includes('reserves'))).toHaveLength(3);
  });

  it('configures FRR, and says what it leaves out', () => {
    const linesOf = (node) => topology.nodes[node].env.FRR_CONFIG.split('\n').map((line) => line.trim());
    expect(linesOf('pc')).toEqual(
      expect.arrayContaining(['no ip forwarding', 'ip route 0.0.0.0/0 10.0.1.1']),
    );
    expect(linesOf('Zurich')).toEqual(
      expect.arrayContaining([
        'ip ospf area 1',
        'ip ospf cost 5',
        'neighbor 10.128.0.2 remote-as 2',
        'set local-preference 50',
      ]),
    );
    expect(warnings.map(({ message }) => message)).toEqual(['`clock` is not exported']);
  });
});
