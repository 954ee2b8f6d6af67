// What a sandboxed program may use. All of it is counted, not timed, so a run ends the same way everywhere.
import type { Machine } from '../host/machine.ts';
import type { Nanos } from '../sim/time.ts';
import { MEBIBYTE } from '../text/files.ts';

export const MEMORY_BYTES = 64 * MEBIBYTE;
const DISK_BYTES = 64 * MEBIBYTE;

interface Limit {
  /** With no virtual time passing. */
  readonly atOnce: number;
  /** For one node, over a run that is marked. */
  readonly inAll: number;
  readonly unit: string;
  readonly hint: string;
}

const LIMITS = {
  steps: { atOnce: 10e6, inAll: 200e6, unit: 'steps of computing', hint: 'is there an endless loop?' },
  calls: { atOnce: 50e3, inAll: 1e6, unit: 'calls on the host', hint: 'is there a loop that never waits?' },
  packets: { atOnce: 10e3, inAll: 200e3, unit: 'sends', hint: 'is it flooding the network?' },
  lines: { atOnce: 5e3, inAll: 50e3, unit: 'lines of output', hint: 'is it logging in a loop?' },
  bytes: { atOnce: 128e6, inAll: 256e6, unit: 'bytes sent, stored or read', hint: 'is it flooding?' },
} satisfies Record<string, Limit>;

export type Resource = keyof typeof LIMITS;
type Usage = Record<Resource, number>;

const nothingUsed = (): Usage => ({ steps: 0, calls: 0, packets: 0, lines: 0, bytes: 0 });

function passed({ unit, hint }: Limit, most: number, when: string): string {
  return `it passed its budget of ${most.toLocaleString('en-US')} ${unit} ${when}: ${hint}`;
}

/** A restart does not give a program a new allowance. */
const totals = new WeakMap<Machine, Usage>();

export class Budget {
  private readonly total: Usage;
  private recent = nothingUsed();
  private instant: Nanos = 0;
  /** The disk holds no more than this. */
  private diskBound = Infinity;

  constructor(
    private readonly machine: Machine,
    private readonly marked: boolean,
  ) {
    this.total = totals.get(machine) ?? nothingUsed();
    totals.set(machine, this.total);
  }

  /** Says which limit is now passed, if one is. */
  spend(resource: Resource, amount: number): string | undefined {
    const { now } = this.machine.sim;
    if (now !== this.instant) this.recent = nothingUsed();
    this.instant = now;
    const limit = LIMITS[resource];
    if ((this.recent[resource] += amount) > limit.atOnce)
      return passed(limit, limit.atOnce, 'at one instant');
    if ((this.total[resource] += amount) > limit.inAll && this.marked)
      return passed(limit, limit.inAll, 'in one run');
    return undefined;
  }

  /** For a file that is about to have at least this length. */
  spendDisk(name: string, length: number): string | undefined {
    const { disk } = this.machine;
    const growth = Math.max(0, length - (disk.size(name) ?? 0)) || 0;
    this.diskBound += growth;
    if (this.diskBound > DISK_BYTES) this.diskBound = disk.used + growth;
    if (this.diskBound > DISK_BYTES) return `it passed its budget of ${DISK_BYTES / MEBIBYTE} MiB of disk`;
    return this.spend('bytes', growth);
  }
}
