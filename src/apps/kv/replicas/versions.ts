// Versions of a value, and the one rule by which replicas settle between them.
import { compareStamps, compareVectors, type Stamp, type Vector } from '../../../host/index.ts';

export interface Version {
  readonly value: string;
  /** Names the write. Without vectors, the highest stamp wins. */
  readonly stamp: Stamp;
  /** The writes of this key that the writer knew of, its own included. */
  readonly vector?: Vector;
}

/** What a key holds: nothing, one version, or concurrent siblings. The highest stamp is first. */
export type Versions = readonly Version[];
export type Entry = readonly [key: string, versions: Versions];

function replaces(a: Version, b: Version): boolean {
  if (a.vector && b.vector) return compareVectors(a.vector, b.vector) === 'after';
  return compareStamps(a.stamp, b.stamp) > 0;
}

function isAmong(versions: Versions, { stamp }: Version): boolean {
  return versions.some((version) => compareStamps(version.stamp, stamp) === 0);
}

export function holdsAll(held: Versions, wanted: Versions): boolean {
  return wanted.every((version) => isAmong(held, version));
}

/** Order and repetition make no difference to it, which is why replicas converge. */
export function mergeVersions(ours: Versions, theirs: Versions): Versions {
  const all = [...ours, ...theirs.filter((version) => !isAmong(ours, version))];
  return all
    .filter((version) => !all.some((other) => replaces(other, version)))
    .sort((a, b) => compareStamps(b.stamp, a.stamp));
}

export function valuesOf(versions: Versions): string[] {
  return versions.map(({ value }) => value);
}

const ERA = 2 ** 32;

/** A number that grows through restarts with no write to disk, if each restart has a higher `era`. */
export function serial(era: number, count: number): number {
  return era * ERA + count;
}

export function splitSerial(number: number): [era: number, count: number] {
  return [Math.floor(number / ERA), number % ERA];
}

/** A line of a replica's `show`. */
export interface Row {
  readonly key: string;
  readonly value: string;
  readonly version: string;
}

const SHOWN_KEYS = 100;

/** The rows of the first few keys, or of the one asked for. */
export function rowsOf<Held>(
  table: Iterable<readonly [string, Held]>,
  only: string | undefined,
  describe: (held: Held) => Omit<Row, 'key'>[],
): Row[] {
  const rows: Row[] = [];
  for (const [key, held] of table) {
    if (key === (only ?? key)) rows.push(...describe(held).map((row) => ({ key, ...row })));
    if (rows.length >= SHOWN_KEYS) break;
  }
  return rows;
}

export function formatVector(vector: Vector): string {
  return Object.entries(vector)
    .map(([node, count]) => `${node}:${count}`)
    .join(' ');
}

export function describeVersion({ value, stamp, vector }: Version): Omit<Row, 'key'> {
  return { value, version: vector ? formatVector(vector) : `${stamp[0]} by ${stamp[1]}` };
}
