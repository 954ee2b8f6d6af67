export interface RpcRequest {
  readonly method: string;
  readonly args: unknown[];
  readonly id: number;
  /** Only for at-most-once. */
  readonly once?: {
    /** A random number that tells this client from the node's others, past and present. */
    readonly client: number;
    /** The client has finished with every call below this ID. */
    readonly floor: number;
    /** Only when it is sent again: the life in which the server was known to be at the first sending. */
    readonly life?: number;
  };
}

export interface RpcReply {
  readonly answers: string;
  readonly id: number;
  readonly life: number;
  readonly value?: unknown;
  readonly error?: [code: string, message: string];
}

export type RpcMessage = RpcRequest | RpcReply;

export function isRequest(message: unknown): message is RpcRequest {
  const { method, args } = (message ?? {}) as Partial<RpcRequest>;
  return typeof method === 'string' && Array.isArray(args);
}

/** `get` and `get reply`. */
export function rpcType(message: RpcMessage): string {
  return isRequest(message) ? message.method : `${message?.answers} reply`;
}
