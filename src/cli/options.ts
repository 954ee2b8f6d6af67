import { InvalidArgumentError, Option } from 'commander';
import type { Feature } from '../feature/feature.ts';
import { type Field, integer } from '../feature/fields.ts';

export const FILE_HELP = "a topology file, the name of a bundled one, or a Kathará lab's folder or zip";
export const LAB_HELP = "a lab's folder, or the name of a bundled one";

/** Reads an option's value by the same field as the file format would. */
export function readBy<Value>(field: () => Field<Value>): (text: string) => Value {
  return (text) => {
    const result = field().safeParse(text);
    if (!result.success) throw new InvalidArgumentError(result.error.issues[0].message);
    return result.data;
  };
}

export const readSeed = readBy(() => integer(0, Number.MAX_SAFE_INTEGER));

export const SEED = ['--seed <n>', "take the place of the file's seed", readSeed] as const;
export const PCAP = ['--pcap <file>', 'write every frame to a pcapng file'] as const;

const MAX_SEEDS = 10_000_000;

/** `conflicts` are the options that are only for a single run. */
export function seedsOption(conflicts: string[]): Option {
  return new Option('--seeds <n>', 'run this many seeds on all cores, and shrink each failure')
    .argParser(readBy(() => integer(1, MAX_SEEDS)))
    .conflicts(conflicts);
}

export const ALLOW_NATIVE = [
  '--allow-native',
  'let the topology run its programs as real processes, with your rights',
] as const;

/** The features that `--allow-native` adds to a lab. */
export async function featuresFor({
  allowNative,
}: {
  allowNative?: boolean;
}): Promise<Feature[] | undefined> {
  return allowNative ? [(await import('../serve/child.ts')).nativePrograms()] : undefined;
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** One part of a job that is spread over machines. */
export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export function readShard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!(index >= 1 && index <= count)) throw new InvalidArgumentError('expected i/n, from 1/n to n/n');
  return { index, count };
}

export function inShard(position: number, shard: Shard | undefined): boolean {
  return !shard || position % shard.count === shard.index - 1;
}
