import type { Host } from 'hoplab/host';

export default function (host: Host, { members, ids }: { members: string[]; ids: Map<string, number> }): void {
  host.emit('leader', members.toSorted((a, b) => ids.get(b)! - ids.get(a)!)[0]);
}
