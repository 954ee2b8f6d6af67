import {
  compareStamps,
  DurableMap,
  type Host,
  ignoreHostError,
  majority,
  quorum,
  RpcClient,
  serveRpc,
  type Stamp,
} from 'hoplab/host';

interface Settings {
  acceptors: string[];
  proposers: string[];
  think: number;
}

interface Vote {
  promised: Stamp;
  accepted?: { ballot: Stamp; value: string };
}

/** A request was granted if the vote that comes back has promised its ballot. */
interface AcceptorApi {
  prepare(slot: number, ballot: Stamp): Vote;
  accept(slot: number, ballot: Stamp, value: string): Vote;
}

const ADDRESS = { port: 7400, transport: 'udp' } as const;

function runAcceptor(host: Host): void {
  const votes = new DurableMap<Vote>(host, 'votes');
  const voteOf = (slot: number): Vote => votes.get(String(slot)) ?? { promised: [0, ''] };
  serveRpc<AcceptorApi>(host, ADDRESS, {
    async prepare(slot, ballot) {
      if (compareStamps(ballot, voteOf(slot).promised) > 0) votes.set(String(slot), { ...voteOf(slot), promised: ballot });
      const promise = voteOf(slot);
      await votes.sync();
      return promise;
    },
    async accept(slot, ballot, value) {
      const allowed = compareStamps(ballot, voteOf(slot).promised) >= 0;
      if (allowed) votes.set(String(slot), { promised: ballot, accepted: { ballot, value } });
      const vote = voteOf(slot);
      await votes.sync();
      return vote;
    },
  });
}

export default function (host: Host, settings: Settings) {
  if (settings.acceptors.includes(host.name)) runAcceptor(host);
  const rpc = new RpcClient<AcceptorApi>(host, { ...ADDRESS, semantics: 'at-least-once', retry: 100, deadline: 500 });
  const acceptors = settings.acceptors.map((name) => rpc.to(name));
  let round = 0;

  function ask(ballot: Stamp, calls: Promise<Vote>[]): Promise<Vote[]> {
    return quorum(calls, majority(acceptors.length), ({ promised }) => {
      round = Math.max(round, promised[0]);
      return compareStamps(promised, ballot) === 0;
    });
  }

  async function attempt(slot: number, wish: string): Promise<string> {
    // With the life in it, a ballot is not used again after a crash.
    const ballot: Stamp = [++round, `${host.name}/${host.life}`];
    const promises = await ask(ballot, acceptors.map((acceptor) => acceptor.prepare(slot, ballot)));
    const found = promises.flatMap(({ accepted }) => accepted ?? []);
    found.sort((a, b) => compareStamps(b.ballot, a.ballot));
    const value = found[0]?.value ?? wish;
    await host.sleep(settings.think);
    await ask(ballot, acceptors.map((acceptor) => acceptor.accept(slot, ballot, value)));
    return value;
  }

  return {
    async propose(slot: number, wish: string): Promise<string> {
      for (;;) {
        const chosen = await attempt(slot, wish).catch(ignoreHostError);
        if (chosen !== undefined) return chosen;
        await host.sleep(host.random.integer(0, 4 * settings.think));
      }
    },
  };
}
