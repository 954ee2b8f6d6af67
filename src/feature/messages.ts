// Counts the messages that programs send, from outside.
import { MESSAGE } from '../host/events.ts';
import { byteLength } from '../host/guest/text.ts';
import type { Observer } from './world.ts';

export interface MessageCount {
  /** Sent, whether or not they arrived. A multicast is one. */
  messages: number;
  /** Of the messages themselves, without the headers of TCP, UDP and IP. */
  bytes: number;
}

interface NodeCount {
  sent: number;
  received: number;
}

export interface MessageSummary extends MessageCount {
  readonly types: (MessageCount & { readonly type: string })[];
  readonly nodes: (NodeCount & { readonly node: string })[];
}

interface Cell extends NodeCount {
  bytes: number;
}

interface MessageFilter {
  readonly program?: string;
  readonly node?: string;
  readonly type?: (type: string) => boolean;
}

function entryOf<Value>(map: Map<string, Value>, key: string, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

class MessageCounter {
  /** By program, then node, then type. */
  private readonly cells = new Map<string, Map<string, Map<string, Cell>>>();

  cell(program: string, node: string, type: string): Cell {
    const nodes = entryOf(this.cells, program, () => new Map<string, Map<string, Cell>>());
    const types = entryOf(nodes, node, () => new Map<string, Cell>());
    return entryOf(types, type, () => ({ sent: 0, received: 0, bytes: 0 }));
  }

  clear(): void {
    this.cells.clear();
  }

  summary(filter: MessageFilter = {}): MessageSummary {
    const types = new Map<string, MessageSummary['types'][number]>();
    const nodes = new Map<string, MessageSummary['nodes'][number]>();
    const total = { messages: 0, bytes: 0 };
    for (const [node, type, { sent, received, bytes }] of this.matching(filter)) {
      const ofNode = entryOf(nodes, node, () => ({ node, sent: 0, received: 0 }));
      ofNode.sent += sent;
      ofNode.received += received;
      for (const count of [total, entryOf(types, type, () => ({ type, messages: 0, bytes: 0 }))]) {
        count.messages += sent;
        count.bytes += bytes;
      }
    }
    return { ...total, types: [...types.values()], nodes: [...nodes.values()] };
  }

  private *matching(filter: MessageFilter): Iterable<[node: string, type: string, Cell]> {
    for (const [program, nodes] of this.cells) {
      if (program !== (filter.program ?? program)) continue;
      for (const [node, types] of nodes) {
        if (node !== (filter.node ?? node)) continue;
        for (const [type, cell] of types) if (filter.type?.(type) ?? true) yield [node, type, cell];
      }
    }
  }
}

/** What has gone through `Messenger` and RPC since the start, or since `clear messages`. */
export const messageCounter: Observer<MessageCounter> = ({ sim, scope }) => {
  const counter = new MessageCounter();
  sim.trace.on(scope, MESSAGE, ({ place, data: { program, type, sent, packed } }) => {
    const cell = counter.cell(program, place, type);
    if (sent) {
      cell.sent++;
      cell.bytes += byteLength(packed);
    } else {
      cell.received++;
    }
  });
  return counter;
};
