/** A YAML file as plain data. It is never changed in place: aliases share their objects. */
export type Mapping = Readonly<Record<string, unknown>>;

/** Where a value is in a document: keys, and indexes into lists. */
export type Path = readonly (string | number)[];

/** A value to put at a path, or with `undefined` to remove from it. */
export interface Assignment {
  readonly path: Path;
  readonly value: unknown;
}

/** An object lists keys that look like numbers first, so the file's order is kept beside it. */
const keyOrders = new WeakMap<Mapping, string[]>();

const PLAIN_KEY = { enumerable: true, writable: true, configurable: true };

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A mapping that remembers the order of its entries. Of two with one key, the later value counts. */
export function mappingOf(entries: Iterable<readonly [string, unknown]>): Mapping {
  const mapping: Record<string, unknown> = {};
  const keys: string[] = [];
  for (const [key, value] of entries) {
    if (!Object.hasOwn(mapping, key)) keys.push(key);
    // To assign this key would replace the prototype.
    if (key === '__proto__') Object.defineProperty(mapping, key, { ...PLAIN_KEY, value });
    else mapping[key] = value;
  }
  // A million entries in a WeakMap slow every collection, and most mappings need none.
  if (keys.some((key) => /^\d+$/.test(key))) keyOrders.set(mapping, keys);
  return mapping;
}

export function entriesOf(mapping: Mapping): [string, unknown][] {
  return (keyOrders.get(mapping) ?? Object.keys(mapping)).map((key) => [key, mapping[key]]);
}

/** Only for a mapping that the caller made with `mappingOf` or `withValue`, and shares with no one. */
export function setInPlace(mapping: Record<string, unknown>, key: string, value: unknown): void {
  const order = keyOrders.get(mapping) ?? Object.keys(mapping);
  keyOrders.set(mapping, order);
  if (!Object.hasOwn(mapping, key)) order.push(key);
  mapping[key] = value;
  if (value !== undefined) return;
  delete mapping[key];
  order.splice(order.lastIndexOf(key), 1);
}

export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as Mapping)[key];
  }
  return value;
}

/** A copy with the value at `path` replaced, or for `undefined` removed. Missing mappings are made. */
export function withValue<Root>(root: Root, path: Path, value: unknown): Root {
  if (path.length === 0) return value as Root;
  const [key, ...rest] = path;
  const before = valueAt(root, [key]);
  if (before === undefined && value === undefined) return root;
  const after = withValue(before, rest, value);
  if (Array.isArray(root) && typeof key === 'number') {
    return root.toSpliced(key, 1, ...(after === undefined ? [] : [after])) as Root;
  }
  const entries = new Map(isMapping(root) ? entriesOf(root) : []);
  if (after === undefined) entries.delete(String(key));
  else entries.set(String(key), after);
  return mappingOf(entries) as Root;
}
