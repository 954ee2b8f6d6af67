// Which rows of a table have just changed.
import { mapping, type Work } from '../../sim/work.ts';
import { isHeading } from './fit.ts';

/** Such columns, and lengths of time anywhere, change by themselves. */
const TICKING_COLUMN =
  /\b(AGE|DEAD|EXPIRES?|TTL|UPTIME|UP FOR|SINCE|LEFT|REMAINING|HOLD|IDLE|TIMER|TIMEOUT)\b/;
const DURATION = /\b[\d.]+(ns|us|ms|s|m|h|d)\b/g;

export interface Row {
  readonly text: string;
  readonly heading: boolean;
  readonly fresh: boolean;
  /** The text, without what ticks. */
  readonly essence: string;
  /** When it was first seen, in real time. */
  readonly seenAt: number;
}

/** The lines of the text. Those that were first seen after `since`, in real time, are fresh. */
export function rowsSince(before: readonly Row[] | undefined, text: string, since: number): Work<Row[]> {
  const now = performance.now();
  const known = new Map(before?.map(({ essence, seenAt }) => [essence, seenAt]));
  let ticking: boolean[] = [];
  return mapping(text.split('\n'), (line) => {
    const cells = line.trim().split(/ {2,}/);
    const heading = isHeading(line);
    if (heading) ticking = cells.map((cell) => TICKING_COLUMN.test(cell));
    const essence = cells
      .filter((cell, index) => !ticking[index] && cell !== '-')
      .join(' ')
      .replace(DURATION, '');
    const seenAt = before ? (known.get(essence) ?? now) : -Infinity;
    return { text: line, heading, essence, seenAt, fresh: !heading && seenAt > since };
  });
}
