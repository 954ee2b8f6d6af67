import { plainHosts } from '../test/support/networks.ts';
import { timeRun } from './measure.ts';

/** The members are on LANs of ten round one router. Queues have room for a fan-out and its acknowledgements. */
function campus(size: number, group: object): object {
  const members = Array.from({ length: size }, (_, index) => `m${index}`);
  const lans = Array.from({ length: Math.ceil(size / 10) }, (_, index) => [
    `lan${index}`,
    { members: ['core', ...members.slice(10 * index, 10 * index + 10)], queue: 1000 },
  ]);
  return {
    routers: { core: { pim: true } },
    hosts: plainHosts(members),
    lans: Object.fromEntries(lans),
    systems: { group: { members, ...group } },
  };
}

const DELIVERIES = 50_000;

function measure(members: number, delivery: string, order: string, dissemination = 'unicast'): object {
  // The whole group sends 500 messages a second, whatever its size.
  const { lines, runSeconds, cpuSeconds, peakMiB } = timeRun(
    campus(members, { delivery, order, dissemination }),
    [
      'wait converged',
      `workload group --ops ${DELIVERIES / members} --think ${2 * members}ms`,
      'check group',
      'show messages group',
    ],
  );
  const { deliveries } = lines[1].result as { deliveries: number };
  if (deliveries !== DELIVERIES) throw new Error(`${deliveries} deliveries, not ${DELIVERIES}`);
  const { messages } = lines[3].result as { messages: number };
  const usPerMessage = Math.round((cpuSeconds * 1e6) / messages);
  return { members, delivery, order, dissemination, messages, runSeconds, cpuSeconds, peakMiB, usPerMessage };
}

/** 50,000 deliveries in a group of 5 and of 100, with the check of its promises. */
export function bench(): object[] {
  return [5, 100].flatMap((members) => [
    measure(members, 'reliable', 'fifo'),
    measure(members, 'reliable', 'fifo', 'ip-multicast'),
    measure(members, 'reliable', 'causal', 'hierarchy'),
    measure(members, 'reliable', 'agreed'),
    measure(members, 'atomic', 'sequencer'),
    measure(members, 'virtual-synchrony', 'sequencer'),
  ]);
}
