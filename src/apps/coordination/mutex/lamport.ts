// Lamport (1978): every member keeps the same queue of requests, in the order of their timestamps.
// 3(N-1) messages an entry. It relies on each sender's messages arriving in order, as they do over TCP.
import {
  compareStamps,
  deferred,
  type Host,
  LamportClock,
  Messenger,
  type Stamp,
} from '../../../host/index.ts';
import type { Lock, LockSettings } from './interface.ts';

interface Message {
  readonly type: 'request' | 'ack' | 'release';
  readonly time: number;
}

export function lamport(host: Host, { members, port }: LockSettings): Lock {
  const others = members.filter((member) => member !== host.name);
  const clock = new LamportClock(host.name);
  const queue: Stamp[] = [];
  const requestOf = new Map<string, Stamp>();
  let mine: Stamp | undefined;
  /** Those who have sent nothing later than our request, and so might still send an earlier one. */
  let awaited = new Set<string>();
  let myTurn = deferred();

  const messenger = new Messenger<Message>(host, {
    port,
    receive({ type, time }, from) {
      clock.receive(time);
      if (mine && compareStamps([time, from], mine) > 0) awaited.delete(from);
      if (type === 'request') {
        enqueue([time, from]);
        messenger.send(from, { type: 'ack', time: clock.tick() });
      } else if (type === 'release') {
        dequeue(from);
      }
      enterIfAllowed();
    },
  });

  function enqueue(request: Stamp): void {
    // Any request that its member still has here is from before a crash.
    dequeue(request[1]);
    requestOf.set(request[1], request);
    const before = queue.findLastIndex((queued) => compareStamps(queued, request) < 0);
    queue.splice(before + 1, 0, request);
  }

  function dequeue(member: string): void {
    const request = requestOf.get(member);
    if (request) queue.splice(queue.indexOf(request), 1);
    requestOf.delete(member);
  }

  function enterIfAllowed(): void {
    if (mine && queue[0] === mine && awaited.size === 0) myTurn.resolve();
  }

  return {
    acquire() {
      mine = clock.stamp();
      awaited = new Set(others);
      myTurn = deferred();
      enqueue(mine);
      messenger.sendAll(others, { type: 'request', time: mine[0] });
      enterIfAllowed();
      return myTurn.promise;
    },
    release() {
      mine = undefined;
      dequeue(host.name);
      messenger.sendAll(others, { type: 'release', time: clock.tick() });
    },
    status: () => ({
      clock: clock.time,
      awaited: [...awaited],
      queue: queue.map(([time, node]) => ({ time, node })),
    }),
  };
}
