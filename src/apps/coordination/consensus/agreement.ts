// The one safety rule of consensus, watched from outside: a slot has one value, whoever decides it and whenever.
import { labCommand } from '../../../feature/command.ts';
import type { World } from '../../../feature/world.ts';
import { PROGRAM_EMITTED } from '../../../host/events.ts';
import { pack, unpack } from '../../../host/index.ts';
import { SECOND } from '../../../sim/time.ts';
import { formatTable, indent } from '../../../text/table.ts';
import { counted } from '../../../text/words.ts';

/** How many slots of one system are remembered, so that a long run needs no more memory than a short one. */
export const REMEMBERED_SLOTS = 50_000;
const LONGEST_SHOWN = 200;

interface Decision {
  readonly node: string;
  readonly slot: number;
  /** The value, packed as text. */
  readonly value: string;
  /** In virtual seconds. */
  readonly time: number;
}

interface Violation {
  readonly reason: string;
  readonly counterexample: readonly Decision[];
}

interface Ledger {
  /** The first decision of each slot, at the slot's number modulo `REMEMBERED_SLOTS`. */
  readonly first: Map<number, Decision>;
  slots: number;
}

interface AgreementResult extends Partial<Violation> {
  readonly verdict: 'valid' | 'invalid' | 'unknown';
  readonly slots: number;
  readonly decisions: number;
  /** Decisions that came after their slot had been forgotten. */
  readonly unchecked: number;
}

export class Agreement {
  private readonly ledgers = new Map<string, Ledger>();
  private violation: Violation | undefined;
  private decisions = 0;
  private unchecked = 0;

  constructor(private readonly world: World) {
    world.sim.trace.on(world.scope, PROGRAM_EMITTED, ({ place, data }) => {
      if (data.name !== 'decided') return;
      const { slot, value } = (unpack(data.packed) ?? {}) as { slot?: unknown; value?: unknown };
      if (Number.isSafeInteger(slot)) this.decided(data.program, place, slot as number, value);
    });
  }

  decided(system: string, node: string, slot: number, value: unknown): void {
    const decision = this.decision(node, slot, value);
    const ledger = this.ledgers.get(system) ?? { first: new Map<number, Decision>(), slots: 0 };
    this.ledgers.set(system, ledger);
    this.decisions++;
    const earlier = ledger.first.get(slot % REMEMBERED_SLOTS);
    if (!earlier || earlier.slot < slot) {
      ledger.first.set(slot % REMEMBERED_SLOTS, decision);
      ledger.slots++;
    } else if (earlier.slot > slot) {
      this.unchecked++;
    } else if (earlier.value !== decision.value) {
      this.violation ??= {
        reason: `slot ${slot} of ${system} has two values`,
        counterexample: [earlier, decision],
      };
    }
  }

  invented(system: string, node: string, slot: number, value: unknown): void {
    this.violation ??= {
      reason: `slot ${slot} of ${system} has a value that no one proposed`,
      counterexample: [this.decision(node, slot, value)],
    };
  }

  result(): AgreementResult {
    const { decisions, unchecked, violation } = this;
    const slots = [...this.ledgers.values()].reduce((sum, ledger) => sum + ledger.slots, 0);
    const counts = { slots, decisions, unchecked };
    if (violation) return { verdict: 'invalid', ...counts, ...violation };
    if (decisions === 0) return { verdict: 'unknown', ...counts, reason: 'nothing has been decided' };
    if (unchecked === 0) return { verdict: 'valid', ...counts };
    const reason = `${counted(unchecked, 'decision')} came more than ${REMEMBERED_SLOTS} slots late`;
    return { verdict: 'unknown', ...counts, reason };
  }

  private decision(node: string, slot: number, value: unknown): Decision {
    return { node, slot, value: pack(value), time: this.world.sim.now / SECOND };
  }
}

export function agreement(world: World): Agreement {
  return new Agreement(world);
}

function formatResult({ verdict, slots, decisions, reason, counterexample }: AgreementResult): string {
  const heading = `consensus: ${verdict} (${counted(slots, 'slot')}, ${counted(decisions, 'decision')})`;
  if (!counterexample) return reason ? `${heading}: ${reason}` : heading;
  const rows = counterexample.map(({ time, node, value }) => ({
    time,
    node,
    value: value.length > LONGEST_SHOWN ? `${value.slice(0, LONGEST_SHOWN)}...` : value,
  }));
  return `${heading}: ${reason}\n${indent(formatTable(rows))}`;
}

export const checkConsensus = labCommand({
  usage: 'check consensus',
  summary: 'whether every slot of Paxos, Raft or Zab has had one value, on every node and at all times',
  run: ({ world }) => world.observed(agreement).result(),
  format: formatResult,
  shortfall: ({ reason }) => reason,
});
