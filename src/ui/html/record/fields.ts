import { describeField, describeLayer, mapLines } from '../../../wire/dissect/describe.ts';
import type { Layer } from '../../../wire/dissect/dissect.ts';
import type { Field } from '../../../wire/dissect/layer.ts';
import { Interner } from './interner.ts';

/** The lines of decoded frames. Most come again and again, so each is put into words and kept only once. */
export class FieldLines {
  private readonly lines = new Interner<string>();
  /** The lines' indexes, by a field's depth, then its label, and then what it shows. */
  private readonly known: Map<string, Map<Field['value'], number>>[] = [];

  get all(): string[] {
    return this.lines.values;
  }

  /** As indexes into `all`. */
  of(layers: readonly Layer[]): number[] {
    return mapLines(
      layers,
      (layer) => this.keep(describeLayer(layer)),
      (field, depth) => this.indexOf(field, depth),
    );
  }

  private indexOf(field: Field, depth: number): number {
    const byLabel = (this.known[depth] ??= new Map());
    let byValue = byLabel.get(field.label);
    if (!byValue) byLabel.set(field.label, (byValue = new Map()));
    const shown = field.display ?? field.value;
    let index = byValue.get(shown);
    if (index === undefined) byValue.set(shown, (index = this.keep(describeField(field, depth))));
    return index;
  }

  private keep(line: string): number {
    return this.lines.indexOf(line, line);
  }
}
