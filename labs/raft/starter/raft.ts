import { type Host, Messenger } from 'hoplab/host';
import { serveClients, type Settings, Store } from './service.ts';

// TODO: RequestVote, AppendEntries and their replies.
type Message = { type: 'hello'; term: number };

export default function (host: Host, { members }: Settings) {
  const store = new Store();
  const peers = members.filter((name) => name !== host.name);
  const messenger = new Messenger<Message>(host, {
    port: 7411,
    transport: 'udp',
    receive: (message, from) => host.log(`${message.type} from ${from}`),
  });
  messenger.sendAll(peers, { type: 'hello', term: 0 });

  // TODO: on the leader, append the command to the log, and answer once it is committed and applied.
  serveClients(host, store, () => ({ done: false }));

  // For `show raft`. The role is follower, candidate or leader; add what else helps you.
  return { status: () => ({ role: 'follower', term: 0 }) };
}
