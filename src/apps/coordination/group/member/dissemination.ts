// How one packet reaches many members. Nothing here is reliable.
import { type Host, Messenger } from '../../../../host/index.ts';
import type { GroupOptions } from './options.ts';

interface Packet {
  readonly type: string;
}

interface Envelope {
  readonly group: string;
  readonly origin: string;
  /** Set on a packet that is on its way through a tree. */
  readonly relay?: true;
  readonly packet: Packet;
}

/** About √N coordinators, each over the members that follow it in the list, and all under the first. */
function evenHierarchy(members: readonly string[]): [string, string[]][] {
  const size = Math.ceil(Math.sqrt(members.length));
  const clusters: [string, string[]][] = [];
  for (let start = 0; start < members.length; start += size) {
    clusters.push([members[start], members.slice(start + 1, start + size)]);
  }
  return [...clusters, [members[0], clusters.slice(1).map(([head]) => head)]];
}

/** Each coordinator, with the members under it. One coordinator is a tree of one level. */
export function treeOf({
  dissemination,
  members,
  coordinators,
}: GroupOptions): NonNullable<GroupOptions['coordinators']> {
  if (dissemination === 'coordinator') return [[members[0], members.slice(1)]];
  return dissemination === 'hierarchy' ? (coordinators ?? evenHierarchy(members)) : [];
}

/** A member's coordinator, and those under it. */
function treeNeighbors(me: string, options: GroupOptions): string[] {
  return treeOf(options).flatMap(([head, under]) => {
    if (head === me) return under;
    return under.includes(me) ? [head] : [];
  });
}

export class Dissemination<Sent extends Packet> {
  private readonly messenger: Messenger<Envelope>;
  private readonly neighbors: readonly string[];

  constructor(
    private readonly host: Host,
    private readonly options: GroupOptions,
    receive: (packet: Sent, origin: string) => void,
  ) {
    const others = new Set(options.members.filter((member) => member !== host.name));
    this.neighbors = treeNeighbors(host.name, options);
    this.messenger = new Messenger<Envelope>(host, {
      port: options.port,
      transport: 'udp',
      typeOf: (envelope) => envelope?.packet?.type,
      receive: (envelope, hop) => {
        if (envelope?.group !== options.name || !others.has(envelope.origin)) return;
        if (envelope.relay) this.relay(envelope, hop);
        receive(envelope.packet as Sent, envelope.origin);
      },
    });
    if (options.dissemination === 'ip-multicast') this.messenger.join(options.address);
  }

  /** Straight to one member, as acknowledgements and repairs go. */
  toOne(member: string, packet: Sent): void {
    this.messenger.send(member, this.wrap(packet));
  }

  /** To at least these members. */
  toAll(members: readonly string[], packet: Sent): void {
    const envelope = this.wrap(packet);
    switch (this.options.dissemination) {
      case 'unicast':
        return this.messenger.sendAll(members, envelope);
      case 'ip-multicast':
        return this.messenger.send(this.options.address, envelope);
      case 'coordinator':
      case 'hierarchy':
        return this.relay({ ...envelope, relay: true });
    }
  }

  private wrap(packet: Sent): Envelope {
    return { group: this.options.name, origin: this.host.name, packet };
  }

  /** Along every branch of the tree but the one that it came by. */
  private relay(envelope: Envelope, hop?: string): void {
    for (const neighbor of this.neighbors) {
      if (neighbor !== hop) this.messenger.send(neighbor, envelope);
    }
  }
}
