import { DurableMap, HostError } from '../../../../host/index.ts';
import type { Following } from '../protocol.ts';
import { Channel, type ChannelContext } from './channel.ts';

/** All of a replica's sources. */
export class Channels {
  all: Channel[];
  private readonly context: ChannelContext;

  constructor(context: Omit<ChannelContext, 'states'>) {
    this.context = { ...context, states: new DurableMap(context.host, 'mysql.channels') };
    this.all = [...this.context.states].map(([id]) => new Channel(this.context, id));
  }

  follow({ source, position, add }: Following): void {
    const { host, settings, states } = this.context;
    if (source === host.name) throw new HostError('refused', 'a server cannot follow itself');
    const known = this.all.find(({ state }) => state.source === source);
    if (!settings.gtid && position === undefined && !known) {
      const message = `without GTIDs, ${host.name} cannot tell where to go on in the binlog of ${source}. Give a position with --position`;
      throw new HostError('no-position', message);
    }
    const channel = known ?? (add ? undefined : this.all[0]);
    if (!add) this.drop((other) => other !== channel);
    // With GTIDs the relay log stays: it may hold the only other copy of what it has acknowledged.
    if (!settings.gtid && position !== undefined) channel?.relay.clear();
    const state = { source, position: position ?? known?.state.position ?? 0, io: true, applier: true };
    if (channel) return channel.change(state);
    let id = 1;
    while (states.get(String(id))) id++;
    states.set(String(id), state);
    this.all.push(new Channel(this.context, String(id)));
  }

  drop(unwanted: (channel: Channel) => boolean = () => true): void {
    const dropped = this.all.filter(unwanted);
    this.all = this.all.filter((channel) => !dropped.includes(channel));
    for (const channel of dropped) channel.close();
  }
}
