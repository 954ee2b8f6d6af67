export const PORT = 7540;
export const VALIDATIONS = ['before', 'after', 'never'] as const;
export const UPDATES = ['invalidate', 'push', 'none'] as const;

export interface CacheSettings {
  readonly server: string;
  readonly validate: (typeof VALIDATIONS)[number];
  readonly updates: (typeof UPDATES)[number];
  readonly writes: 'through' | 'around';
  /** For how many milliseconds a copy may be used, and the server must remember who has it. */
  readonly lease: number;
  readonly timeout: number;
}

/** A key's version, which is 0 until it is written. The value is left out when there is no need to send it. */
export interface Item {
  readonly version: number;
  readonly value?: string | null;
}

interface Grant extends Item {
  readonly leased: boolean;
}

/** With a value it is a push, and without one an invalidation. */
export interface Notice extends Item {
  readonly key: string;
}

/** How long the server keeps a call to `notices` waiting when it has none. */
export const LONG_POLL = 1000;

export interface CacheServer {
  /** A client that holds the current version is not sent the value again. */
  fetch(client: string, key: string, held?: number): Grant;
  store(client: string, key: string, value: string): Grant;
  /** Acknowledges some notices, and waits for more. The client calls, so this works through NAT. */
  notices(client: string, acknowledged: Notice[]): Notice[];
}
