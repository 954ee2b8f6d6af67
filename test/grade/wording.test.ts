import { expect, test } from 'vitest';
import { wordMismatch } from '../../src/grade/wording.ts';

const PORTS = [{ name: 'lab', address: '10.1.0.1/24', state: 'down', cost: 10 }];

test.each<[string, unknown, unknown, string]>([
  ['ping b', { received: 3 }, { received: 0 }, 'received: expected 3, got 0'],
  ['call get', { value: { a: 'x y' } }, { value: null }, 'value: expected an item with a x y, got nothing'],
  ['show x', { name: 'lab', state: 'up' }, PORTS, 'for name lab, state: expected up, got down'],
  ['show x', { name: 'lab', cost: 25 }, PORTS, 'for name lab, cost: expected another value, got 10'],
  [
    'show x',
    [{ name: 'lab', address: { contains: '/27' } }],
    PORTS,
    'for name lab, address: expected another value, got 10.1.0.1/24',
  ],
  ['show x', { prefix: '10.2.0.64/26' }, [], 'expected an item with the right prefix, got none'],
  [
    'show x',
    { prefix: '10.9.0.0/16' },
    [{}, {}],
    'expected an item with prefix 10.9.0.0/16, got only 2 others',
  ],
  [
    'call send',
    { line: 'GET /404 HTTP/1.1' },
    { line: 'GET /404 HTTP/1.0' },
    'line: expected GET /404 HTTP/1.1, got GET /404 HTTP/1.0',
  ],
  ['call get', { ends: '.64/26' }, { ends: '.0/24' }, 'ends: expected another value, got .0/24'],
  [
    'show arp',
    { not: [{ address: '10.1.0.7' }] },
    [{ address: '10.1.0.1' }, { address: '10.1.0.7' }],
    'expected no item with this address, got address 10.1.0.7',
  ],
  ['sh x', { output: 'up' }, { output: 'a: down\nb: down\n' }, 'output: expected up, got a: down / b: down'],
  ['sh x', { contains: 'up\n' }, '\n', 'expected text with up, got nothing'],
  ['show x', { length: 2 }, PORTS, 'length: expected 2, got 1'],
  ['why b', { path: 'a r2 b' }, { path: 'a r1 b' }, 'path: expected another value, got a r1 b'],
])('%s with %j is put in words that keep the answer back', (command, expected, actual, words) => {
  expect(wordMismatch(expected, actual, { command, task: '', files: ['subnet: 10.9.0.0/16'] })).toBe(words);
});
