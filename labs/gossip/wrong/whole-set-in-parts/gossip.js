import { node, on, send } from './node.js';

const values = new Set();
let neighbours = [];
let hasNews = false;
const summary = () => `${values.size} ${[...values].reduce((sum, value) => sum + value, 0)}`;

function learn(value) {
  hasNews ||= !values.has(value);
  values.add(value);
}

function sendAll(neighbour) {
  const rest = [...values];
  while (rest.length > 0) send(neighbour, { type: 'part', part: rest.splice(0, 80) });
}

on('topology', ({ topology }) => void (neighbours = topology[node.id]));
on('broadcast', ({ message }) => learn(message));
on('read', () => ({ messages: [...values] }));
on('part', ({ part }) => part.forEach(learn));
on('summary', ({ theirs }, sender) => void (theirs !== summary() && sendAll(sender)));

setInterval(() => {
  if (hasNews) neighbours.forEach(sendAll);
  hasNews = false;
}, 200);
setInterval(() => neighbours.forEach((each) => send(each, { type: 'summary', theirs: summary() })), 600);
