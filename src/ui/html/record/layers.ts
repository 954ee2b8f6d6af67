import { ADDRESSES, type Cue, overlayIn } from '../../../feature/cue.ts';
import type { Marks, Overlay } from '../../../feature/feature.ts';
import type { World } from '../../../feature/world.ts';
import { printableLine } from '../../../text/printable.ts';
import { messageOf } from '../../../text/words.ts';
import { type Instant, type Layer, type LayerState, partKey } from '../data.ts';

const MOST_MARKS = 200_000;

interface Watched {
  readonly look: () => Marks;
  readonly states: LayerState[];
  latest: string;
}

function listed({ nodes, segments }: Marks): LayerState['marks'] {
  return [
    ...[...(nodes ?? [])].map(([node, mark]) => [partKey({ node }), mark] as const),
    ...[...(segments ?? [])].map(([segment, mark]) => [partKey({ segment }), mark] as const),
  ].map(([part, mark]) => [part, { ...mark, label: mark.label && printableLine(mark.label) }]);
}

/** The dashboard's overlays through time: those that ask nothing, and those that a caption names. */
export class Layers {
  private readonly watched = new Map<string, Watched>();
  private readonly overlays: readonly Overlay[];
  private count = 0;

  constructor(
    private readonly world: World,
    private readonly linkLoad: Overlay,
  ) {
    this.overlays = world.features.toReversed().flatMap(({ overlays = [] }) => overlays);
  }

  /** Watches the overlay that a caption names, from now on. Gives the layer's name. */
  watch({ view, detail, node }: Cue): string | undefined {
    if (view !== 'map' || detail === '') return undefined;
    const { name, value } = overlayIn(detail, this.overlays);
    if (name === ADDRESSES) return name;
    const overlay = [...this.overlays, this.linkLoad].find(
      (each) => each.name === name && each.applies(this.world),
    );
    if (!overlay) return undefined;
    const at = node ?? this.world.nodes.keys().next().value!;
    const title = [name, value, isAboutAll(overlay) || node === undefined ? '' : `at ${node}`]
      .filter(Boolean)
      .join(' ');
    this.add(title, () => {
      const answer = value || (overlay.choices?.(this.world).at(0) ?? '');
      const lacks = overlay.argument !== undefined && answer === '';
      return lacks
        ? { remark: `no ${overlay.argument} is in use yet` }
        : overlay.marks(this.world, at, answer);
    });
    return title;
  }

  sample(at: Instant): void {
    const { world, watched } = this;
    if (this.count > MOST_MARKS) return;
    for (const overlay of this.overlays) {
      if (isAboutAll(overlay) && !watched.has(overlay.name) && overlay.applies(world))
        this.add(overlay.name, () => overlay.marks(world, '', ''));
    }
    for (const layer of watched.values()) {
      const seen = marksOrNone(layer);
      const [marks, remark] = [listed(seen), seen.remark && printableLine(seen.remark)];
      const written = JSON.stringify(marks) + (remark ?? '');
      if (written === layer.latest) continue;
      layer.latest = written;
      layer.states.push({ ...at, marks, remark });
      this.count += marks.length;
    }
    // From here on the layers are blank, rather than out of date.
    if (this.count > MOST_MARKS) for (const { states } of watched.values()) states.push({ ...at, marks: [] });
  }

  get leftOut(): string[] {
    return this.count > MOST_MARKS ? [`The map's layers end early, after ${MOST_MARKS} marks.`] : [];
  }

  toData(): Layer[] {
    return [...this.watched].flatMap(([name, { states }]) => (states.length > 0 ? { name, states } : []));
  }

  private add(name: string, look: () => Marks): void {
    if (!this.watched.has(name)) this.watched.set(name, { look, states: [], latest: '[]' });
  }
}

/** Whether its `marks` takes neither the selected node nor an answer. */
function isAboutAll(overlay: Overlay): boolean {
  return overlay.argument === undefined && overlay.marks.length < 2;
}

/** An overlay refuses when it has nothing to show, as for a node that has crashed. */
function marksOrNone({ look }: Watched): Marks {
  try {
    return look();
  } catch (error) {
    return { remark: messageOf(error) };
  }
}
