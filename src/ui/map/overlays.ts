import type { Mark, Marks, Overlay } from '../../feature/feature.ts';
import { FAINT } from '../../text/grid.ts';
import { messageOf } from '../../text/words.ts';
import type { PacketLog } from '../record/packets.ts';
import type { Desk } from '../view.ts';
import { Live } from '../widgets/live.ts';
import type { Span } from '../widgets/pane.ts';
import { BAD, NOTICE } from '../widgets/theme.ts';
import type { Atlas } from './atlas.ts';

interface Shown {
  readonly marks: Marks;
  readonly title: readonly Span[];
}

/** Where a packet has been. */
function trailOf(packets: PacketLog, id: number): Overlay {
  const marks = (): Marks => {
    const [nodes, segments] = [new Map<string, Mark>(), new Map<string, Mark>()];
    for (const sighting of packets.journeyOf(id)) {
      const { place } = sighting;
      if ('route' in sighting) {
        nodes.set(place, { group: 'its way', label: sighting.route ? undefined : 'delivered' });
      } else if (sighting.port) {
        nodes.set(place, { group: 'its way', ...nodes.get(place) });
        segments.set(sighting.port.segment.name, { group: 'its way' });
      } else {
        for (const places of [nodes, segments])
          places.set(place, { group: 'lost', label: sighting.drop!.reason.name });
      }
    }
    return { nodes, segments };
  };
  return { name: `packet #${id}`, applies: () => true, marks };
}

/** Which of the features' overlays lies over the map, and what was answered to its question. */
export class Overlays {
  private chosen: string | undefined;
  private followed: number | undefined;
  private readonly answers = new Map<string, string>();
  private readonly live: Live<Shown>;

  constructor(
    private readonly desk: Desk,
    private readonly atlas: Atlas,
  ) {
    this.live = new Live(desk.player);
  }

  cycle(by: 1 | -1): void {
    const names = [undefined, ...this.all().map(({ name }) => name)];
    this.chosen = names.at((names.indexOf(this.chosen) + by) % names.length);
    const next = names.at((names.indexOf(this.chosen) + 1) % names.length);
    this.desk.say(`${this.chosen ?? 'no overlay'}; next is ${next ?? 'none'}`);
  }

  clear(): void {
    this.chosen = undefined;
  }

  ask(): void {
    const { name, argument } = this.current() ?? {};
    if (name === undefined || argument === undefined)
      return this.desk.say('this overlay asks nothing; o changes it');
    this.desk.ask({
      label: `${name}, which ${argument}?`,
      answer: (line) => this.answers.set(name, line),
    });
  }

  look(): Shown {
    const overlay = this.current();
    if (!overlay) return { marks: {}, title: [] };
    const { name, argument } = overlay;
    const answer = this.answers.get(name) ?? '';
    const title: Span = [`${name} ${answer && `${answer} `}`, NOTICE];
    if (argument !== undefined && answer === '') {
      return { marks: {}, title: [title, [`v chooses the ${argument} `, FAINT, () => this.ask()]] };
    }
    const node = this.atlas.node ?? '';
    return this.live.get(`${name}\n${node}\n${answer}`, () => {
      try {
        return { marks: overlay.marks(this.desk.player.world, node, answer), title: [title] };
      } catch (error) {
        return { marks: {}, title: [title, [`${messageOf(error)} `, BAD]] };
      }
    });
  }

  /** A packet that has just been chosen for following takes the place of any other overlay. */
  private current(): Overlay | undefined {
    const { followed } = this.atlas;
    if (followed !== this.followed) this.chosen = this.all().at(-1)!.name;
    this.followed = followed;
    return this.chosen === undefined ? undefined : this.all().find(({ name }) => name === this.chosen);
  }

  private all(): Overlay[] {
    const { world, recorder } = this.desk.player;
    const { followed } = this.atlas;
    return [
      // Apps are registered last, and are what their topologies are about.
      ...world.features
        .toReversed()
        .flatMap(({ overlays = [] }) => overlays)
        .filter((overlay) => overlay.applies(world)),
      recorder.traffic.overlay(),
      ...(followed === undefined ? [] : [trailOf(recorder.packets, followed)]),
    ];
  }
}
