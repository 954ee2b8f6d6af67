import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { integer, section, segmentName, switchable } from '../../src/feature/fields.ts';
import { setting } from '../../src/feature/setting.ts';
import { loadOptions } from '../../src/lab/lab.ts';
import { loadPlan } from '../../src/topology/load.ts';
import { pair } from '../support/networks.ts';
import { seeded } from '../support/seeds.ts';
import { addressesOf, errorsFrom, errorsOf, OPTIONS, planOf } from './support.ts';

const CLEAN = `routers: { r: {} }
hosts: { a: {}, b: {} }
lans:
  office: { members: { r: auto, a: 10.0.1.9 }, delay: 10ms, bandwidth: 1Gbps }
links:
  - { members: [r, b], delay: 10ms, bandwidth: 1Gbps }
`;

const essence = (plan) => [addressesOf(plan), [...plan.segments.values()].map(({ medium }) => medium)];

describe('files as people save them', () => {
  it.each([
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${CLEAN}`],
    ['document markers', `---\n${CLEAN}---\n`],
    ['spaced units', CLEAN.replaceAll('10ms', '10 ms').replaceAll('1Gbps', '1 Gbit/s')],
    ['other letter case', CLEAN.replaceAll('1Gbps', '1000mbps').replace('auto', 'AUTO')],
    ['nodes with no value', CLEAN.replaceAll('{}', '')],
    ['nodes in a list', CLEAN.replace('{ a: {}, b: {} }', '[a, b]')],
    ['members in a mixed list', CLEAN.replace('{ r: auto, a: 10.0.1.9 }', '[r, a: 10.0.1.9]')],
    ['empty sections', `${CLEAN}name:\nsystems:\nscript:\n`],
    [
      'merge keys',
      `x-slow: &slow { delay: 10ms, bandwidth: 1Mbps }\n${CLEAN.replaceAll('delay: 10ms', '<<: *slow')}`,
    ],
  ])('reads %s', (_, text) => {
    expect(essence(planOf(text))).toEqual(essence(planOf(CLEAN)));
  });

  it('keeps names as text, in the order of the file', () => {
    const names = ['9', '007', '1.10', '1e3', 'null', 'True', '2', 'Zürich', '__proto__', 'constructor'];
    const plan = planOf(
      `name: 1.50\nhosts: { ${names.join(': , ')}: }\nlans: { 0x1: [${names.join(', ')}] }`,
    );
    expect(plan.name).toBe('1.50');
    expect([...plan.nodes.keys()]).toEqual(names);
    expect(plan.segments.get('0x1').members.map(({ node }) => node.name)).toEqual(names);
    expect(plan.warnings).toEqual([]);
  });

  it('takes composed and decomposed letters for the same name', () => {
    expect(addressesOf(planOf('hosts: [Zu\u0308rich]\nlans: { l: [Z\u00fcrich] }'))).toEqual({
      l: { Zürich: '10.0.1.1/24' },
    });
  });

  it('reads steps', () => {
    const { script } = planOf(`script:
      - wait 1s
      - "*": show route
      - { a: ping b, expect: { name: null }, within: 5s }
      - { run: wait converged, expect: null }`);
    expect(script.map((step) => ({ ...step, path: undefined }))).toEqual([
      { line: 'wait 1s' },
      { line: '*: show route' },
      { line: 'a: ping b', expect: { name: null }, within: 5e9 },
      { line: 'wait converged', expect: null },
    ]);
  });
});

describe('errors', () => {
  it('all come at once, in order, each with its place', () => {
    const text = `routers:
  core: { loopbak: 10.255.0.1 }
hosts:
  alice: { delay: 1ms }
lans:
  office: { members: [cor, alice], delay: 10 }
`;
    expect(errorsOf(text)).toEqual([
      't.yaml:2:11: unknown key `loopbak`; did you mean `loopback`?',
      "t.yaml:4:12: `delay` belongs on a LAN, on a link or on a segment's member, not on a host",
      't.yaml:6:23: no node `cor`; did you mean `core`?',
      't.yaml:6:43: delay: expected a time with its unit, such as 10ms or 5s, not `10`',
    ]);
  });

  it.each([
    ['', '1:1: the file is empty'],
    ['- a', '1:1: this is a list'],
    ['version: 2\nnovelty: 1', '1:10: this hoplab reads topologies of version 1'],
    ['hosts: [a, b\nlinks: []', '1:8: this `[` is still open'],
    ["script:\n  - say it's\n  - a: { x: 1\nseed: 1", '3:8: this `{` is still open'],
    ['name: "x\nhosts: [a]', '1:7: this quote is never closed'],
    ['name: x\nhosts\n  a: {}', '2:6: a colon is missing after `hosts`'],
    ['hosts [a]\nseed: 1', '1:6: a colon is missing after `hosts`'],
    ['hosts:\n  a: {}\n   b: {}', '3:4: this line does not line up'],
    ['script:\n  - say: note: x', '2:14: this line has a second colon'],
    ['hosts: [a, b]]', '1:14: YAML does not expect `]` here'],
    ['hosts: [a, b]\nlinks: [a, b]', 'Write `[[a, b]]`'],
    ['hosts:\n\ta: {}', '2:1: this line is indented with a tab'],
    ['script:\n  - *: show route', '2:5: a glob that starts with `*` needs quotes'],
    ['```yaml\nseed: 1\n```', '1:1: this is a Markdown fence'],
    ['name:\u00a0x\n# note\nhosts: [a]', '1:6: this is a no-break or wide space'],
    ['script:\n  - wait 1s\n    expect: 1', '3:5: this key does not line up with its step'],
    [
      'script:\n  - a: ping b\n    expect:\n      received: >= 3',
      '4:17: a comparison that starts with `>` needs quotes',
    ],
    ['script: [{ a: ping b, expect: { rtts: [> 3] } }]', 'a comparison that starts with `>` needs quotes'],
    ['hosts:\n  a:{}\n  b:', '2:5: put a space after the colon'],
    ['script: |\n  wait 1s\n  wait 2s', 'a step is one line'],
    ['seed: “5”', 'curly quotes'],
    ['hosts:\n  a:\n  a:', '3:3: `a` is already written, on line 2'],
    ['hosts: [a]\n---\nhosts: [b]', '3:1: a file holds one document'],
    ['hosts: [a]\nrouters: [a]', '2:11: there is already a host called `a`'],
    ['hosts: [my pc]', 'Try `my-pc`'],
    ['hosts: [10.0.0.1]', 'is an address'],
    ['hosts: [a]\nlans: { lo: [a] }', '2:9: `lo` is the name of the loopback'],
    ['hosts: [a, b, c]\nlinks: [[a, b, c]]', '2:9: a link joins two nodes, not 3'],
    ['hosts: [a]\nlinks: [[a, a]]', '2:13: `a` is already a member'],
    ['links: [{ delay: 1ms }]', 'a link needs `members`'],
    [
      'hosts: [a, b, c]\nlans: { l: { subnet: 10.0.0.0/30, members: [a, b, c] } }',
      'too small for the 3 members',
    ],
    ['lans: { l: { subnet: 10.0.0.1/24 } }', 'did you mean `10.0.0.0/24`?'],
    ['lans: { l: { bandwidth: 100MB } }', 'expected a rate'],
    ['hosts: [a]\nlans: { l: [a: 224.0.0.5] }', "cannot be a node's address"],
    ['hosts: { a: { gateway: r } }\nrouters: [r]', '1:24: `r` is not a neighbour of `a`'],
    [
      'routers: { r: { routes: { default: blackhole, 0.0.0.0/0: 1.1.1.1 } } }',
      '1:47: `0.0.0.0/0` is already written',
    ],
    ['routers: { r: { routes: { 10.0.0.0/8: } } }', 'the value is missing. Write a next hop'],
    ['script: [{ a: ping b, expct: 1 }]', 'did you mean `expect`?'],
    ['script: [wait 1s, expect: 1]', 'this step has no command'],
    ['x-a: &a [*a]', 'no anchor `a`'],
  ])('refuses %j', (text, message) => {
    expect(errorsOf(text)).toEqual([expect.stringContaining(message)]);
  });

  it('include the steps that the lab would refuse', () => {
    expect(errorsOf('routers: [r1]\nscript:\n  - wait: 5s\n  - r2: show route', loadOptions())).toEqual([
      't.yaml:3:5: a lab command has no colon. Write `wait 5s`.',
      't.yaml:4:5: no node `r2`; did you mean `r1`?',
    ]);
  });

  it('leave a warning for each step that is bound to fail', () => {
    const script = ['wait 10', 'link a-c down', 'node c crash', 'partition a a', 'link b-a set loss=1%'];
    const { warnings } = planOf(JSON.stringify({ ...pair(), script }), loadOptions());
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining('this step will fail: expected a time with its unit'),
      'this step will fail: no link or LAN `a-c`; did you mean `a-b`?',
      'this step will fail: no node `c`',
      'this step will fail: a is in two groups',
    ]);
  });

  it('do not include listed names that look like numbers', () => {
    const plan = planOf('routers: [1.10, 1.1]\nhosts: [007, 1e3]\nlinks: [[007, 1.10], [1e3, 1.1]]');
    expect([...plan.segments.keys()]).toEqual(['007-1.10', '1e3-1.1']);
  });

  it('reports a fault behind an anchor once', () => {
    expect(errorsOf('x-a: &a { mtu: 1 }\nlans: { l: *a, m: { <<: *a } }')).toEqual([
      expect.stringContaining('1:16: mtu:'),
    ]);
  });

  it('refuses what is past a limit', () => {
    const levels = Array.from(
      { length: 9 },
      (_, level) => `x-${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(9)}]`,
    );
    expect(errorsOf(`x-0: &a0 [0]\n${levels.join('\n')}`)).toEqual([
      expect.stringContaining('aliases expand'),
    ]);
    expect(errorsOf(`lans: { l: [${'a, '.repeat(4097)}] }`)).toEqual([
      expect.stringContaining('limit of 4096'),
    ]);
    expect(errorsOf(`links:\n${'- 1\n'.repeat(500)}`).at(-1)).toContain('stopped after 200 errors');
    expect(errorsOf(`links: [${'[],'.repeat(2_600_000)}]`)).toEqual([
      expect.stringContaining('5000000 values'),
    ]);
    expect(errorsOf('['.repeat(10_000))).toHaveLength(1);
  });

  it('are the only thing that a damaged file can throw', () => {
    const pieces = [
      '',
      ':',
      '[',
      ']',
      '{',
      '}',
      ',',
      '- ',
      '\n',
      '~',
      '&a ',
      '*a',
      '<<: ',
      '? ',
      '!',
      '[]',
      '{}',
      'r',
      '"',
    ];
    const edit = fc.tuple(fc.nat(CLEAN.length), fc.nat(12), fc.constantFrom(...pieces));
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 3 }), (edits) => {
        const text = edits.reduce(
          (each, [at, cut, piece]) => each.slice(0, at) + piece + each.slice(at + cut),
          CLEAN,
        );
        for (const error of errorsOf(text)) expect(error).toMatch(/^t\.yaml:\d+:\d+: /);
      }),
      seeded(400),
    );
  });
});

describe("a feature's settings", () => {
  const dial = setting('router', 'dial', '', () =>
    switchable({ level: integer(1, 3).default(1), on: segmentName().optional() }),
  );
  const unused = setting('service', 'unused', '', () => expect.unreachable('a schema was built for nothing'));
  const pair = setting('system', 'pair', '', () => section({ size: integer(2, 2) }));
  const check = (plan, report) => report.error(dial.pathIn(plan.nodes.get('a'), 'level'), 'checked');
  const options = { features: [{ name: 'dial', settings: [dial, unused, pair] }] };

  it('are read by their schemas, with a link known by either name', () => {
    const plan = planOf(
      'routers: { a: { dial: { on: b-a } }, b: { dial: no } }\nlinks: [[a, b]]\nsystems: { pair: { size: 2 } }',
      options,
    );
    expect([...plan.nodes.values()].map((node) => dial.of(node))).toEqual([{ level: 1, on: 'a-b' }, false]);
    expect(pair.of(plan)).toEqual({ size: 2 });
  });

  it.each([
    ['routers: { a: { dial: { levl: 1 } } }', 't.yaml:1:25: unknown key `levl`; did you mean `level`?'],
    [
      'routers: { a: { dial: { level: 4 } } }',
      't.yaml:1:32: level: expected a whole number from 1 to 3, not `4`',
    ],
    ['routers: { a: { dial: 5 } }', 't.yaml:1:23: dial: expected a map, or true or false, not `5`'],
    ['hosts: { a: { dial: true } }', 't.yaml:1:15: `dial` belongs on a router, not on a host'],
    ['systems: { pair: }', 't.yaml:1:12: size: the value is missing. Write a whole number from 2 to 2.'],
  ])('refuse %s', (text, error) => {
    expect(errorsOf(text, options)).toEqual([error]);
  });

  it("are checked despite others' errors, but not despite their own", () => {
    const checking = { features: [{ ...options.features[0], check }] };
    expect(errorsOf('seed: x\nrouters: { a: { dial: { level: 2 } } }', checking)[1]).toBe(
      't.yaml:2:32: checked',
    );
    expect(errorsOf('routers: { a: { dial: { level: 9 } } }', checking)).toHaveLength(1);
  });
});

describe('files', () => {
  const top = mkdtempSync(join(tmpdir(), 'hoplab topology '));
  const root = join(top, 'inside');
  const file = join(root, 'my lab.yaml');
  mkdirSync(root);
  writeFileSync(file, CLEAN);
  writeFileSync(join(root, 'zone'), 'inside');
  writeFileSync(join(top, 'zone'), 'outside');
  symlinkSync(top, join(root, 'up'), 'junction');
  afterAll(() => rmSync(top, { recursive: true }));

  it('are found from the topology', () => {
    const plan = loadPlan(file, OPTIONS);
    expect([plan.name, plan.files.read('zone'), plan.files.read('../zone')]).toEqual([
      'my lab',
      'inside',
      'outside',
    ]);
  });

  it.each(['../zone', '../absent', 'up/zone', join(top, 'zone')])('may not leave the root by %s', (name) => {
    const { files } = loadPlan(file, { ...OPTIONS, root });
    expect(files.read('zone')).toBe('inside');
    expect(errorsFrom(() => files.read(name))).toEqual([expect.stringContaining('outside the folder')]);
  });

  it('include the bundled topologies, by name', () => {
    expect(loadPlan('hello', OPTIONS).name).toBe('hello');
    expect(errorsFrom(() => loadPlan('helo', OPTIONS))).toEqual([
      expect.stringContaining('did you mean `hello`?'),
    ]);
  });
});
