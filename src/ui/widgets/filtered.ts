import type { Plan } from '../../feature/plan.ts';
import type { Moment } from '../../lab/session.ts';
import type { Work } from '../../sim/work.ts';
import { FAINT } from '../../text/grid.ts';
import type { Binding } from '../keys.ts';
import { EVERYTHING, type Filter, filterWords } from '../record/filters.ts';
import { type Ring, type Rows, Sieve } from '../record/ring.ts';
import { inSlices } from '../slices.ts';
import type { Desk } from '../view.ts';
import { Cursor } from './list.ts';
import type { Pane, Span } from './pane.ts';
import { completeFrom, type Question } from './prompt.ts';
import { NOTICE } from './theme.ts';

interface FilteredSource<Item> {
  ring(): Ring<Item>;
  filter(text: string, plan: Plan): Filter<Item>;
  /** What a filter may hold. */
  readonly hint?: string;
}

export function askForFilter(desk: Desk, question: Omit<Question, 'label'>): void {
  desk.ask({ label: 'filter', complete: completeFrom(() => filterWords(desk.player.world)), ...question });
}

export function filterTitle(text: string): Span[] {
  if (text === '') return [];
  return [
    [`/${text} `, NOTICE],
    ['esc clears ', FAINT],
  ];
}

/** A log as a list shows it: through a filter, with a cursor. */
export class Filtered<Item extends Moment> {
  readonly cursor = new Cursor();
  filter: Filter<Item>;
  private sieve: Sieve<Item> | undefined;
  /** The cursor is to go to the scene's first row, once all rows are known. */
  private seeksScene = false;
  private isSearching = false;
  private readonly history: string[] = [];

  constructor(
    private readonly desk: Desk,
    private readonly source: FilteredSource<Item>,
  ) {
    this.filter = source.filter('', desk.player.world.plan);
  }

  get rows(): Rows<Item> {
    const ring = this.source.ring();
    const { matches } = this.filter;
    if (matches === EVERYTHING.matches) {
      this.sieve = undefined;
      return this.seek(ring);
    }
    if (this.sieve?.source !== ring || this.sieve.matches !== matches) this.sieve = new Sieve(ring, matches);
    this.sieve.catchUp();
    if (this.sieve.hasSeenAll) return this.seek(this.sieve);
    if (!this.isSearching && !this.desk.player.moving) {
      this.isSearching = true;
      this.desk.player.alongside(() => inSlices(this.searching()));
    }
    return this.sieve;
  }

  get selected(): Item | undefined {
    return this.cursor.of(this.rows);
  }

  /** How many rows there are from the one that the list opens at. */
  get length(): number {
    const { first, end } = this.rows;
    return end - (this.cursor.start ?? first);
  }

  get title(): Span[] {
    return [...filterTitle(this.filter.text), [this.isSearching ? 'searching… ' : '', FAINT]];
  }

  /** Says why there is no row. */
  explainIn(pane: Pane, why: string): void {
    pane.explain(this.sieve?.hasSeenAll === false ? 'Searching…' : why);
  }

  setFilter(text: string): void {
    this.filter = this.source.filter(text, this.desk.player.world.plan);
    this.seeksScene = false;
    this.cursor.moveTo(Infinity);
  }

  /** Selects the first row since the latest caption, or else the last. */
  showScene(): void {
    this.seeksScene = true;
  }

  /** Takes the run back to the selected item. */
  rewind(): void {
    const { selected } = this;
    if (selected) this.desk.player.goTo(selected);
    this.cursor.moveTo(Infinity);
  }

  keys(): Binding[] {
    const { desk, history, source } = this;
    const ask = (): void =>
      askForFilter(desk, {
        hint: source.hint,
        initial: this.filter.text,
        history,
        answer: (line) => this.setFilter(line),
      });
    return [
      { keys: ['/'], brief: 'filter', help: 'filter; a,b is either, !a is not', run: ask },
      { keys: ['escape'], help: 'clear the filter', run: () => this.setFilter('') },
      ...this.movingKeys(),
    ];
  }

  /** Keys may come with no drawing between them, so the cursor is first told of the rows. */
  movingKeys(): Binding[] {
    return this.cursor.keys().map((binding) => ({
      ...binding,
      run: (nth) => {
        this.cursor.of(this.rows);
        binding.run(nth);
      },
    }));
  }

  /** While time moves, each drawing looks a little further. While it stands still, the search need not wait for them. */
  private *searching(): Work {
    const { player } = this.desk;
    while (this.sieve?.hasSeenAll === false && !player.moving && !player.closing) {
      this.sieve.catchUp();
      this.desk.changed();
      yield;
    }
    this.isSearching = false;
  }

  private seek(rows: Rows<Item>): Rows<Item> {
    if (!this.seeksScene) return rows;
    this.seeksScene = false;
    const { sceneStart } = this.source.ring();
    let index = rows.end;
    while (index > rows.first && (this.sieve?.sourceIndex(index - 1) ?? index - 1) >= sceneStart) index--;
    this.cursor.of(rows);
    this.cursor.startAt(index);
    return rows;
  }
}
