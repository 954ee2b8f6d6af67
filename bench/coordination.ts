// Locks, elections, clocks, logical time and RPC at 5 and at 100 members. The cost of a message should not grow.
import { timeRun } from './measure.ts';

/** About how many messages each run sends, so that start-up does not count for much. */
export const MESSAGES = 60_000;
const MEMBERS_ON_A_LAN = 25;

interface Case {
  readonly family: string;
  readonly algorithms: readonly string[];
  system(algorithm: string): object;
  steps(size: number, algorithm: string, messages: number): string[];
}

const repeated = (count: number, step: (index: number) => string[]): string[] =>
  Array.from({ length: Math.ceil(count) }, (_, index) => step(index)).flat();

export const MUTEX: Case = {
  family: 'mutex',
  algorithms: ['central', 'token-ring', 'ricart-agrawala', 'lamport'],
  system: (algorithm) => ({ algorithm }),
  steps(size, algorithm, messages) {
    const cost = { central: 3, 'token-ring': 1, lamport: 3 * (size - 1) }[algorithm] ?? 2 * (size - 1);
    return [`workload mutex --ops ${Math.ceil(messages / cost)} --think 0`, 'check mutex'];
  },
};

const CASES: readonly Case[] = [
  MUTEX,
  {
    family: 'election',
    algorithms: ['bully', 'ring', 'chang-roberts'],
    system: (algorithm) => ({ algorithm }),
    steps: (size) => [
      ...repeated(MESSAGES / size / 200, () => [
        `node m${size} crash`,
        'wait elected',
        `node m${size} restart`,
        'wait elected',
      ]),
      'check election',
    ],
  },
  {
    family: 'clocks',
    algorithms: ['ask', 'cristian', 'berkeley', 'ntp'],
    system: (algorithm) => ({ algorithm, interval: '2s' }),
    steps: (size) => [`wait ${MESSAGES / size}s`, 'check clocks'],
  },
  {
    family: 'rpc',
    algorithms: ['at-most-once'],
    system: (semantics) => ({ semantics, server: 'm1' }),
    steps: () => [`workload rpc --ops ${MESSAGES / 2}`, 'check rpc'],
  },
  {
    family: 'logical',
    algorithms: ['vector'],
    system: () => ({}),
    steps: (size) => [
      ...repeated(MESSAGES / 10 / size, (round) => [`m*: tell m${1 + (round % size)} x`, 'wait 10ms']),
      'show spacetime',
      'check logical',
    ],
  },
];

function topology(size: number, family: string, system: object): object {
  const members = Array.from({ length: size }, (_, index) => `m${index + 1}`);
  const lans = Array.from({ length: Math.max(2, size / MEMBERS_ON_A_LAN) }, (_, index) => `lan${index}`);
  const on = (lan: number): string[] => members.filter((_, index) => index % lans.length === lan);
  return {
    routers: { core: {} },
    hosts: Object.fromEntries(members.map((name, index) => [name, { clock: { drift: `${index}ppm` } }])),
    lans: Object.fromEntries(lans.map((name, lan) => [name, { members: ['core', ...on(lan)] }])),
    systems: { [family]: { members, ...system } },
  };
}

export interface Cost {
  readonly messages: number;
  readonly frames: number;
  readonly cpuSeconds: number;
}

export function measure(test: Case, algorithm: string, members: number, wanted = MESSAGES): Cost {
  const steps = [...test.steps(members, algorithm, wanted), 'show messages'];
  const { lines, frames, cpuSeconds } = timeRun(
    topology(members, test.family, test.system(algorithm)),
    steps,
  );
  if (lines.some(({ result }) => (result as { quiet?: boolean } | null)?.quiet === false))
    throw new Error(`${algorithm} never settled with ${members} members`);
  const { messages } = lines.at(-1)!.result as { messages: number };
  return { messages, frames, cpuSeconds };
}

/** The cost of a message at both sizes, side by side. */
export function compared(few: Cost, many: Cost): object {
  const microseconds = ({ cpuSeconds, messages }: Cost): number => (cpuSeconds * 1e6) / messages;
  return {
    'microseconds at 5': Math.round(microseconds(few)),
    'at 100': Math.round(microseconds(many)),
    ratio: microseconds(many) / microseconds(few),
    'frames at 5': few.frames / few.messages,
    'frames at 100': many.frames / many.messages,
  };
}

export function bench(): object[] {
  return CASES.flatMap((test) =>
    test.algorithms.map((algorithm) => ({
      family: test.family,
      algorithm,
      ...compared(measure(test, algorithm, 5), measure(test, algorithm, 100)),
    })),
  );
}
