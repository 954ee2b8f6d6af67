// How ospfd prints times, areas and options.
import type { Area } from '../../../protocols/ospf/area.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../../sim/time.ts';
import { formatAddress } from '../../../wire/address.ts';
import { twoDigits } from '../layout.ts';
import type { Line } from '../part.ts';

const AREA_TYPES = { normal: '', stub: ' [Stub]', nssa: ' [NSSA]' };
/** From the highest bit down. */
const OPTIONS = ['*', 'O', 'DC', 'EA', 'N/P', 'MC', 'E', 'M/T'];

export function textOf(lines: readonly Line[]): string {
  return lines.filter((line) => typeof line === 'string').join('\n');
}

export function hex(value: number, digits = 0): string {
  return `0x${(value >>> 0).toString(16).padStart(digits, '0')}`;
}

/** `32.732s`, `1m15s`, `2h05m00s` or `1d02h03m`. */
export function formatTimer(time: Nanos): string {
  if (time === Infinity) return 'inactive';
  const seconds = Math.floor(time / SECOND);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days > 0) return `${days}d${twoDigits(hours % 24)}h${twoDigits(minutes % 60)}m`;
  if (hours > 0) return `${hours}h${twoDigits(minutes % 60)}m${twoDigits(seconds % 60)}s`;
  if (minutes > 0) return `${minutes}m${twoDigits(seconds % 60)}s`;
  return `${(Math.floor(time / MILLISECOND) / 1000).toFixed(3)}s`;
}

export function describeArea({ id, type }: Area): string {
  return formatAddress(id) + AREA_TYPES[type];
}

export function formatOptions(options: number): string {
  return OPTIONS.map((name, index) => (index === 0 || options & (0x80 >> index) ? name : '-')).join('|');
}
