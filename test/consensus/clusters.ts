import { oneLan } from '../support/networks.ts';

export function servers(count: number): string[] {
  return Array.from({ length: count }, (_, index) => `s${index + 1}`);
}

/** Servers s1... and clients c1... on one LAN, with a system on the servers. */
export function cluster(system: string, size: number, settings: object = {}, lan: object = { delay: '1ms' }) {
  const hosts = [...servers(size), 'c1', 'c2', 'c3'];
  return {
    ...oneLan(hosts, lan),
    systems: { [system]: { members: servers(size), ...settings } } as Record<string, object>,
  };
}

export const FAULTS = '--faults crashes,pauses,partitions,loss,clocks';

/** Takes a minority away for good, in a way and at a place that depend on the seed. */
export function loseMinority(size: number, seed: number): string[] {
  const names = servers(size);
  const lost = Array.from({ length: (size - 1) / 2 }, (_, index) => names[(seed + index) % size]);
  const kept = names.filter((name) => !lost.includes(name));
  const ways = [
    lost.map((name) => `node ${name} crash`),
    lost.map((name) => `node ${name} pause`),
    [`partition ${lost.join()} -> ${kept.join()}`],
    [`partition ${kept.join()} -> ${lost.join()}`],
  ];
  return ways[Math.floor(seed / 2) % ways.length];
}
