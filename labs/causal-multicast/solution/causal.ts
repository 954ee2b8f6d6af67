import { type Host, Messenger } from 'hoplab/host';

interface Message {
  id: string;
  text: string;
}

/** How many of each member's messages. */
type Vector = Record<string, number>;

type Data = { type: 'data'; sender: string; vector: Vector; message: Message };
type Packet = Data | { type: 'ask'; have: Vector };

/** Longer than any path takes, so that a message that is only slow is not asked for. */
const PATIENCE = 1000;

export default function (host: Host, { members }: { members: string[] }) {
  const others = members.filter((member) => member !== host.name);
  const delivered: Vector = Object.fromEntries(members.map((member) => [member, 0]));
  /** All that was delivered, in order, for members that have missed some. */
  const log: Data[] = [];
  let held: Data[] = [];

  function isNew({ sender, vector }: Data, have: Vector): boolean {
    return vector[sender] > have[sender];
  }

  function isNext({ sender, vector }: Data): boolean {
    if (vector[sender] !== delivered[sender] + 1) return false;
    return members.every((member) => member === sender || vector[member] <= delivered[member]);
  }

  function deliver(data: Data): void {
    delivered[data.sender]++;
    log.push(data);
    host.emit('deliver', data.message);
  }

  function arrive(data: Data): void {
    held.push(data);
    // One delivery may free any other held message.
    for (let next = held.find(isNext); next; next = held.find(isNext)) deliver(next);
    held = held.filter((each) => isNew(each, delivered));
    if (held.length > 0) stuck.start(PATIENCE);
    else stuck.stop();
  }

  // Whoever has delivered a held message has what it waits for. Its sender has, but may have crashed too.
  const stuck = host.timer(() => {
    messenger.sendAll(others, { type: 'ask', have: delivered });
    stuck.start(PATIENCE);
  });

  const messenger = new Messenger<Packet>(host, {
    port: 7000,
    receive(packet, from) {
      if (packet.type === 'data') return arrive(packet);
      for (const data of log) {
        if (isNew(data, packet.have)) messenger.send(from, data);
      }
    },
  });

  return {
    multicast(message: Message): void {
      const vector = { ...delivered, [host.name]: delivered[host.name] + 1 };
      const data: Data = { type: 'data', sender: host.name, vector, message };
      messenger.sendAll(others, data);
      deliver(data);
    },
  };
}
