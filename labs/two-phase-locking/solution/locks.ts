import { deferred, type Host } from 'hoplab/host';

type Mode = 'shared' | 'exclusive';

interface Request {
  id: string;
  mode: Mode;
  lock: Lock;
  answer(granted: boolean): void;
}

interface Lock {
  holders: Map<string, Mode>;
  queue: Request[];
}

export class Locks {
  private readonly locks = new Map<string, Lock>();
  private readonly waiting = new Map<string, Request>();

  constructor(private readonly host: Host) {}

  async acquire(id: string, key: string, mode: Mode): Promise<boolean> {
    const lock: Lock = this.locks.get(key) ?? { holders: new Map(), queue: [] };
    this.locks.set(key, lock);
    const held = lock.holders.get(id);
    if (held === 'exclusive' || held === mode) return true;

    const { promise, resolve } = deferred<boolean>();
    const request = { id, mode, lock, answer: resolve };
    // A promotion goes first, since those in the queue are waiting for its shared lock.
    if (held) lock.queue.unshift(request);
    else lock.queue.push(request);
    this.waiting.set(id, request);
    this.serve(lock);
    if (this.waitsForItself(id)) {
      this.host.log(id, 'would close a cycle at', key);
      this.answer(request, false);
    }
    return promise;
  }

  releaseAll(id: string): void {
    const request = this.waiting.get(id);
    if (request) this.answer(request, false);
    for (const lock of this.locks.values()) {
      lock.holders.delete(id);
      this.serve(lock);
    }
  }

  status(): object[] {
    return [...this.locks].map(([key, { holders, queue }]) => ({
      key,
      holders: [...holders].map(([id, mode]) => `${id} ${mode}`),
      queue: queue.map(({ id, mode }) => `${id} ${mode}`),
    }));
  }

  /** Those that hold the lock, or are ahead in its queue, in a mode that conflicts. */
  private blockers(request: Request): string[] {
    const { holders, queue } = request.lock;
    const holding = [...holders].map(([id, mode]) => ({ id, mode }));
    const ahead = queue.slice(0, queue.indexOf(request));
    return [...holding, ...ahead]
      .filter(({ id, mode }) => id !== request.id && (mode === 'exclusive' || request.mode === 'exclusive'))
      .map(({ id }) => id);
  }

  private serve(lock: Lock): void {
    for (const request of [...lock.queue]) {
      if (this.blockers(request).length > 0) continue;
      lock.holders.set(request.id, request.mode);
      this.answer(request, true);
    }
  }

  private answer(request: Request, granted: boolean): void {
    const { queue } = request.lock;
    queue.splice(queue.indexOf(request), 1);
    this.waiting.delete(request.id);
    request.answer(granted);
  }

  private waitsForItself(start: string): boolean {
    const reached = new Set([start]);
    for (const id of reached) {
      const request = this.waiting.get(id);
      const blockers = request ? this.blockers(request) : [];
      if (blockers.includes(start)) return true;
      for (const blocker of blockers) reached.add(blocker);
    }
    return false;
  }
}
