// The reads that `check eventual` and `check durable` make. A store that has just been mended, or in which a write
// is still on its way, has done nothing wrong, so they give it time.
import { judgeDurability } from '../../../check/durable.ts';
import { byKey, type History, isUpdate, type Operation } from '../../../check/history.ts';
import { agree } from '../../../check/levels/eventual.ts';
import { type LabContext, StepError } from '../../../feature/command.ts';
import type { LiveNode } from '../../../feature/world.ts';
import { groupBy } from '../../../sim/group-by.ts';
import { formatDuration, MILLISECOND, SECOND } from '../../../sim/time.ts';
import type { KvRequest, Session, Sessions } from './sessions.ts';
import { clientNodesOf } from './store.ts';

const READERS = 8;
/** How long a read is tried for, and how long replicas may take to agree. */
const PATIENCE = 30 * SECOND;
/** A single try can use up all of the patience. */
const FEWEST_TRIES = 3;
const FIRST_PAUSE = 250 * MILLISECOND;
const LONGEST_PAUSE = 4 * SECOND;

interface FinalReads {
  /** The clients' history, with the reads that count. */
  readonly history: History;
  /** Why they do not cover every key. */
  readonly trouble: string | undefined;
}

interface Round {
  /** By key. */
  readonly answers: Map<string, Operation[]>;
  /** Why a read was never answered. The rest were then not tried. */
  readonly trouble: string | undefined;
}

function pauseAfter(tries: number): number {
  return Math.min(tries * FIRST_PAUSE, LONGEST_PAUSE);
}

export class FinalReader {
  /** How many operations there had been when the check began. */
  private readonly before: number;
  private readonly keys: readonly string[];
  private turn = 0;

  constructor(
    private readonly context: LabContext,
    private readonly sessions: Sessions,
  ) {
    const updates = sessions.history.filter((each) => isUpdate(each) && each.outcome !== 'failed');
    this.keys = [...new Set(updates.map(({ key }) => key))];
    this.before = sessions.recorder.history.length;
    if (this.runningNodes().length === 0) throw new StepError('every node that the clients run on is down');
  }

  /** Reads each key from each of its replicas, and again while they differ. */
  async fromEveryReplica(): Promise<FinalReads> {
    const { answers, trouble, differing } = await this.untilAgreed(this.keys);
    const written = new Set(
      this.sessions.recorder.history
        .slice(this.before)
        .filter(isUpdate)
        .map(({ key }) => key),
    );
    const busy = differing.filter((key) => written.has(key));
    for (const key of busy) answers.delete(key);
    const unsettled =
      busy.length > 0 ? `\`${busy[0]}\` is still being written, so it cannot settle` : undefined;
    return { history: this.historyWith(answers), trouble: trouble ?? unsettled };
  }

  /** Reads each key as any client would. A write that seems lost is looked for once more, when its replicas agree. */
  async asClient(): Promise<FinalReads> {
    const { answers, trouble } = await this.read(this.keys, false);
    const suspects = byKey(this.historyWith(answers))
      .filter((part) => judgeDurability(part).verdict === 'invalid')
      .map(([{ key }]) => key);
    if (suspects.length > 0 && trouble === undefined) {
      const replicas = await this.untilAgreed(suspects);
      const settled = replicas.trouble ? [] : suspects.filter((key) => !replicas.differing.includes(key));
      for (const [key, reads] of (await this.read(settled, false)).answers) answers.set(key, reads);
    }
    return { history: this.historyWith(answers), trouble };
  }

  /** Gives each key's last round, and the keys whose replicas differed to the end. */
  private async untilAgreed(keys: readonly string[]): Promise<Round & { differing: readonly string[] }> {
    const { world, scope } = this.context;
    const answers = new Map<string, Operation[]>();
    let differing = keys;
    let deadline: number | undefined;
    for (let rounds = 1; ; rounds++) {
      const last = world.sim.now >= (deadline ?? Infinity);
      const round = await this.read(differing, true);
      for (const key of differing) answers.delete(key);
      differing = [...round.answers].flatMap(([key, reads]) =>
        reads.every((read) => agree(read, reads[0])) ? [] : key,
      );
      // A difference counts only once the store has had its time.
      for (const [key, reads] of round.answers) if (last || !differing.includes(key)) answers.set(key, reads);
      if (last || round.trouble !== undefined || differing.length === 0)
        return { answers, trouble: round.trouble, differing };
      deadline ??= world.sim.now + PATIENCE;
      await scope.sleep(pauseAfter(rounds));
    }
  }

  private async read(keys: readonly string[], fromEach: boolean): Promise<Round> {
    const { world, scope } = this.context;
    const { store, recorder } = this.sessions;
    const { members } = store.deploy(world.plan)!;
    const requests = keys.flatMap((key) => {
      const replicas = fromEach ? (store.replicas?.(key, world) ?? members) : [undefined];
      return replicas.map((replica): KvRequest => ({ kind: 'read', key, replica, final: true }));
    });
    const answered: Operation[] = [];
    let trouble: string | undefined;
    let next = 0;

    const runReader = async (): Promise<void> => {
      let session: Session | undefined;
      while (next < requests.length && trouble === undefined) {
        const request = requests[next++];
        const began = world.sim.now;
        for (let tries = 1; trouble === undefined; tries++) {
          session ??= this.openSession();
          const place = recorder.history.length;
          const { error } = (await session?.perform(request)) ?? {
            error: 'every node that the clients run on is down',
          };
          if (error === undefined) {
            answered.push(recorder.history[place]);
            break;
          }
          // The fault may lie with this client's connections, or with its node.
          session?.process.stop();
          session = undefined;
          if (tries < FEWEST_TRIES || world.sim.now - began < PATIENCE) await scope.sleep(pauseAfter(tries));
          else trouble ??= unanswered(request, error);
        }
      }
      session?.process.stop();
    };

    await Promise.all(Array.from({ length: Math.min(READERS, requests.length) }, runReader));
    return { answers: groupBy(answered, ({ key }) => key), trouble };
  }

  /** The nodes take turns. */
  private openSession(): Session | undefined {
    const running = this.runningNodes();
    return running.length > 0 ? this.sessions.fresh(running[this.turn++ % running.length]) : undefined;
  }

  private runningNodes(): LiveNode[] {
    const { world } = this.context;
    const nodes = clientNodesOf(this.sessions.store, world.plan).map((name) => world.node(name));
    return nodes.filter((node) => node.kernel);
  }

  private historyWith(answers: Round['answers']): History {
    const counted = new Set([...answers.values()].flat());
    return this.sessions.recorder.history.filter((each) => !each.final || counted.has(each));
  }
}

function unanswered({ key, replica }: KvRequest, error: string): string {
  const source = replica === undefined ? '' : ` from ${replica}`;
  return `the final read of \`${key}\`${source} failed for ${formatDuration(PATIENCE)}: ${error}`;
}
