import { spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decodeText } from '../../src/text/files.ts';
import { packagePath } from '../../src/text/package.ts';
import { ROUTING, SOLVED, within } from '../grade/support.ts';
import { folderWith, hoplab, jsonLines, labOf } from '../support/lab.ts';

const PAIR = 'hosts: [a, b]\nlinks: [[a, b]]\n';

function utf16(text: string): Buffer {
  return Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le');
}

test('a byte order mark tells the encoding, and bytes that fit none are refused', () => {
  for (const bytes of [utf16('é 😀'), utf16('é 😀').swap16(), Buffer.from('\ufeffé 😀'), Buffer.from('é 😀')])
    expect(decodeText(bytes, 'file')).toBe('é 😀');
  expect(() => decodeText(Buffer.from('é', 'latin1'), 'file')).toThrow('Save it as UTF-8');
});

test('a topology and a file of steps may be as PowerShell writes them', () => {
  const cwd = folderWith({ 'net.yaml': utf16(PAIR), steps: utf16('a: ping -c 1 b\nb: ping -c 2 a\n') });
  const steps = openSync(join(cwd, 'steps'), 'r');
  const command = [packagePath('bin/hoplab.js'), 'shell', 'net.yaml'];
  const { stdout } = spawnSync(process.execPath, command, { cwd, stdio: [steps], encoding: 'utf8' });
  closeSync(steps);
  expect(stdout).toMatch(/1 received[^]*2 received/);
  const input = utf16('a: ping -c 1 b\n');
  expect(spawnSync(process.execPath, command, { cwd, input }).stdout.toString()).toContain('1 received');
});

test("an option may start with a word processor's dash, and other text keeps it", async () => {
  const lab = labOf(PAIR);
  for (const option of ['–c 2', '−c2', '‑c 2'])
    expect(await lab.result(`a: ping ${option} b`)).toMatchObject({ sent: 2 });
  expect(await lab.result('pingall —all')).toMatchObject({ sent: 2 });
  expect(await lab.result('say –c')).toBe('–c');
  await expect(lab.result('a: ping –x b')).rejects.toThrow('is a dash');
  await expect(lab.result('a: ping “b c”')).rejects.toThrow('curly quote');
  expect(jsonLines(hoplab(['run', 'hello', '—json', '–c', 'wait 2s']).stdout)).toMatchObject([{ time: 2 }]);
});

test('grade expands a glob itself, and takes a real name as it is', () => {
  const cwd = folderWith({
    ...within('lab', ROUTING),
    ...within('class/bob', SOLVED),
    ...within('class/ann [1]', SOLVED),
  });
  const marked = (path: string) => jsonLines(hoplab(['grade', 'lab', path, '--json'], { cwd }).stdout);
  expect(marked('class/*')).toEqual([...marked('class/ann [1]'), ...marked('class/bob')]);
  expect(hoplab(['grade', 'lab', 'other/*'], { cwd }).stderr).toContain('no file or folder matches');
});
