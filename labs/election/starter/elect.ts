import { type Host, Messenger } from 'hoplab/host';

interface Settings {
  members: string[];
  ids: Map<string, number>;
  port: number;
}

interface Message {
  type: 'election' | 'answer' | 'coordinator';
}

export default function (host: Host, { members, ids, port }: Settings) {
  const outranks = (a: string, b: string) => ids.get(a)! > ids.get(b)!;
  const higher = members.filter((member) => outranks(member, host.name));

  const messenger = new Messenger<Message>(host, {
    port,
    transport: 'udp',
    receive(message, from) {
      // TODO: answer a challenge, note an answer, and follow a coordinator.
      host.log(message.type, 'from', from);
    },
  });

  function elect(): void {
    messenger.sendAll(higher, { type: 'election' });
    // TODO: only if no one answers.
    host.emit('leader', host.name);
  }

  elect();
  // For the step `n1: elect`.
  return { elect };
}
