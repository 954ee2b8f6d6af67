// The checker: whom each living member takes for the leader.
import { requireSystem } from '../../../feature/setting.ts';
import type { World } from '../../../feature/world.ts';
import { MESSAGE, PROGRAM_EMITTED } from '../../../host/events.ts';
import { unpack } from '../../../host/index.ts';
import type { Process } from '../../../host/process.ts';
import type { Nanos } from '../../../sim/time.ts';
import { eventsOf } from '../../../sim/trace.ts';
import { judgeProperties, unknownVerdict, type PropertyVerdict } from '../../workload/properties.ts';
import { ELECTION, electionApp, idsOf } from './system.ts';

const FOLLOWS = eventsOf('election')<{ node: string; leader: string | null }>(
  'leader',
  ({ node, leader }) => {
    if (leader === null) return 'has no leader';
    return leader === node ? 'is the leader' : `follows ${leader}`;
  },
);

interface Opinion {
  readonly node: string;
  readonly id: number;
  readonly role: 'leader' | 'follower' | 'undecided' | 'down';
  readonly leader: string | null;
}

export interface ElectionVerdict extends PropertyVerdict {
  /** Null unless all agree. */
  readonly leader: string | null;
  /** The members that each take themselves for the leader. */
  readonly leaders: string[];
  readonly splitBrain: boolean;
}

/** Heartbeats and acknowledgements, which the textbooks' counts leave out. */
export function isUpkeep(type: string): boolean {
  return type === 'heartbeat' || type.endsWith(' reply');
}

class Poll {
  /** When an election's message was last sent, or a member last named a leader. */
  lastActivity: Nanos = 0;
  lastAnnouncement: Nanos = 0;
  /** By process, so that a member's opinion ends with its crash. */
  private readonly leaders = new WeakMap<Process, string | null>();

  constructor(private readonly world: World) {
    const { trace } = world.sim;
    trace.on(world.scope, MESSAGE, ({ time, data: { program, sent, type } }) => {
      if (program === 'election' && sent && !isUpkeep(type)) this.lastActivity = time;
    });
    trace.on(world.scope, PROGRAM_EMITTED, ({ time, place, data: { program, name, packed } }) => {
      if (program !== 'election' || name !== 'leader') return;
      const process = electionApp.on(world.node(place))!;
      const named = unpack(packed);
      const leader = typeof named === 'string' ? named : null;
      if (leader !== this.leaders.get(process)) trace.emit(place, FOLLOWS, { node: place, leader });
      this.leaders.set(process, leader);
      this.lastActivity = this.lastAnnouncement = time;
    });
  }

  opinions(): Opinion[] {
    return [...idsOf(requireSystem(ELECTION, this.world.plan))].map(([node, id]) => {
      const process = electionApp.on(this.world.node(node));
      if (!process?.scope.open) return { node, id, role: 'down', leader: null };
      const leader = this.leaders.get(process) ?? null;
      if (leader === null) return { node, id, role: 'undecided', leader };
      return { node, id, role: leader === node ? 'leader' : 'follower', leader };
    });
  }

  verdict(): ElectionVerdict {
    const living = this.opinions().filter(({ role }) => role !== 'down');
    const leaders = living.filter(({ role }) => role === 'leader').map(({ node }) => node);
    const agreement = disagreement(living, leaders);
    const [best] = living.toSorted((a, b) => b.id - a.id);
    const wrong = living.find(({ leader }) => leader !== null && leader !== best.node);
    const highest =
      wrong && `${wrong.node} takes ${wrong.leader} for the leader, but ${best.node} is the highest alive`;
    return {
      ...(living.length > 0 ? judgeProperties({ agreement, highest }) : unknownVerdict(agreement!)),
      leader: agreement ? null : living[0].leader,
      leaders,
      splitBrain: leaders.length > 1,
    };
  }
}

function disagreement(living: readonly Opinion[], leaders: readonly string[]): string | undefined {
  if (living.length === 0) return 'no member is alive';
  if (leaders.length > 1) return `split brain: ${leaders.join(' and ')} each lead`;
  const undecided = living.find(({ leader }) => leader === null);
  if (undecided) return `${undecided.node} has no leader`;
  const [first] = living;
  const other = living.find(({ leader }) => leader !== first.leader);
  return other && `${first.node} follows ${first.leader}, but ${other.node} follows ${other.leader}`;
}

export function pollOf(world: World): Poll {
  return new Poll(world);
}
