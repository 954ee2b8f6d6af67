import { type Host, Messenger } from 'hoplab/host';

interface Settings {
  members: string[];
  ids: Map<string, number>;
  port: number;
}

interface Message {
  type: 'election' | 'answer' | 'coordinator';
}

const ANSWER_TIMEOUT = 500;
const HEARTBEAT = 500;
const SILENCE = 4 * HEARTBEAT;

export default function (host: Host, { members, ids, port }: Settings) {
  const outranks = (a: string, b: string) => ids.get(a)! > ids.get(b)!;
  const higher = members.filter((member) => outranks(member, host.name));
  const lower = members.filter((member) => outranks(host.name, member));
  let leader: string | undefined;

  const unanswered = host.timer(win);
  /** Runs out when no coordinator is heard: neither the old one, nor a new one after an answer. */
  const silence = host.timer(elect);

  const messenger = new Messenger<Message>(host, {
    port,
    transport: 'udp',
    receive({ type }, from) {
      if (type === 'election') {
        messenger.send(from, { type: 'answer' });
        if (leader === undefined) elect();
      } else if (type === 'answer') {
        unanswered.stop();
        silence.restart(SILENCE);
      } else if (leader === undefined || !outranks(leader, from)) {
        unanswered.stop();
        silence.restart(SILENCE);
        follow(from);
      }
    },
  });

  function follow(member: string | undefined): void {
    if (member !== leader) host.emit('leader', member);
    leader = member;
  }

  function elect(): void {
    if (unanswered.running) return;
    follow(undefined);
    messenger.sendAll(higher, { type: 'election' });
    unanswered.restart(ANSWER_TIMEOUT);
  }

  function win(): void {
    silence.stop();
    follow(host.name);
    announce();
  }

  /** The announcement is also the heartbeat, so it reaches a rival as soon as a partition ends. */
  function announce(): void {
    if (leader === host.name) messenger.sendAll(lower, { type: 'coordinator' });
  }

  host.every(HEARTBEAT, announce);
  elect();
  return { elect };
}
