/** All that a value of a result may be. Each key is one possibility; an optional value may be `nothing`. */
export interface Shape {
  /** Its type does not tell, as with what a user's program returns. */
  anything?: true;
  /** With `anything`: hoplab's own code makes it, so each of its keys is written somewhere in the source. */
  ownKeys?: true;
  nothing?: true;
  boolean?: true;
  number?: true;
  text?: true;
  /** Text that is one of these. */
  words?: string[];
  /** A list of these. */
  items?: Shape;
  /** A map with these keys. */
  keys?: Record<string, Shape>;
  /** A map whose keys are data, such as the names of nodes. */
  values?: Shape;
  /** The doc comment of the key that holds it. Only `help` is given these. */
  comment?: string;
}

export const ANYTHING: Shape = { anything: true };
export const SOME_OBJECT: Shape = { anything: true, ownKeys: true };

/** The result of the commands whose usage is these parts, with any text between them. */
export interface ResultShape {
  readonly on: 'lab' | 'node';
  readonly usage: readonly string[];
  readonly shape: Shape;
}

export interface Declarations {
  readonly results: readonly ResultShape[];
  /** Every key that the source has, with spaces between. */
  readonly names: string;
}

function unionOfKeys(a: Record<string, Shape>, b: Record<string, Shape>): Record<string, Shape> {
  const names = new Set([...Object.keys(a), ...Object.keys(b)]);
  const absent: Shape = { nothing: true };
  return Object.fromEntries([...names].map((name) => [name, union(a[name] ?? absent, b[name] ?? absent)]));
}

/** The shape of what has either shape. */
export function union(a: Shape, b: Shape): Shape {
  return {
    ...a,
    ...b,
    ...(a.words && b.words && { words: [...new Set([...a.words, ...b.words])] }),
    ...(a.items && b.items && { items: union(a.items, b.items) }),
    ...(a.keys && b.keys && { keys: unionOfKeys(a.keys, b.keys) }),
    ...(a.values && b.values && { values: union(a.values, b.values) }),
  };
}
