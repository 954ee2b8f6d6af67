// Where a RIB keeps its paths. A lab may have tens of millions, so each is a row of four cells and not an object.
import { PrefixMap } from '../../../stack/prefix-map.ts';
import type { Address, Prefix } from '../../../wire/address.ts';
import type { Attributes } from '../../../wire/bgp/attributes.ts';
import type { Gateway } from './gateways.ts';
import { type AcceptedPath, Destination, Path, type Peer } from './path.ts';

const AS_RECEIVED = 'as received';

/** What many paths of one neighbour have in common. */
interface Arrival {
  readonly from: Peer | undefined;
  readonly gateway: Gateway;
  /** What the import policy made of the attributes. */
  readonly outcome: Attributes | typeof AS_RECEIVED | undefined;
}

type Page = (Arrival | Attributes | number | undefined)[];

// The cells of a row. The first two are empty in the row that a prefix keeps when its last path has gone.
const ARRIVAL = 0;
const RECEIVED = 1;
/** The next row of the same prefix, or the next spare one. */
const NEXT = 2;
/** Twice the destination's `changes`, and one more for its best path. */
const STATE = 3;
const CELLS = 4;

/** A row is known by the place of its first cell. */
type Row = number;
const NO_ROW: Row = -1;

/** Rows are kept in pages, so that the table grows without being copied. */
const PAGE_BITS = 9;
const PAGE_CELLS = 1 << PAGE_BITS;

function outcomeOf({ attributes, received }: Path): Arrival['outcome'] {
  return attributes === received ? AS_RECEIVED : attributes;
}

function describes(arrival: Arrival | undefined, path: Path): arrival is Arrival {
  return (
    arrival?.gateway === path.gateway && arrival.from === path.from && arrival.outcome === outcomeOf(path)
  );
}

/** Each `Destination` that it gives out is a fresh copy. A change to one lasts only if it is saved. */
export class Destinations {
  private readonly firstRows = new PrefixMap<Row>();
  private readonly pages: Page[] = [];
  private cellsUsed = 0;
  private firstSpare = NO_ROW;
  /** By a path's neighbour, or by its gateway for the router's own. */
  private readonly latestArrivals = new WeakMap<Peer | Gateway, Arrival>();

  get size(): number {
    return this.firstRows.size;
  }

  get(prefix: Prefix): Destination | undefined {
    const row = this.firstRows.get(prefix);
    return row === undefined ? undefined : this.load(prefix, row);
  }

  /** Every prefix that holds the address, longest first. */
  matches(address: Address): Prefix[] {
    return this.firstRows.matches(address);
  }

  /** Meanwhile, only destinations that it already has may be saved. */
  forEach(visit: (destination: Destination, prefix: Prefix) => void): void {
    this.firstRows.forEach((row, prefix) => visit(this.load(prefix, row), prefix));
  }

  sorted(): [Prefix, Destination][] {
    return this.firstRows.sorted().map(([prefix, row]) => [prefix, this.load(prefix, row)]);
  }

  save({ prefix, first, best, changes }: Destination): void {
    let row = this.firstRows.get(prefix) ?? NO_ROW;
    if (row === NO_ROW) this.firstRows.set(prefix, (row = this.takeRow()));
    for (let path = first; ; path = path.next) {
      const page = this.pages[row >> PAGE_BITS];
      const at = row % PAGE_CELLS;
      page[at + ARRIVAL] = path && this.arrivalOf(path, page[at + ARRIVAL] as Arrival | undefined);
      page[at + RECEIVED] = path?.received;
      page[at + STATE] = 2 * changes + Number(path === best);
      row = page[at + NEXT] as Row;
      if (!path?.next) {
        page[at + NEXT] = NO_ROW;
        return this.giveBack(row);
      }
      if (row === NO_ROW) row = page[at + NEXT] = this.takeRow();
    }
  }

  private load(prefix: Prefix, firstRow: Row): Destination {
    const destination = new Destination(prefix);
    let last: Path | undefined;
    for (let row = firstRow; row !== NO_ROW;) {
      const page = this.pages[row >> PAGE_BITS];
      const at = row % PAGE_CELLS;
      const state = page[at + STATE] as number;
      const arrival = page[at + ARRIVAL] as Arrival | undefined;
      destination.changes = state >> 1;
      if (!arrival) break;
      const { from, outcome, gateway } = arrival;
      const received = page[at + RECEIVED] as Attributes;
      const path = new Path(from, received, outcome === AS_RECEIVED ? received : outcome, gateway);
      if (state & 1) destination.best = path as AcceptedPath;
      if (last) last.next = path;
      else destination.first = path;
      last = path;
      row = page[at + NEXT] as Row;
    }
    return destination;
  }

  private arrivalOf(path: Path, stored: Arrival | undefined): Arrival {
    if (describes(stored, path)) return stored;
    const { from, gateway } = path;
    const latest = this.latestArrivals.get(from ?? gateway);
    if (describes(latest, path)) return latest;
    const arrival = { from, gateway, outcome: outcomeOf(path) } as const;
    this.latestArrivals.set(from ?? gateway, arrival);
    return arrival;
  }

  private takeRow(): Row {
    const row = this.firstSpare === NO_ROW ? this.cellsUsed : this.firstSpare;
    const page = (this.pages[row >> PAGE_BITS] ??= Array<undefined>(PAGE_CELLS).fill(undefined));
    const at = row % PAGE_CELLS;
    if (row === this.firstSpare) this.firstSpare = page[at + NEXT] as Row;
    else this.cellsUsed += CELLS;
    page[at + NEXT] = NO_ROW;
    return row;
  }

  /** This row and those that follow it become spare. */
  private giveBack(firstRow: Row): void {
    for (let row = firstRow; row !== NO_ROW;) {
      const page = this.pages[row >> PAGE_BITS];
      const at = row % PAGE_CELLS;
      const next = page[at + NEXT] as Row;
      page[at + ARRIVAL] = page[at + RECEIVED] = undefined;
      page[at + NEXT] = this.firstSpare;
      this.firstSpare = row;
      row = next;
    }
  }
}
