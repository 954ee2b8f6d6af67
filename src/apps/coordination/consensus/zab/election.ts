import {
  deferred,
  FailureDetector,
  type Host,
  majority,
  Messenger,
  type Timer,
} from '../../../../host/index.ts';
import type { History } from './history.ts';
import { compareRecency, ELECTION_PORT, type Recency, type ZabSettings } from './protocol.ts';

type PeerState = 'looking' | 'following' | 'leading';

interface Notice {
  readonly type: 'vote';
  readonly from: string;
  readonly state: PeerState;
  readonly vote: string | undefined;
  readonly recency: Recency;
  /** Whom the sender can hear. A server that can speak but not hear must not win. */
  readonly hears: readonly string[];
}

/** News that comes within this many milliseconds goes out in one notice. */
const ANNOUNCE_DELAY = 5;

/**
 * Phase 0: finds a server with the most recent history that a majority can reach. It need not be right for
 * Zab to be safe, as discovery checks the choice.
 */
export class Election {
  state: PeerState = 'looking';
  /** While looking, whom it would have; then, the leader. */
  vote: string | undefined;
  private readonly notices = new Map<string, Notice>();
  private readonly messenger: Messenger<Notice>;
  private readonly detector: FailureDetector;
  private readonly announcement: Timer;
  private readonly settling: Timer;
  private outcome = deferred<string>();

  constructor(
    private readonly host: Host,
    private readonly settings: ZabSettings,
    private readonly history: History,
  ) {
    this.messenger = new Messenger(host, {
      port: ELECTION_PORT,
      transport: 'udp',
      receive: (notice, from) => settings.members.includes(from) && this.receive(notice),
    });
    this.detector = new FailureDetector(host, {
      peers: [],
      timeout: settings.timeout,
      onSuspect: (peer) => {
        this.notices.delete(peer);
        this.reconsider();
      },
    });
    this.announcement = host.timer(() => this.announce());
    this.settling = host.timer(() => this.decide(this.vote!));
  }

  /** Resolves with the leader's name. */
  run(): Promise<string> {
    this.outcome = deferred();
    this.state = 'looking';
    this.vote = undefined;
    this.reconsider();
    this.announce();
    return this.outcome.promise;
  }

  private notice(hears: readonly string[]): Notice {
    const { state, vote, history } = this;
    return { type: 'vote', from: this.host.name, state, vote, recency: history.recency, hears };
  }

  private announce(): void {
    const others = this.settings.members.filter((member) => member !== this.host.name);
    this.messenger.sendAll(others, this.notice([...this.notices.keys()]));
    this.announcement.restart(this.settings.heartbeat);
  }

  private receive(notice: Notice): void {
    const { from } = notice;
    if (this.state !== 'looking') {
      if (notice.state === 'looking') this.messenger.send(from, this.notice([from]));
      return;
    }
    if (!this.notices.has(from)) this.announcement.restart(ANNOUNCE_DELAY);
    this.notices.set(from, notice);
    this.detector.watch(from);
    this.detector.heard(from);
    this.reconsider();
  }

  private reconsider(): void {
    const { name } = this.host;
    const needed = majority(this.settings.members.length);
    const inTouch = [...this.notices.values()].filter(({ hears }) => hears.includes(name));
    const sitting = this.best(inTouch.filter(({ state }) => state === 'leading'));
    if (sitting !== undefined) return this.decide(sitting);

    const candidates = inTouch.filter(({ from, vote }) => vote === from);
    if (inTouch.length + 1 >= needed) candidates.push(this.notice([]));
    const vote = this.best(candidates);
    if (vote !== this.vote) {
      this.vote = vote;
      this.settling.stop();
      this.announcement.restart(ANNOUNCE_DELAY);
    }
    // With a majority it still waits a moment, in case a better candidate speaks up.
    const support = 1 + inTouch.filter((notice) => notice.vote === vote).length;
    if (vote !== undefined && support >= needed) this.settling.start(this.settings.heartbeat);
    else this.settling.stop();
  }

  /** The most recent history wins, and then the later place among the members. */
  private best(candidates: readonly Notice[]): string | undefined {
    const id = ({ from }: Notice): number => this.settings.members.indexOf(from);
    return candidates.toSorted((a, b) => compareRecency(a.recency, b.recency) || id(a) - id(b)).at(-1)?.from;
  }

  private decide(leader: string): void {
    this.state = leader === this.host.name ? 'leading' : 'following';
    this.vote = leader;
    this.announcement.stop();
    this.settling.stop();
    for (const peer of this.settings.members) this.detector.forget(peer);
    this.notices.clear();
    this.outcome.resolve(leader);
  }
}
