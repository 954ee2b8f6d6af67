import type { LabOptions } from '../../src/lab/lab.ts';
import { labOf } from '../support/lab.ts';

/** Three clients and three servers on one LAN. */
export function bankLab(settings: object, options: LabOptions & { file?: string } = {}, delay = '1ms') {
  const members = ['s1', 's2', 's3'];
  const hosts = ['ann', 'ben', 'cat', ...members];
  const topology = {
    hosts: Object.fromEntries(hosts.map((name) => [name, {}])),
    lans: { lan: { members: hosts, delay } },
    systems: { transactions: { members, ...settings } },
  };
  return labOf(topology, options);
}

export function step(line: string, expect: unknown) {
  return { line, expect };
}

export const COMMITTED = { outcome: 'committed' };
export const OPEN = { outcome: 'open' };

export function abortedBy(cause: string) {
  return { outcome: 'aborted', cause };
}
