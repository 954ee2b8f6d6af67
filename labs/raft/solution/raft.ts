// Figure 2 of Ongaro and Ousterhout, "In Search of an Understandable Consensus Algorithm" (2014).
import { DurableLog, type Host, majority, Messenger } from 'hoplab/host';
import { type Answer, type Command, type Result, serveClients, type Settings, Store } from './service.ts';

interface Entry {
  term: number;
  command?: Command;
}

type Body =
  | { type: 'request-vote'; lastIndex: number; lastTerm: number }
  | { type: 'vote' }
  | { type: 'append'; previous: number; previousTerm: number; entries: Entry[]; committed: number }
  | { type: 'appended'; ok: boolean; index: number };
type Message = Body & { term: number };

/** An entry replaces all from its index on. */
type Saved = { term: number; votedFor?: string } | { index: number; entry: Entry };

const MOST_ENTRIES = 50;

export default function (host: Host, { members, heartbeat, timeout }: Settings) {
  const peers = members.filter((name) => name !== host.name);
  const needed = majority(members.length);
  const disk = new DurableLog<Saved>(host, 'raft');
  const log: Entry[] = [{ term: 0 }];
  let term = 0;
  let votedFor: string | undefined;
  let role: 'follower' | 'candidate' | 'leader' = 'follower';
  let leader: string | undefined;
  let committed = 0;
  const votes = new Set<string>();
  const next = new Map<string, number>();
  const matched = new Map<string, number>();
  const waiting = new Map<number, (answer: Answer) => void>();
  const store = new Store();
  const latest = new Map<string, { sequence: number; result: Result }>();

  const messenger = new Messenger<Message>(host, { port: 7411, transport: 'udp', receive });
  const election = host.timer(campaign);
  const lastIndex = () => log.length - 1;
  const postponeElection = () => election.restart(timeout * (1 + host.random.fraction()));

  function take(saved: Saved): void {
    if ('entry' in saved) log.splice(saved.index, Infinity, saved.entry);
    else ({ term, votedFor } = saved);
  }

  function save(saved: Saved): void {
    disk.append(saved);
    take(saved);
  }

  /** For a message that vouches for what is on disk. */
  async function sendWhenSaved(to: string, body: Body): Promise<void> {
    const message = { ...body, term };
    await disk.sync();
    messenger.send(to, message);
  }

  function campaign(): void {
    save({ term: term + 1, votedFor: host.name });
    role = 'candidate';
    leader = undefined;
    votes.clear();
    postponeElection();
    const request: Body = { type: 'request-vote', lastIndex: lastIndex(), lastTerm: log[lastIndex()].term };
    for (const peer of peers) void sendWhenSaved(peer, request);
  }

  function lead(): void {
    role = 'leader';
    leader = host.name;
    election.stop();
    matched.clear();
    for (const peer of peers) next.set(peer, log.length);
    // An entry of its own term lets it commit those of earlier terms (§5.4.2).
    void propose({ term });
  }

  function follow(): void {
    if (role === 'leader') postponeElection();
    role = 'follower';
    for (const answer of waiting.values()) answer({ done: false });
    waiting.clear();
  }

  function replicate(peer: string): void {
    const previous = next.get(peer)! - 1;
    const entries = log.slice(previous + 1, previous + 1 + MOST_ENTRIES);
    messenger.send(peer, { type: 'append', term, previous, previousTerm: log[previous].term, entries, committed });
  }

  async function propose(entry: Entry): Promise<void> {
    const index = log.length;
    save({ index, entry });
    peers.forEach(replicate);
    await disk.sync();
    if (role === 'leader' && term === entry.term) noteMatch(host.name, index);
  }

  function noteMatch(server: string, index: number): void {
    matched.set(server, Math.max(index, matched.get(server) ?? 0));
    const agreed = [...matched.values()].sort((a, b) => b - a)[needed - 1] ?? 0;
    if (log[agreed].term === term) commit(agreed);
  }

  function applyOnce(command: Command): Result {
    const earlier = latest.get(command.client);
    if (earlier && command.sequence <= earlier.sequence) return earlier.result;
    const result = store.perform(command);
    latest.set(command.client, { sequence: command.sequence, result });
    return result;
  }

  function commit(index: number): void {
    while (committed < index) {
      const entry = log[++committed];
      host.emit('decided', { slot: committed, value: entry });
      const result = entry.command ? applyOnce(entry.command) : null;
      waiting.get(committed)?.({ done: true, result });
      waiting.delete(committed);
    }
  }

  function onRequestVote(request: Message & { type: 'request-vote' }, from: string): void {
    const upToDate = (request.lastTerm - log[lastIndex()].term || request.lastIndex - lastIndex()) >= 0;
    if (!upToDate || (votedFor ?? from) !== from) return;
    save({ term, votedFor: from });
    postponeElection();
    void sendWhenSaved(from, { type: 'vote' });
  }

  function onAppend(append: Message & { type: 'append' }, from: string): Promise<void> {
    follow();
    leader = from;
    postponeElection();
    if (log[append.previous]?.term !== append.previousTerm)
      return sendWhenSaved(from, { type: 'appended', ok: false, index: Math.min(committed, append.previous - 1) });
    let index = append.previous;
    for (const entry of append.entries) if (log[++index]?.term !== entry.term) save({ index, entry });
    commit(Math.min(append.committed, index));
    return sendWhenSaved(from, { type: 'appended', ok: true, index });
  }

  function receive(message: Message, from: string): unknown {
    if (message.term > term) {
      save({ term: message.term });
      leader = undefined;
      follow();
    }
    if (message.term < term) return messenger.send(from, { type: 'appended', term, ok: false, index: 0 });
    if (message.type === 'request-vote') return onRequestVote(message, from);
    if (message.type === 'append') return onAppend(message, from);
    if (message.type === 'vote') return role === 'candidate' && votes.add(from).size + 1 >= needed && lead();
    if (role !== 'leader') return undefined;
    if (message.ok) noteMatch(from, message.index);
    next.set(from, Math.max(message.index, matched.get(from) ?? 0) + 1);
    return message.ok || replicate(from);
  }

  for (const saved of disk.replay()) take(saved);
  postponeElection();
  host.every(heartbeat, () => role === 'leader' && peers.forEach(replicate));
  serveClients(host, store, (command) => {
    if (role !== 'leader') return { done: false, leader };
    return new Promise<Answer>((answer) => {
      waiting.set(log.length, answer);
      void propose({ term, command });
    });
  });
  return { status: () => ({ role, leader, term, entries: lastIndex(), committed }) };
}
