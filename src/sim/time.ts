/** Virtual time, or a length of it, in whole nanoseconds. */
export type Nanos = number;

export const MICROSECOND: Nanos = 1e3;
export const MILLISECOND: Nanos = 1e6;
export const SECOND: Nanos = 1e9;
export const MINUTE: Nanos = 60 * SECOND;
export const HOUR: Nanos = 60 * MINUTE;
export const DAY: Nanos = 24 * HOUR;

/** Past this, a double could no longer count single nanoseconds. */
export const END_OF_TIME: Nanos = 100 * DAY;

const UNITS: readonly (readonly [string, Nanos])[] = [
  ['s', SECOND],
  ['ms', MILLISECOND],
  ['us', MICROSECOND],
  ['ns', 1],
];

export function fromMilliseconds(milliseconds: number): Nanos {
  return Math.round(milliseconds * MILLISECOND);
}

/** For people: `1.5ms`, `40s`. Rounded to three decimals. */
export function formatDuration(duration: Nanos): string {
  const [unit, size] = UNITS.find(([, candidate]) => Math.abs(duration) >= candidate) ?? UNITS[0];
  return `${Number((duration / size).toFixed(3))}${unit}`;
}
