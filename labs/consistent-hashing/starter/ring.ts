import { hashText } from 'hoplab/host';

/** Gives a function from a key to its store. For now it is the hash modulo the number of stores. */
export function makeRing(stores: string[]): (key: string) => string {
  return (key) => stores[hashText(key) % stores.length];
}
