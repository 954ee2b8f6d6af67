// Damaged input, given to a running lab: it may be refused, but never by a fault in hoplab itself.
import { expect, test } from 'vitest';
import type { Command } from '../../src/feature/command.ts';
import { FEATURES } from '../../src/lab/features.ts';
import { Lab } from '../../src/lab/lab.ts';
import { grammarOf } from '../../src/lab/language/grammar.ts';
import type { Random } from '../../src/sim/random.ts';
import { bundledTopologies } from '../../src/topology/bundled.ts';
import { read16, write16 } from '../../src/wire/bytes.ts';
import { ETHERNET_HEADER, ETHERTYPE_ARP, etherType } from '../../src/wire/ethernet.ts';
import { ipHeaderLength, ipProtocol } from '../../src/wire/ipv4.ts';
import { seeds } from '../support/seeds.ts';

/** Where ICMP, IGMP, TCP, UDP, OSPF and PIM keep their checksums. */
const CHECKSUM_AT = { 1: 2, 2: 2, 6: 16, 17: 6, 89: 12, 103: 2 };
const IP_CHECKSUM_AT = ETHERNET_HEADER + 10;

/** Changes one word and mends the checksum over it (RFC 1624), so that the damage reaches the protocol. */
function damage(bytes: Uint8Array, random: Random): void {
  const at = ETHERNET_HEADER + 2 * random.integer(0, ((bytes.length - ETHERNET_HEADER) >> 1) - 1);
  const before = read16(bytes, at);
  const after = random.pick([0, 0xffff, before ^ (1 << random.integer(0, 15)), random.integer(0, 0xffff)]);
  const payloadAt = ETHERNET_HEADER + ipHeaderLength(bytes);
  const checksumAt = at < payloadAt ? IP_CHECKSUM_AT : payloadAt + CHECKSUM_AT[ipProtocol(bytes)];
  write16(bytes, at, after);
  if (etherType(bytes) === ETHERTYPE_ARP || !(checksumAt + 2 <= bytes.length)) return;
  write16(bytes, checksumAt, (read16(bytes, checksumAt) + before + 0xffff - after) % 0xffff);
}

const NETWORKS = ['campus', 'dhcp-relay', 'ospf-areas', 'bgp-policy', 'dns-hierarchy', 'multicast'];

test.each(NETWORKS)('damaged frames with right checksums stop nothing in %s', async (name) => {
  for (const seed of seeds(1, 30)) {
    let damaged = 0;
    const lab = Lab.load(name, {
      seed,
      watch({ network, scope, sim }) {
        const random = sim.random('damage');
        network.sent.on(scope, ({ bytes }) => {
          if (!random.chance(0.1)) return;
          damage(bytes, random);
          damaged++;
        });
      },
    });
    void lab.startScript();
    await lab.advance({ until: 600e9, untilEvent: 10_000 });
    lab.close();
    expect(lab.failures, `seed ${seed}`).toEqual([]);
    expect(damaged).toBeGreaterThan(0);
  }
});

// prettier-ignore
const ODD_WORDS = [
  '""', '0', '1', '2', '-1', '1.5', '99999999999999999999', '0s', '1s', '100%', '*', ',', '.', '/', 'x', 'é',
  '__proto__', 'constructor', '{}', '[]', 'null', 'x=y', '0.0.0.0', '0.0.0.0/0', '255.255.255.255', '224.1.1.1',
];
/** How JavaScript words its own errors, and what a missing value leaves in a message. */
const OWN_FAULT =
  /Cannot |is not (a function|iterable)|Invalid |call stack|undefined|NaN|\[object|out of range/;
/** `compare` runs whole labs of its own. */
const COMMANDS = FEATURES.flatMap(({ commands = [] }) => commands).filter(
  ({ usage }) => !usage.startsWith('compare'),
);

function oddLine(command: Command, { world }: Lab, random: Random): string | undefined {
  const nodes = [...world.nodes.values()].filter(
    (node) => node.kernel && (command.on === 'lab' || command.unavailable?.(node) === undefined),
  );
  if (nodes.length === 0) return undefined;
  const names = [...world.nodes.keys(), ...world.segments.keys()];
  const value = () => random.pick(random.chance(0.3) ? names : ODD_WORDS);
  const { slots, options } = grammarOf(command);
  const words = [
    ...slots
      .filter(({ optional }) => !optional || random.chance(0.5))
      .map(({ keywords, repeats }) => {
        if (keywords.length > 0) return random.pick(keywords);
        return repeats && random.chance(0.5) ? `${value()} ${value()}` : value();
      }),
    ...options
      .filter(({ optional }) => !optional || random.chance(0.15))
      .map(({ name, takesValue }) => (takesValue ? `${name} ${value()}` : name.replace('SERVER', value()))),
  ];
  return `${command.on === 'node' ? `${random.pick(nodes).name}: ` : ''}${words.join(' ')}`;
}

const COMMANDED = process.env.HOPLAB_SWEEP ? bundledTopologies() : ['campus', 'kv-quorum'];

test.each(COMMANDED)('every command in %s takes odd arguments, or says what is wrong', async (name) => {
  const faults: string[] = [];
  const counts = { taken: 0, refused: 0 };
  for (const seed of seeds(1, 5)) {
    const lab = Lab.load(name, { seed, writeFiles: false });
    const { sim } = lab.world;
    const random = sim.random('commands');
    lab.onResult((result, { line }) => {
      counts[result.ok ? 'taken' : 'refused']++;
      const said = `${result.error ?? ''} ${result.text()}`;
      if (OWN_FAULT.test(said)) faults.push(`${line} -> ${said.slice(0, 200)}`);
    });
    for (const command of random.shuffled(COMMANDS)) {
      const line = oddLine(command, lab, random);
      if (line === undefined) continue;
      void lab.start(line);
      await lab.advance({ until: sim.now + 1e9, untilEvent: sim.events + 200 });
    }
    faults.push(...lab.failures.map(({ message }) => message));
    lab.close();
  }
  expect(faults).toEqual([]);
  expect(Math.min(counts.taken, counts.refused)).toBeGreaterThan(15);
});
