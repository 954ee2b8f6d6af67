import { node, on, send } from './node.js';

const values = new Set();
let neighbours = [];
let told = 0;
let rounds = 0;

function ranges() {
  const found = [];
  for (const value of [...values].sort((a, b) => a - b)) {
    if (found.at(-1)?.[1] === value - 1) found.at(-1)[1] = value;
    else found.push([value, value]);
  }
  return found;
}

on('topology', ({ topology }) => void (neighbours = topology[node.id]));
on('broadcast', ({ message }) => void values.add(message));
on('read', () => ({ messages: [...values] }));

on('all', ({ all }) => {
  for (const [first, last] of all) for (let value = first; value <= last; value++) values.add(value);
});

setInterval(() => {
  if (++rounds % 3 !== 0 && told === values.size) return;
  told = values.size;
  for (const neighbour of neighbours) send(neighbour, { type: 'all', all: ranges() });
}, 200);
