// One router with a long frr.conf: from the command to converged, and then what a user types in vtysh.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatAddress } from '../src/wire/address.ts';
import { type Bench, scratchFile, timeHoplab } from './measure.ts';

const SIZES = [5000, 50_000];
const TYPED_LINES = 20;

function times(count: number, lines: (index: number) => string | string[]): string[] {
  return Array.from({ length: count }, (_, index) => lines(index)).flat();
}

const subnet = (index: number): string => `${formatAddress(0x1400_0000 + 256 * index)}/24`;
const neighbor = (index: number): string => `neighbor ${formatAddress(0x0a00_0002 + index)}`;

/** A fifth each of static routes, networks, one long prefix list, route maps with their lists, and neighbours. */
function longConfiguration(fifth: number): string[] {
  const maps = fifth / 5;
  const neighbors = fifth / 4;
  return [
    ...times(fifth, (index) => `ip route ${subnet(index)} Null0`),
    ...times(fifth, (index) => `ip prefix-list OURS permit ${subnet(index)}`),
    ...times(maps, (index) => [
      `ip prefix-list THEIRS${index} permit ${formatAddress(0x1e00_0000 + 4096 * index)}/20 le 24`,
      `route-map IN${index} permit 10`,
      ` match ip address prefix-list THEIRS${index}`,
      ` set local-preference ${100 + index}`,
      'exit',
    ]),
    'router bgp 1',
    ...times(neighbors, (index) => [
      ` ${neighbor(index)} remote-as ${2 + index}`,
      ` ${neighbor(index)} description customer ${index}`,
      ` ${neighbor(index)} route-map IN${index % maps} in`,
      ` ${neighbor(index)} prefix-list OURS out`,
    ]),
    ...times(fifth, (index) => ` network ${subnet(index)}`),
  ];
}

/** Only the first neighbour exists. The router keeps calling the others. */
function writeLab(lines: number): string {
  const folder = scratchFile(`frr-${lines}`);
  const files = {
    'lab.conf': ['r1[0]=exchange', 'r2[0]=exchange'],
    'r1.startup': ['ip address add 10.0.0.1/16 dev eth0', 'systemctl start frr'],
    'r2.startup': ['ip address add 10.0.0.2/16 dev eth0', 'systemctl start frr'],
    'r1/etc/frr/daemons': ['bgpd=yes'],
    'r2/etc/frr/daemons': ['bgpd=yes'],
    'r1/etc/frr/frr.conf': longConfiguration(lines / 5),
    'r2/etc/frr/frr.conf': ['router bgp 2', ' no bgp ebgp-requires-policy', ' neighbor 10.0.0.1 remote-as 1'],
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), `${content.join('\n')}\n`);
  }
  return folder;
}

export const bench: Bench = () =>
  SIZES.flatMap((lines) => {
    const folder = writeLab(lines);
    const routes = lines / 5;
    const works = {
      converge: [],
      'and show running-config': ["r1: vtysh -c 'show running-config'"],
      [`and type ${TYPED_LINES} lines`]: times(
        TYPED_LINES,
        (index) =>
          `r1: vtysh -c 'configure terminal' -c 'ip prefix-list OURS permit ${subnet(routes + index)}'`,
      ),
    };
    const check = `{ r2: show bgp summary, expect: [{ accepted: ${routes} }] }`;
    return Object.entries(works).map(([work, steps]) => {
      const script = ['wait converged', check, ...steps].flatMap((step) => ['-c', step]);
      const { wallSeconds, cpuSeconds, peakMiB } = timeHoplab(['run', folder, ...script]);
      return { lines, work, wallSeconds, cpuSeconds, peakMiB };
    });
  });
