import type { Point, Style } from '../../text/grid.ts';
import { printableLine } from '../../text/printable.ts';
import { abbreviate, widthOf } from '../../text/width.ts';
import { clamp } from '../widgets/list.ts';
import { isInside, type Pane, type Rect } from '../widgets/pane.ts';
import { Room, type Spot, type Wire } from './scene.ts';

const LONGEST_NOTE = 24;

/** A word that comes three times or more in a row is written once, as in the AS path `64500 65002×3`. */
function shortened(words: string): string {
  const text = printableLine(words).replace(
    /(?<!\S)(\S+)(?: \1(?!\S)){2,}/g,
    (all, word: string) => `${word}×${all.split(' ').length}`,
  );
  return abbreviate(text, LONGEST_NOTE);
}

/** Puts words on the map near what they belong to, where they hide nothing; or at worst, a part of a line. */
export class Notes {
  private readonly room: Room;
  /** The cells of the nodes' names. */
  private readonly names: Room;

  constructor(private readonly pane: Pane) {
    this.room = new Room(pane.area);
    this.names = new Room(pane.area);
  }

  /** Keeps a cell for a sign, and gives whether no words or other sign had it. */
  spare({ x, y }: Point): boolean {
    return this.room.take({ x, y, width: 1 }, 0);
  }

  spareName(box: Rect): void {
    for (const room of [this.room, this.names]) room.take(box, 0);
  }

  /** By a node's label, or at the middle of a link. */
  add(target: Spot | Wire, words: string, style: Style, mayHide = true): void {
    const { x, y } = target;
    const box = 'box' in target ? target.box : undefined;
    const text = shortened(words);
    const width = widthOf(text);
    const middle = clamp(x - (width >> 1), 0, this.pane.width - width);
    const onRow = (row: number): Point[] =>
      [middle, x + 2, x - 1 - width].map((left) => ({ x: left, y: y + row }));
    const places = box
      ? [...onRow(1), { x: box.x + box.width + 1, y }, ...onRow(-1), { x: box.x - width - 1, y }]
      : [...onRow(0), onRow(-1)[0], onRow(1)[0]];
    // Beyond the end of a level link, words would seem to be its node's.
    const near = 'ends' in target && target.ends[0].y === target.ends[1].y ? places.toSpliced(1, 2) : places;
    const own = box ? near.filter((place) => !this.isByAnother({ ...place, width }, box)) : near;
    this.place(text, style, own, mayHide ? [...own.slice(box ? 1 : 0), ...near] : []);
  }

  /** On a wire, just clear of the label at one of its ends. */
  addAtEnd(wire: Wire, end: Spot, text: string, style: Style): void {
    const { box } = end;
    if (!box) return;
    const width = widthOf(text);
    const [dx, dy] = [wire.x - end.x, wire.y - end.y];
    if (wire.ends[0].y === wire.ends[1].y && !wire.bent) {
      const x = dx > 0 ? box.x + box.width + 1 : box.x - 1 - width;
      const places = [0, -1, 1].map((row) => ({ x, y: end.y + row }));
      return this.place(text, style, [], places);
    }
    const other = wire.bent ? wire : wire.ends[wire.ends[0] === end ? 1 : 0];
    const places = [1, 2]
      .filter((rows) => rows === 1 || rows < Math.abs(dy))
      .flatMap((rows) => {
        const y = end.y + Math.sign(other.y - end.y) * rows;
        const share = Math.min(0.35, rows / Math.abs(other.y - end.y));
        const x = Math.round(end.x + (other.x - end.x) * share);
        return [x + 1, x - width].map((left) => ({ x: left, y }));
      });
    const apart = places.filter((place) => this.room.isFree({ ...place, width }));
    this.place(text, style, apart, apart, 0);
  }

  /** Whether the words would stand over or under another node's name, and not this one's. */
  private isByAnother({ x, y, width }: Omit<Rect, 'height'>, box: Rect): boolean {
    if (y === box.y || (x < box.x + box.width && box.x < x + width)) return false;
    return !this.names.isFree({ x, y: box.y, width }, 0);
  }

  /** At the first of `blank` where nothing is drawn, or else the first of `any` that no other words have taken. */
  private place(text: string, style: Style, blank: readonly Point[], any: readonly Point[], gap = 1): void {
    const width = widthOf(text);
    const take = (place: Point): boolean => this.room.take({ ...place, width }, gap);
    const place = blank.find((each) => this.isBlank(each, width, gap) && take(each)) ?? any.find(take);
    if (place) this.pane.write(place.x, place.y, text, style);
  }

  private isBlank({ x, y }: Point, width: number, gap: number): boolean {
    const { characters, area } = this.pane;
    if (!isInside({ x, y }, area)) return false;
    const start = y * area.width + x;
    return characters.slice(Math.max(0, start - gap), start + width + gap).every((each) => each === ' ');
  }
}
