import { type Host, RpcClient } from '../../../host/index.ts';
import type { KvClient } from '../interface.ts';
import { Affinity } from '../replicas/affinity.ts';
import { type Member, PORT, type PrimaryBackupSettings } from './protocol.ts';

export function primaryBackupClient(
  host: Host,
  { members, reads, timeout }: PrimaryBackupSettings,
): KvClient {
  // The primary may itself wait one timeout for a backup.
  const rpc = new RpcClient<Member>(host, { port: PORT, semantics: 'maybe', deadline: 2 * timeout });
  const primary = new Affinity(members, 'no primary can be reached');
  const nearest = new Affinity(members, 'no replica can be reached');
  const isPrimary = (node: string): Promise<boolean> => rpc.to(node, { deadline: timeout }).isPrimary();
  const answers = (node: string): Promise<boolean> => isPrimary(node).then(() => true);

  return {
    get(key, replica) {
      if (replica !== undefined) return rpc.to(replica).peek(key);
      if (reads === 'any') return nearest.ask('read', answers, (node) => rpc.to(node).peek(key));
      return primary.ask('read', isPrimary, (node) => rpc.to(node).get(key));
    },
    put: (key, value) => primary.ask('write', isPrimary, (node) => rpc.to(node).put(key, value)),
  };
}
