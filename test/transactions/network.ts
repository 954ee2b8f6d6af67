import type { LabOptions } from '../../src/lab/lab.ts';
import { labOf } from '../support/lab.ts';
import { oneLan } from '../support/networks.ts';

/** Three clients and three servers on one LAN. */
export function bankLab(settings: object, options: LabOptions & { file?: string } = {}, delay = '1ms') {
  const members = ['s1', 's2', 's3'];
  const hosts = ['ann', 'ben', 'cat', ...members];
  const topology = {
    ...oneLan(hosts, { delay }),
    systems: { transactions: { members, ...settings } },
  };
  return labOf(topology, options);
}

export const COMMITTED = { outcome: 'committed' };
export const OPEN = { outcome: 'open' };

export function abortedBy(cause: string) {
  return { outcome: 'aborted', cause };
}
