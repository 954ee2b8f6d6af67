import { Lab } from '../../src/lab/lab.ts';
import { labOf } from '../support/lab.ts';
import { plainHosts } from '../support/networks.ts';

export const MEMBERS = ['a', 'b', 'c', 'd', 'e'];

/** Five members and an outsider, on three LANs round a router. Jitter reorders packets. */
export function network(group: object, medium: object = {}) {
  const lan = (...hosts: string[]) => ({ members: ['r', ...hosts], delay: '2ms', ...medium });
  return {
    routers: { r: { pim: 'dissemination' in group && group.dissemination === 'ip-multicast' } },
    hosts: plainHosts([...MEMBERS, 'x']),
    lans: { one: lan('a', 'b'), two: lan('c', 'd'), three: lan('e', 'x') },
    systems: { group: { members: MEMBERS, ...group } },
  };
}

export async function started(group: object, medium: object = {}, seed = 1): Promise<Lab> {
  const lab = labOf(network(group, medium), { seed });
  await lab.run('wait converged');
  return lab;
}

export async function check(lab: Lab, properties = '') {
  const [{ result }] = await lab.run(`check group ${properties}`);
  return result as { verdict: string; properties: Record<string, boolean>; violations: { reason: string }[] };
}

export async function orderAt(lab: Lab, member: string) {
  return (await lab.result<{ order: string }>(`${member}: show deliveries`)).order;
}
