import { type Host, Messenger } from 'hoplab/host';

export default function (host: Host, { members }: { members: string[] }) {
  function deliverAt(due: number, message: unknown): void {
    host.after(Math.max(0, due - host.clock.now()), () => host.emit('deliver', message));
  }

  const others = members.filter((member) => member !== host.name);
  const messenger = new Messenger<{ type: 'data'; due: number; message: unknown }>(host, {
    port: 7000,
    receive: ({ due, message }) => deliverAt(due, message),
  });

  return {
    multicast(message: unknown): void {
      const due = host.clock.now() + 200;
      messenger.sendAll(others, { type: 'data', due, message });
      deliverAt(due, message);
    },
  };
}
