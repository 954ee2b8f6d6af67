/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** For groups that are made an item at a time. */
export function addTo<Item, Key>(groups: Map<Key, Item[]>, key: Key, item: NoInfer<Item>): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** Groups whose items come and go. An item may be in several, and the order within one has no meaning. */
export class Groups<Item, Key> {
  private readonly groups = new Map<Key, Set<Item>>();

  constructor(private readonly keysOf: (item: Item) => readonly Key[]) {}

  get keys(): Key[] {
    return [...this.groups.keys()];
  }

  of(key: Key): Item[] {
    return [...(this.groups.get(key) ?? [])];
  }

  add(item: Item): void {
    for (const key of this.keysOf(item)) this.groups.set(key, (this.groups.get(key) ?? new Set()).add(item));
  }

  remove(item: Item): void {
    for (const key of this.keysOf(item)) {
      const group = this.groups.get(key);
      group?.delete(item);
      if (group?.size === 0) this.groups.delete(key);
    }
  }
}
