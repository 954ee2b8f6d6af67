import { type Host, Messenger } from 'hoplab/host';

/** What the lab asks you to multicast. Carry it whole. */
interface Message {
  id: string;
  text: string;
}

// TODO: add what a receiver needs to know whether a message must wait.
type Packet = { type: 'data'; message: Message };

export default function (host: Host, { members }: { members: string[] }) {
  const others = members.filter((member) => member !== host.name);

  /** Hands a message to the application. This is what the checker sees. */
  function deliver(message: Message): void {
    host.emit('deliver', message);
  }

  const messenger = new Messenger<Packet>(host, {
    port: 7000,
    receive(packet, _from) {
      // TODO: hold it back until everything that happened before it has been delivered.
      deliver(packet.message);
    },
  });

  return {
    multicast(message: Message): void {
      messenger.sendAll(others, { type: 'data', message });
      deliver(message);
    },
  };
}
