import { deferred, FailureDetector, type Host, Messenger } from 'hoplab/host';

interface Message {
  type: 'request' | 'reply';
  time: number;
}

export default function (host: Host, { members, port }: { members: string[]; port: number }) {
  const others = members.filter((member) => member !== host.name);
  let clock = 0;
  /** The time of our own request, until we release the lock. */
  let mine: number | undefined;
  let awaited = new Set<string>();
  let entry = deferred();
  const putOff: string[] = [];

  const detector = new FailureDetector(host, { port: port + 1, peers: others, onSuspect: stopAwaiting });
  const messenger = new Messenger<Message>(host, {
    port,
    receive({ type, time }, from) {
      clock = Math.max(clock, time);
      if (type === 'reply') stopAwaiting(from);
      else if (askedBefore(time, from)) putOff.push(from);
      else messenger.send(from, { type: 'reply', time: clock });
    },
  });

  function askedBefore(time: number, member: string): boolean {
    return mine !== undefined && (mine < time || (mine === time && host.name < member));
  }

  function stopAwaiting(member: string): void {
    awaited.delete(member);
    if (awaited.size === 0) entry.resolve();
  }

  return {
    acquire(): Promise<void> {
      entry = deferred();
      mine = ++clock;
      awaited = new Set(detector.trusted(others));
      messenger.sendAll(awaited, { type: 'request', time: mine });
      if (awaited.size === 0) entry.resolve();
      return entry.promise;
    },
    release(): void {
      mine = undefined;
      messenger.sendAll(putOff.splice(0), { type: 'reply', time: clock });
    },
    status: () => ({ clock, mine, awaited: [...awaited], putOff }),
  };
}
