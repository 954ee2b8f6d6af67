import { type Host, RpcClient, type Vector } from 'hoplab/host';

export interface Status {
  server: string;
  primary: boolean;
  /** Of the last order that it has obeyed. */
  epoch: number;
  /** The GTIDs in its tables, and those with the ones in its relay log. Compare them with `covers`. */
  executed: Vector;
  received: Vector;
  /** Of the transactions that it has received: the latest epoch, and how many there are. */
  progress: { epoch: number; transactions: number };
  /** One for its source, if it has one. `relayed` counts what waits in the relay log. */
  channels: { source: string; io: 'running' | 'connecting' | 'stopped' | 'failed'; relayed: number }[];
}

/** A server refuses an order from an epoch before its own. Each gives the status after it. */
export interface Server {
  status(): Status;
  /** Stops it taking writes and receiving transactions. It goes on applying those that it has. */
  fence(epoch: number): Status;
  /** Makes it the primary. What is still in its relay log is thrown away. */
  promote(epoch: number): Status;
  follow(epoch: number, following: { source: string }): Status;
  /** Replaces its data with a copy of the donor's, and follows the donor. */
  clone(epoch: number, donor: string): Status;
}

export interface Settings {
  zookeeper: { servers: string[]; sessionTimeout: number };
  /** Here there is one. Its name is that of its first primary. */
  sets: { name: string; members: string[] }[];
}

export function connect(host: Host) {
  return new RpcClient<Server>(host, { port: 3306, semantics: 'maybe', deadline: 1000 });
}
