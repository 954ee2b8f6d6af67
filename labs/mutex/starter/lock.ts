import { deferred, type Host, Messenger } from 'hoplab/host';

interface Message {
  type: 'request' | 'reply';
  time: number;
}

export default function (host: Host, { members, port }: { members: string[]; port: number }) {
  const others = members.filter((member) => member !== host.name);
  /** A promise together with its `resolve`. */
  let entry = deferred();

  const messenger = new Messenger<Message>(host, {
    port,
    receive(message, from) {
      // TODO: reply to a request, now or later, with `messenger.send(from, ...)`. Count the replies.
      host.log(message.type, 'from', from);
    },
  });

  return {
    acquire(): Promise<void> {
      entry = deferred();
      messenger.sendAll(others, { type: 'request', time: 0 });
      // TODO: not until all have replied.
      entry.resolve();
      return entry.promise;
    },
    release(): void {},
    /** For `show lock`. */
    status: () => ({}),
  };
}
