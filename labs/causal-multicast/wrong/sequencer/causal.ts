import { type Host, Messenger } from 'hoplab/host';

export default function (host: Host, { members }: { members: string[] }) {
  const [sequencer, ...rest] = members;

  function deliver(message: unknown): void {
    if (host.name === sequencer) messenger.sendAll(rest, message);
    host.emit('deliver', message);
  }

  const messenger = new Messenger(host, { port: 7000, receive: deliver });
  return {
    multicast: (message: unknown) => (host.name === sequencer ? deliver(message) : messenger.send(sequencer, message)),
  };
}
