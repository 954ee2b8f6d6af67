import { expect, test } from 'vitest';
import { assignmentOf } from '../../src/grade/assignment.ts';
import { readLab } from '../../src/grade/source.ts';
import { folderWith } from '../support/lab.ts';
import { ROUTING } from './support.ts';

test.each([
  ['{ received: 1 }', '{ not: { recieved: 0 } }', 'did you mean `received`?'],
  ['{ received: 1 }', '{}', 'holds for any result'],
  ['take: request.node', 'take: request.ndoe', 'did you mean `node`?'],
  ['take: request.node', 'where: { not: { ndoe: a } }, take: request.node', 'did you mean `node`?'],
  ['take: request.node', 'take: request.node, tolerance: 1', 'Write `1%` or `100%`'],
  ['take: request.node', 'where: { node: a }, take: reached', 'passes through no list'],
])('a lab with %s written as %s is refused', (right, wrong, message) => {
  const folder = folderWith({ ...ROUTING, 'lab.yaml': ROUTING['lab.yaml'].replace(right, wrong) });
  expect(() => assignmentOf(readLab(folder))).toThrow(message);
});
