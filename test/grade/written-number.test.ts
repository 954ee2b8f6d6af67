import { expect, test } from 'vitest';
import { ANSWERS_FILE, answerFault, givenAnswer } from '../../src/grade/questions.ts';

function faultOf(question, written, value) {
  const given = givenAnswer(new Map([[ANSWERS_FILE, `q: ${written}\n`]]), 'q');
  return answerFault({ take: 'value', tolerance: 0 }, question, given, { value });
}

const ROUND_TRIP = '400 s pass. How many milliseconds is the round trip?';

test.each([
  [ROUND_TRIP, '90', 90],
  [ROUND_TRIP, '90 ms', 90],
  [ROUND_TRIP, '1_090', 1090],
  [ROUND_TRIP, '90.5ms', 90.5],
  [ROUND_TRIP, '-90 milliseconds.', -90],
  ['How many bytes has the file?', '11,893 bytes', 11_893],
  ['How many bytes has the file?', '1 011 893 B', 1_011_893],
  ['How many bits a second does bob get?', '2.5 Mbps', 2_500_000],
  ['How many bits a second does bob get?', '2.5 Mbit/s', 2_500_000],
  ['How many ARP entries does it have?', '1 ARP entry', 1],
  ['Which metrics does it have?', '10, 200', [10, 200]],
])('to "%s", `%s` is right', (question, written, value) => {
  expect(faultOf(question, written, value)).toBeUndefined();
});

test.each(['91 ms', '90 or 91', '90, 91', '9 0', 'ms'])('`%s` is not 90', (written) => {
  expect(faultOf(ROUND_TRIP, written, 90)).toMatch(/is not what your network shows$/);
});

test.each(['90 s', '0.09s', '90 bytes'])('`%s` is told to use the unit of the question', (written) => {
  expect(faultOf(ROUND_TRIP, written, 90)).toContain('in the unit that the question asks for');
});
