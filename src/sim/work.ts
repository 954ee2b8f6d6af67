// Long work that can also be done a little at a time, so that a program goes on answering keys.

/** It yields wherever it may be interrupted. */
export type Work<Result = void> = Generator<void, Result, void>;

export function atOnce<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** As `Array.from` with a function, and it may be interrupted after each item. */
export function* mapping<Item, Result>(items: Iterable<Item>, map: (item: Item) => Result): Work<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item));
    yield;
  }
  return results;
}
