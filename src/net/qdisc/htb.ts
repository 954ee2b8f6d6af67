// Linux's hierarchical token bucket. Each class has a rate of its own, and up to its ceiling it borrows what its
// ancestors have to spare.
import { Fifo } from '../../sim/fifo.ts';
import type { Nanos } from '../../sim/time.ts';
import { OVER_LIMIT, REPLACED } from './drops.ts';
import { classify } from './filter.ts';
import { Level } from './level.ts';
import { type Packet, Qdisc, sizeOf } from './qdisc.ts';
import type { HtbClassSettings, HtbSettings } from './settings.ts';

export const HTB_DEPTH = 8;

export class HtbClass {
  parent: HtbClass | undefined = undefined;
  isLeaf = true;
  readonly tokens = new Level();
  readonly ceilingTokens = new Level();
  sentPackets = 0;
  sentBytes = 0;
  /** How often a packet has used up its tokens. */
  overlimits = 0;
  lent = 0;
  borrowed = 0;
  /** As a lender: the round that it is in, and the round of each leaf's next packet. A round is a quantum. */
  private round = 0;
  private readonly rounds = new Map<HtbClass, number>();

  constructor(
    public settings: HtbClassSettings,
    /** Of its queue among the children. */
    readonly index: number,
  ) {}

  get depth(): number {
    return this.parent ? this.parent.depth + 1 : 0;
  }

  /** A bucket may go into debt by one packet, so it is open while it owes nothing. */
  get opensAt(): Nanos {
    const { assured, ceiling } = this.settings;
    const hasTokensAt = Math.min(this.tokens.coversAt(0, assured), this.parent?.opensAt ?? Infinity);
    return Math.max(this.ceilingTokens.coversAt(0, ceiling), hasTokensAt);
  }

  /** The nearest class with tokens of its own, which may be itself. It must be open. */
  lenderAt(now: Nanos): HtbClass {
    return this.tokens.coversAt(0, this.settings.assured) <= now ? this : this.parent!.lenderAt(now);
  }

  roundOf(leaf: HtbClass): number {
    return Math.max(this.round, this.rounds.get(leaf) ?? 0);
  }

  lend(leaf: HtbClass, bytes: number): void {
    this.lent++;
    this.round = this.roundOf(leaf);
    this.rounds.set(leaf, this.round + bytes / leaf.settings.quantum);
  }

  /** Counts a packet here and in each ancestor. Those below the `lender` spend only against their ceiling. */
  charge(bytes: number, lender: HtbClass | undefined, now: Nanos): void {
    const borrows = lender !== undefined && lender !== this;
    this.sentPackets++;
    this.sentBytes += bytes;
    this.ceilingTokens.spend(bytes, this.settings.ceiling, now);
    if (borrows) this.borrowed++;
    else this.tokens.spend(bytes, this.settings.assured, now);
    if (this.opensAt > now) this.overlimits++;
    this.parent?.charge(bytes, borrows ? lender : undefined, now);
  }
}

interface Claim {
  readonly leaf: HtbClass;
  readonly lender: HtbClass;
}

/** Those within their own rate go first, then those with the nearest lender; then priority decides, and then turns. */
function byRight(a: Claim, b: Claim): number {
  const level = ({ leaf, lender }: Claim): number => (lender === leaf ? 0 : HTB_DEPTH - lender.depth);
  return (
    level(a) - level(b) ||
    a.leaf.settings.priority - b.leaf.settings.priority ||
    a.lender.roundOf(a.leaf) - b.lender.roundOf(b.leaf) ||
    a.leaf.index - b.leaf.index
  );
}

export class Htb extends Qdisc<HtbSettings> {
  /** By their numbers. */
  classes = new Map<number, HtbClass>();
  directPackets = 0;
  /** What `classes` was made from. A new filter leaves it as it is. */
  private listed: HtbSettings['classes'] | undefined = undefined;
  /** What belongs to no leaf is not shaped at all. */
  private readonly direct = new Fifo<Packet>();
  /** The leaves that may have packets, so that idle classes cost nothing. */
  private readonly busy = new Set<HtbClass>();

  override get readyAt(): Nanos {
    const times = this.waiting.map(({ opensAt, index }) =>
      opensAt > this.now ? opensAt : this.children[index].readyAt,
    );
    return Math.min(...times);
  }

  /** A class that stays keeps its counts and its tokens. */
  override changed(): void {
    if (this.settings.classes === this.listed) return;
    this.listed = this.settings.classes;
    const before = this.classes;
    this.classes = new Map();
    for (const [index, settings] of this.settings.classes.entries()) {
      if (!settings) continue;
      const each = before.get(settings.minor) ?? new HtbClass(settings, index);
      each.settings = settings;
      each.isLeaf = true;
      this.classes.set(settings.minor, each);
    }
    for (const each of this.classes.values()) {
      each.parent = this.classes.get(each.settings.parent);
      if (each.parent) each.parent.isLeaf = false;
    }
    for (const { settings, index } of before.values())
      if (!this.classes.get(settings.minor)?.isLeaf) this.children[index].flush(REPLACED);
    for (const leaf of this.busy) if (!this.leafOf(leaf.settings.minor)) this.busy.delete(leaf);
  }

  protected accept(packet: Packet): void {
    const { filters, defaultClass, limit } = this.settings;
    const leaf = this.leafOf(classify(filters, packet.frame.bytes)) ?? this.leafOf(defaultClass);
    if (leaf) {
      this.busy.add(leaf);
      return this.children[leaf.index].enqueue(packet);
    }
    if (this.direct.length >= limit) return this.drop(packet, OVER_LIMIT, { limit });
    this.direct.push(packet);
    this.directPackets++;
  }

  protected next(): Packet | undefined {
    if (this.direct.length > 0) return this.direct.shift();
    const { now, waiting } = this;
    const claims = waiting
      .filter(({ opensAt }) => opensAt <= now)
      .map((leaf): Claim => ({ leaf, lender: leaf.lenderAt(now) }));
    for (const { leaf, lender } of claims.sort(byRight)) {
      const packet = this.children[leaf.index].dequeue();
      if (!packet) continue;
      lender.lend(leaf, sizeOf(packet));
      leaf.charge(sizeOf(packet), lender, now);
      return packet;
    }
    if (claims.length < waiting.length) this.overlimits++;
    return undefined;
  }

  protected takeAll(): Packet[] {
    return this.direct.takeAll();
  }

  private get waiting(): HtbClass[] {
    for (const leaf of this.busy) if (this.children[leaf.index].length === 0) this.busy.delete(leaf);
    return [...this.busy];
  }

  private leafOf(minor = 0): HtbClass | undefined {
    const found = this.classes.get(minor);
    return found?.isLeaf ? found : undefined;
  }
}
