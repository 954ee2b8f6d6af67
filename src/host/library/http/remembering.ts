const MOST_REMEMBERED = 256;

/** The function, with its latest results kept: messages repeat a few heads, which are slow to read and to write. */
export function remembering<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) {
      if (results.size === MOST_REMEMBERED) results.clear();
      results.set(key, (result = compute(key)));
    }
    return result;
  };
}
