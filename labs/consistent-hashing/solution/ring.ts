import { hashText } from 'hoplab/host';

const VIRTUAL_NODES = 250;

/** Gives a function from a key to its store. */
export function makeRing(stores: string[]): (key: string) => string {
  const owners = new Map<number, string>();
  for (const store of stores) {
    for (let index = 0; index < VIRTUAL_NODES; index++) owners.set(hashText(`${store}/${index}`), store);
  }
  const points = Uint32Array.from(owners.keys()).sort();

  return (key) => {
    const hash = hashText(key);
    let low = 0;
    let high = points.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (points[middle] < hash) low = middle + 1;
      else high = middle;
    }
    return owners.get(points[low % points.length])!;
  };
}
