import { node, on, send } from './node.js';

const PAGE = 256;
const values = new Set();
let neighbours = [];
let told = 0;
let rounds = 0;

/** A bitmap in hex, for each page of numbers that has any value. */
function bitmaps() {
  const pages = new Map();
  for (const value of values) {
    const page = Math.floor(value / PAGE);
    pages.set(page, (pages.get(page) ?? 0n) | (1n << BigInt(value % PAGE)));
  }
  return [...pages].map(([page, bits]) => [page, bits.toString(16)]);
}

on('topology', ({ topology }) => void (neighbours = topology[node.id]));
on('broadcast', ({ message }) => void values.add(message));
on('read', () => ({ messages: [...values] }));

on('all', ({ pages }) => {
  for (const [page, hex] of pages) {
    const bits = [...BigInt(`0x${hex}`).toString(2)].reverse();
    bits.forEach((bit, place) => bit === '1' && values.add(page * PAGE + place));
  }
});

setInterval(() => {
  if (++rounds % 3 !== 0 && told === values.size) return;
  told = values.size;
  const pages = bitmaps();
  for (const neighbour of neighbours) send(neighbour, { type: 'all', pages });
}, 200);
