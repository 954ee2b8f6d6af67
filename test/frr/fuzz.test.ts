import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Sequence } from '../../src/dialects/frr/grammar/usage.ts';
import { matcherOf } from '../../src/dialects/frr/language.ts';
import { CONFIG, EXEC } from '../../src/dialects/frr/modes.ts';
import type { Mode } from '../../src/dialects/frr/part.ts';
import { NodeConfig, setRow } from '../../src/feature/config.ts';
import { readBgp } from '../../src/protocols/bgp/config/read.ts';
import { areaIdOf } from '../../src/protocols/ospf/config/area-name.ts';
import { seeds } from '../support/seeds.ts';
import { frrFiles, pairWith, rowsOf, vtysh, vtyshStep, warnings } from './support.ts';

const VALUES: Record<string, string[]> = {
  'A.B.C.D': ['10.0.0.2', '10.0.0.2', '10.0.1.2', '255.255.0.0', '0.0.0.0', '0.0.0.255'],
  'A.B.C.D/M': ['10.0.0.1/24', '10.0.0.0/8', '0.0.0.0/0', '192.168.1.1/32'],
  'X:X::X:X': ['fd00::2', 'fd00::2', 'fe80::2', '::'],
  'X:X::X:X/M': ['fd00::1/64', 'fd00::/8', '::/0', '2001:db8::1/128'],
  IFNAME: ['eth0', 'eth1', 'lo', 'eth9'],
  'AA:NN': ['1:1', 'no-export', 'local-AS', 'additive', 'none'],
  VALUE: ['5', '+5', '-5', 'x'],
};
const WORDS = ['G', 'G', 'H', '1', '^1_', '(', '__proto__', 'é'];

/** Lines that fit the grammar, with few enough names that they meet each other. */
class Writer {
  private readonly numbers: number[];

  constructor(seed: number) {
    this.numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 30_000 });
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.numbers.pop()! % items.length];
  }

  lines(mode: Mode, count: number): string[] {
    const forms = matcherOf(mode).forms.filter(
      ({ command: { skipped, usage, exits } }) =>
        !skipped && !exits && !/^(ping|traceroute|frr defaults|end|do)/.test(usage),
    );
    return Array.from({ length: count }, () => this.words(this.pick(forms).usage).join(' '));
  }

  private words(usage: Sequence): string[] {
    return usage.flatMap((item) => {
      if (!('token' in item))
        return item.optional && this.pick([true, false]) ? [] : this.words(this.pick(item.choices));
      const { kind, text } = item.token;
      const range = /^\((\d+)-(\d+)\)$/.exec(text);
      if (range) return String(this.pick([Number(range[1]), Number(range[2]), Number(range[1]) + 1]));
      return kind === 'keyword' ? text : this.pick(VALUES[text] ?? WORDS);
    });
  }
}

function modeUnder(heading: string, mode = CONFIG): Mode {
  return (matcherOf(mode).match(heading.split(' ')) as any).form.command.enters;
}

function randomConfig(writer: Writer): string[] {
  const peers = ['router bgp 1', 'neighbor G peer-group', 'neighbor 10.0.0.2 remote-as 2'];
  const under = (heading: string, first = [heading]) =>
    writer.lines(modeUnder(heading), 40).flatMap((line) => [...first, line]);
  return [
    ...writer.lines(CONFIG, 80),
    ...under('interface eth0'),
    ...under('route-map G permit 1'),
    // An earlier line may have started BGP in another AS.
    'no router bgp',
    ...under('router bgp 1', peers),
    ...under('router bgp 1', peers),
    ...under('router ospf'),
    ...under('router rip'),
    ...under('router ripng'),
    ...writer
      .lines(modeUnder('address-family ipv6', modeUnder('router bgp 1')), 30)
      .flatMap((line) => [...peers, 'address-family ipv6', line]),
  ];
}

/** FRR does not write back what is so anyway, and has one spelling for an area. */
function meaningOf(rows: Record<string, any>) {
  const usual = {
    splitHorizon: 'simple',
    abrType: 'cisco',
    metricType: 2,
    preference: 'medium',
    enabled: false,
  };
  const plain = Object.entries(rows).map(([key, row]) => {
    const [, protocol] = /^(rip(?:ng)?|ospf)\b/.exec(key) ?? [];
    if (!protocol && !/^(redistrib|router advert)/.test(key)) return [key, row];
    const passive =
      key.includes('interfaces') &&
      (rows[Object.keys(rows).find((each) => each.startsWith(`${protocol}: `))!]?.passive ?? false);
    const defaults = { ...usual, passive, defaultMetric: protocol?.startsWith('rip') && 1 };
    const text = JSON.stringify(row, (field, value) => {
      if (value === defaults[field] || (field === 'distributeLists' && JSON.stringify(value) === '{}'))
        return;
      // FRR writes an area's default cost only while it is a stub or an NSSA.
      if (field === 'defaultCost' && (row.type ?? 'normal') === 'normal') return;
      return field === 'area' ? areaIdOf(value) : value;
    });
    return [key, JSON.parse(text)];
  });
  return Object.fromEntries(
    plain.filter(([, row]) =>
      Object.keys(row).some((field) => !['area', 'dev', 'ownPrefixes'].includes(field)),
    ),
  );
}

// Those two have a neighbour's interface, and a reflector's client that moves to another AS.
it.each([...new Set([...seeds(3, 300), 293, 124])])(
  'what show running-config writes reads back to the same tables (%i)',
  async (seed) => {
    const lab = await pairWith(frrFiles(randomConfig(new Writer(seed)).join('\n')));
    const before = meaningOf(rowsOf(lab, 'a'));
    expect(Object.keys(before).length).toBeGreaterThan(5);
    await vtysh(lab, 'a', 'write');
    await lab.result('a: systemctl restart frr');
    expect(meaningOf(rowsOf(lab, 'a'))).toEqual(before);
  },
);

it.each(seeds(3, 300))('no line crashes or hangs vtysh (%i)', async (seed) => {
  const writer = new Writer(seed);
  const config = randomConfig(writer);
  const mangled = config.map((line) =>
    line
      .split(' ')
      .flatMap((word) =>
        writer.pick([
          [word],
          [word],
          [word],
          [word],
          [word.slice(0, 2)],
          [],
          [word, writer.pick([...WORDS, '|', 'no'])],
        ]),
      )
      .join(' '),
  );
  const lab = await pairWith(frrFiles([...mangled, ...config].join('\n')));
  for (const line of writer.lines(EXEC, 60)) {
    const [{ error }] = await lab.run(vtyshStep('a', [line]));
    expect(error ?? '', line).not.toMatch(/Cannot read|is not a function|not iterable|internal/i);
  }
  expect(await vtysh(lab, 'a', 'show running-config')).toMatch(/end\n$/);
  expect(lab.failures).toEqual([]);
  expect(warnings(lab).filter((text) => /Cannot read|is not a function|not iterable/.test(text))).toEqual([]);
});

it.each(seeds(2, 100))('BGP remembers no setting that a typed line has changed (%i)', async (seed) => {
  const writer = new Writer(seed);
  const peers = [
    'neighbor G peer-group',
    'neighbor 10.0.0.2 remote-as 2',
    'neighbor eth0 interface remote-as 3',
  ];
  const lab = await pairWith(
    frrFiles(['router bgp 1', ...peers, 'neighbor 10.0.0.2 peer-group G'].join('\n')),
  );
  const { config } = lab.world.node('a');
  const copiedRows = () =>
    [...config.used].flatMap((table) =>
      Array.from(config.rows(table), ([key, row]) => setRow(table, key, row as object, undefined)),
    );
  const typed = [
    ...writer.lines(modeUnder('router bgp 1'), 60).map((line) => ['router bgp 1', line]),
    ['router bgp 1', 'neighbor G route-map G in'],
    ...writer.lines(modeUnder('route-map G permit 1'), 10).map((line) => ['route-map G permit 1', line]),
    ['router bgp 1', 'address-family ipv6', 'neighbor G activate'],
    ['interface eth0', 'no ipv6 nd suppress-ra'],
  ];
  for (const lines of typed) {
    await lab.run(vtyshStep('a', ['configure', ...lines]));
    expect(readBgp(config), lines.at(-1)).toEqual(readBgp(NodeConfig.of(copiedRows())));
  }
  expect(readBgp(config)!.neighbors.length).toBeGreaterThan(0);
});
