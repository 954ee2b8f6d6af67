import { expect, test } from 'vitest';
import { checkHistory } from '../../src/check/consistency.ts';
import { formatHistory, HEADER } from '../../src/check/formats/hoplab.ts';
import { parseHistory } from '../../src/check/formats/read.ts';
import { Recorder } from '../../src/check/recorder.ts';
import { judgementPage } from '../../src/check/show/html.ts';
import { formatJudgement } from '../../src/check/show/terminal.ts';

const log = (...events: string[]) => events.map((event) => `INFO  jepsen.util - ${event}\n`).join('');
const STALE = log('0 :invoke :write 1', '0 :ok :write 1', '1\t:invoke\t:read\tnil', '1 :ok :read nil');
const READ = '{"client":"a","event":"invoke","kind":"read","key":"x","time":5}';

test('a history survives being written and read', () => {
  let now = 0;
  const recorder = new Recorder(() => (now += 5));
  const slow = recorder.invoke('a', { kind: 'write', key: 'x\n', value: 'é"\u2028' });
  recorder.invoke('b', { kind: 'cas', key: 'x', expected: null, value: 2 }).failed();
  recorder.invoke('b', { kind: 'read', key: 'x', final: true }).ok([1, '1']);
  slow.unknown();
  recorder.invoke('a', { kind: 'read', key: 'x' }).ok();
  recorder.invoke('a', { kind: 'delete', key: 'x' });
  recorder.invoke('a', { kind: 'append', key: 'x', value: 'z' }).ok();
  const read = parseHistory(formatHistory(recorder.history), 'h');
  expect(read.map((operation) => ({ ...operation, line: undefined }))).toEqual(recorder.history);
});

test('the recorder keeps the first outcome, and refuses overlapping operations of one client', () => {
  const recorder = new Recorder();
  const invoke = () => recorder.invoke('a', { kind: 'delete', key: 'x' });
  const timedOut = invoke();
  timedOut.unknown();
  timedOut.ok();
  expect(recorder.history[0].outcome).toBe('unknown');
  const first = invoke();
  invoke();
  expect(() => first.ok()).toThrow('two operations at once');
});

test('a byte order mark, CRLF and trailing blanks change nothing', () => {
  expect(parseHistory(`\ufeff${STALE.replaceAll('\n', ' \r\n')}\r\n`, 'h')).toEqual(parseHistory(STALE, 'h'));
});

test.each([
  ['', 'h: the history has no operations'],
  ['hello', 'h:1: not a history'],
  [READ, 'h:1: the first line must be'],
  ['{"format":"hoplab-history","version":2}', 'h:1: this hoplab reads version 1'],
  [`${HEADER}\n\n{"client":"a"`, 'h:3: expected one whole JSON object'],
  [`${HEADER}\n${READ}\n{"client":"a","event":"ok"}`, 'h:3: a read that succeeds needs a `value`'],
  [`${HEADER}\n${READ}\n{"client":"a","event":"failed","time":4}`, 'h:3: time goes backwards'],
  [log('0 :ok :write 1'), 'h:1: this client has no operation open'],
  [log('0 :invoke :write 1', '0 :ok :read 1'), 'h:2: this does not match the write'],
  [log('0 :invoke :cas 1'), 'h:1: a cas takes two values'],
  [log('0 :invoke :cas [1'), 'h:1:'],
  ['{:process 0, :type :invoke, :f :pop, :value nil}', 'h:1: `f` must be one of'],
  ['{:process 0, :type :invoke, :f :put, :value "a}', 'h:1:'],
])('refuses %j', (text, message) => {
  expect(() => parseHistory(text, 'h')).toThrow(message);
});

test('only the kv model takes empty text for nothing', () => {
  const history = parseHistory(log('0 :invoke :read nil', '0 :ok :read ""'), 'h');
  expect(checkHistory(history, { model: 'kv' }).verdict).toBe('valid');
  expect(checkHistory(history, { model: 'register' }).verdict).toBe('invalid');
});

test('draws a counterexample', () => {
  expect(
    formatJudgement(checkHistory(parseHistory(STALE, 'h')))
      .split('\n')
      .slice(2),
  ).toEqual([
    '  0  |---|          write x = 1        line 1',
    '  1          |---|  read x -> nothing  line 3',
  ]);
});

test('text stays text in the terminal and on the page', () => {
  const text = '<script>\u001b[2J';
  const recorder = new Recorder();
  recorder.invoke(text, { kind: 'read', key: text }).ok(text);
  const judgement = checkHistory(recorder.history);
  expect(formatJudgement(judgement)).not.toContain('\u001b');
  expect(judgementPage(judgement, text)).not.toContain('<script');
  expect(judgementPage(judgement, text)).toContain('read &#60;script&#62;');
});
