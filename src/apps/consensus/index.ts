import type { Feature } from '../../feature/feature.ts';
import { multiPaxos, raft } from './multi-paxos/feature.ts';
import { paxos } from './paxos/feature.ts';
import { recipes } from './recipes/feature.ts';
import { zookeeper } from './zookeeper/feature.ts';

export const consensus: readonly Feature[] = [paxos, multiPaxos, raft, zookeeper, recipes];
