import type { Host } from '../guest/host.ts';
import type { Timer } from '../guest/time.ts';
import { Messenger } from './messenger.ts';

export interface FailureDetectorOptions {
  /** The UDP port of the heartbeats, the same on every node. Without one, the program calls `heard` itself. */
  readonly port?: number;
  /** The nodes to send heartbeats to and to watch. The node's own name is skipped. */
  readonly peers: Iterable<string>;
  /** Milliseconds between heartbeats: 500 by default. */
  readonly interval?: number;
  /** Milliseconds of silence after which a peer is suspected: four intervals by default. */
  readonly timeout?: number;
  readonly onSuspect?: (peer: string) => unknown;
  /** A suspected peer has been heard again. */
  readonly onRecover?: (peer: string) => unknown;
  /** A peer has started afresh since it was last heard, perhaps too quickly to be suspected. */
  readonly onRestart?: (peer: string) => unknown;
}

interface Heartbeat {
  readonly type: 'heartbeat';
  readonly life: number;
}

interface Watched {
  readonly silence: Timer;
  suspected: boolean;
  life: number | undefined;
}

/** Suspects a peer that falls silent. It can be wrong: a slow, paused or cut-off peer looks like a dead one. */
export class FailureDetector {
  private readonly watched = new Map<string, Watched>();
  private readonly messenger: Messenger<Heartbeat> | undefined;
  private readonly pulse: Timer | undefined;
  private readonly timeout: number;

  constructor(
    private readonly host: Host,
    private readonly options: FailureDetectorOptions,
  ) {
    const { port, peers, interval = 500, timeout = 4 * interval } = options;
    this.timeout = timeout;
    for (const peer of peers) this.watch(peer);
    if (port === undefined) return;
    this.messenger = new Messenger<Heartbeat>(host, {
      port,
      transport: 'udp',
      receive: (heartbeat, from) => this.heard(from, heartbeat?.life),
    });
    this.pulse = host.every(interval, () => this.beat());
    this.beat();
  }

  /** False for the node itself, and for any that is not watched. */
  suspects(peer: string): boolean {
    return this.watched.get(peer)?.suspected ?? false;
  }

  /** Those of `nodes` that are not suspected, in the same order. */
  trusted(nodes: readonly string[]): string[] {
    return nodes.filter((node) => !this.suspects(node));
  }

  /** Adds a peer, which is trusted until its first timeout. */
  watch(peer: string): void {
    if (peer === this.host.name || this.watched.has(peer)) return;
    const silence = this.host.after(this.timeout, () => {
      watched.suspected = true;
      this.options.onSuspect?.(peer);
    });
    const watched: Watched = { silence, suspected: false, life: undefined };
    this.watched.set(peer, watched);
  }

  forget(peer: string): void {
    this.watched.get(peer)?.silence.stop();
    this.watched.delete(peer);
  }

  close(): void {
    for (const peer of this.watched.keys()) this.forget(peer);
    this.pulse?.stop();
    this.messenger?.close();
  }

  private beat(): void {
    this.messenger!.sendAll(this.watched.keys(), { type: 'heartbeat', life: this.host.life });
  }

  /** A sign of life, such as a message of the program's own protocol. */
  heard(peer: string, life = 0): void {
    const watched = this.watched.get(peer);
    if (!watched) return;
    const { suspected, life: knownLife = life } = watched;
    watched.silence.restart(this.timeout);
    watched.suspected = false;
    watched.life = Math.max(life, knownLife);
    if (suspected) this.options.onRecover?.(peer);
    if (life > knownLife) this.options.onRestart?.(peer);
  }
}
