import { labOf, step } from '../support/lab.ts';
import { plainHosts } from '../support/networks.ts';

/** Servers s1..s5, clients alice, bob and carol, and a judge, on three routed sites. The north is far away. */
export function sites(systems: object, hosts: object = {}) {
  const [west, east, north] = [1, 2, 3].map((site) => `10.0.${site}.0/24`);
  const names = ['s1', 's2', 's3', 's4', 's5', 'alice', 'bob', 'carol', 'judge'];
  const link = (subnet, a, b, delay) => ({
    subnet: `10.1.${subnet}.0/30`,
    members: { [a]: `10.1.${subnet}.1`, [b]: `10.1.${subnet}.2` },
    delay,
  });
  return {
    routers: {
      west: { routes: { [east]: '10.1.1.2', [north]: '10.1.2.2' } },
      east: { routes: { [west]: '10.1.1.1', [north]: '10.1.3.2' } },
      north: { routes: { [west]: '10.1.2.1', [east]: '10.1.3.1' } },
    },
    hosts: { ...plainHosts(names), ...hosts },
    lans: {
      w: { subnet: west, members: ['west', 's1', 's4', 'alice'] },
      e: { subnet: east, members: ['east', 's2', 's5', 'bob', 'judge'] },
      n: { subnet: north, members: ['north', 's3', 'carol'] },
    },
    links: [
      link(1, 'west', 'east', '5ms'),
      link(2, 'west', 'north', '40ms'),
      link(3, 'east', 'north', '10ms'),
    ],
    systems,
  };
}

const THREE = ['s1', 's2', 's3'];
export const FIVE = [...THREE, 's4', 's5'];

/** A lab with one store, on s1 to s3 unless it says otherwise. */
export function storeLab(system: string, settings: object = {}, { hosts, ...options }: any = {}) {
  const servers = system === 'cache' ? { server: 's1' } : { members: THREE };
  const store = { ...servers, clients: ['alice', 'bob', 'carol'], ...settings };
  return labOf(sites({ [system]: store }, hosts), options);
}

export const put = (node: string, words: string, outcome = 'ok') =>
  step(`${node}: put ${words}`, { outcome });
export const get = (node: string, words: string, value: string | null) =>
  step(`${node}: get ${words}`, { outcome: 'ok', value });
export const caught = (level: string) => step(`check ${level}`, { verdict: 'invalid' });
