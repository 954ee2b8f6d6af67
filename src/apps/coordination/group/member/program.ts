// The program of `systems: group`: a member, with topics, queues and a doorway for outsiders on top.
import { deferred, type Host, HostError, serveRpc } from '../../../../host/index.ts';
import { joinGroup } from './group.ts';
import { type Doorway, DOORWAY_PORT_OFFSET, type Member, type Message } from './interface.ts';
import type { GroupOptions } from './options.ts';
import { Queues } from './queues.ts';
import { Topics } from './topics.ts';

export interface MemberSettings extends GroupOptions {
  /** Whether nodes that are not members may send to the group. */
  readonly open: boolean;
}

const TAKE_DEADLINE = 10_000;

export function groupMember(host: Host, settings: MemberSettings): Member {
  const topics = new Topics();
  const queues = new Queues<Message>();
  const takers = new Map<string, (text: string | null) => void>();
  let attending = !settings.standby.includes(host.name);

  const group = joinGroup<Message>(host, settings, {
    view: (view) => host.emit('view', view),
    deliver(message, sender) {
      const { kind, subject = '' } = message;
      host.emit('deliver', message);
      if (kind === 'publish' && topics.wants(subject)) host.emit('notify', message);
      if (kind === 'put') queues.put(subject, message);
      if (kind !== 'take') return;
      const item = queues.take(subject);
      if (sender !== host.name) return;
      if (item) host.emit('took', item);
      takers.get(message.id)?.(item?.text ?? null);
    },
  });

  function multicast(message: Message): void {
    if (!attending)
      throw new HostError('not-joined', `${host.name} is not in the group. Run \`group join\` on it first`);
    group.multicast(message, message.kind === 'barrier');
  }

  serveRpc<Doorway>(
    host,
    { port: settings.port + DOORWAY_PORT_OFFSET },
    {
      multicast(message) {
        if (!settings.open) throw new HostError('closed', 'the group is closed: only its members may send');
        multicast(message);
      },
    },
  );
  host.emit('started');

  return {
    multicast,
    attend(wanted) {
      attending = wanted;
      group.attend?.(wanted);
    },
    subscribe(topic, wanted) {
      topics.subscribe(topic, wanted);
      host.emit(wanted ? 'subscribe' : 'unsubscribe', topic);
    },
    take(request) {
      const answer = deferred<string | null>();
      takers.set(request.id, answer.resolve);
      multicast(request);
      return host.timeout(TAKE_DEADLINE, answer.promise).finally(() => takers.delete(request.id));
    },
    queues: () =>
      queues.contents().map(([queue, items]) => ({ queue, waiting: items.map(({ text }) => text) })),
  };
}
