import type { Marks, Overlay } from '../../feature/feature.ts';
import { PLAIN } from '../../text/grid.ts';
import { messageOf } from '../../text/words.ts';
import type { Desk } from '../view.ts';
import { Live } from '../widgets/live.ts';
import type { Span } from '../widgets/pane.ts';
import { completeFrom } from '../widgets/prompt.ts';
import { BAD, NOTICE } from '../widgets/theme.ts';
import type { Atlas } from './atlas.ts';
import { trailOf } from './trail.ts';

interface Shown {
  readonly marks: Marks;
  readonly title: readonly Span[];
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
    const { world } = this.desk.player;
    const names = [
      undefined,
      ...this.all()
        .filter((overlay) => overlay.applies(world))
        .map(({ name }) => name),
    ];
    this.chosen = names.at((names.indexOf(this.chosen) + by) % names.length);
    const next = names.at((names.indexOf(this.chosen) + 1) % names.length);
    this.desk.say(`${this.chosen ?? 'no overlay'}; next is ${next ?? 'none'}`);
  }

  /** With an empty `answer` the overlay takes its own first choice. */
  choose(name: string | undefined, answer = ''): void {
    this.followed = this.atlas.followed;
    this.chosen = name;
    if (name !== undefined) this.answers.set(name, answer);
  }

  ask(): void {
    const overlay = this.current();
    if (overlay?.argument === undefined)
      return this.desk.say('This overlay takes no value. o shows the next.');
    this.desk.ask({
      label: `${overlay.name}, which ${overlay.argument}?`,
      complete: completeFrom(() => overlay.choices?.(this.desk.player.world) ?? []),
      answer: (line) => this.answers.set(overlay.name, line),
    });
  }

  look(): Shown {
    const overlay = this.current();
    if (!overlay) return { marks: {}, title: [] };
    const given = this.answers.get(overlay.name) ?? '';
    const node = this.atlas.node ?? '';
    return this.live.get(`${overlay.name}\n${node}\n${given}`, () => this.lookAt(overlay, node, given));
  }

  /** Whenever there is nothing to see, the title says why. */
  private lookAt(overlay: Overlay, node: string, given: string): Shown {
    const { world } = this.desk.player;
    const { name, argument } = overlay;
    const answer = given || (overlay.choices?.(world).at(0) ?? '');
    const title: Span = [`${name} ${answer && `${answer} `}`, NOTICE];
    if (argument !== undefined && answer === '') {
      const lack = overlay.choices
        ? `no ${argument} is in use yet; v names one `
        : `v chooses the ${argument} `;
      return { marks: {}, title: [title, [lack, PLAIN, () => this.ask()]] };
    }
    try {
      const marks = overlay.marks(world, node, answer);
      const isBlank = !marks.nodes?.size && !marks.segments?.size;
      const remark = marks.remark ?? (isBlank ? 'nothing to mark at this moment' : undefined);
      return { marks, title: remark === undefined ? [title] : [title, [`${remark} `, PLAIN]] };
    } catch (error) {
      return { marks: {}, title: [title, [`${messageOf(error)} `, BAD]] };
    }
  }

  /** A packet that has just been chosen for following takes the place of any other overlay. */
  private current(): Overlay | undefined {
    const { followed } = this.atlas;
    if (followed !== this.followed) this.chosen = this.all().at(-1)!.name;
    this.followed = followed;
    const { world } = this.desk.player;
    return this.all().find((overlay) => overlay.name === this.chosen && overlay.applies(world));
  }

  private all(): Overlay[] {
    const { world, recorder } = this.desk.player;
    const { followed } = this.atlas;
    return [
      // Apps are registered last, and are what their topologies are about.
      ...world.features.toReversed().flatMap(({ overlays = [] }) => overlays),
      recorder.traffic.overlay(),
      ...(followed === undefined ? [] : [trailOf(recorder.packets, followed)]),
    ];
  }
}
