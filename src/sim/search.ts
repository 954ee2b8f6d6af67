/** The first index below `length` that passes a test, which all after it pass too; `length` if none does. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** In ascending numbers, the index of the first that is above `value`; their length if none is. */
export function firstAbove(sorted: ArrayLike<number>, value: number): number {
  return firstWhere(sorted.length, (index) => sorted[index] > value);
}
