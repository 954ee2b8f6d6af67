import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { folderWith, hoplab } from '../support/lab.ts';

/** A line that is only `...` stands for any lines. */
function patternOf(shown: string): RegExp {
  const escaped = shown.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`^${escaped.replace(/^ *\\\.\\\.\\\.\n/gm, '(?:.*\\n)*?')}$`);
}

test('the tutorial prints what it says', () => {
  let cwd = folderWith();
  let commands = 0;
  const page = readFileSync(packagePath('docs/tutorial.md'), 'utf8');
  for (const [, language, block] of page.matchAll(/^```(\w+)\n(.*?)^```$/gms)) {
    if (language !== 'console') {
      writeFileSync(join(cwd, /^\S+ (\S+)/.exec(block)![1]), block);
      continue;
    }
    for (const [, line, shown] of block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const [program, ...args] = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ''));
      if (program === 'cd') {
        cwd = join(cwd, args[0]);
        continue;
      }
      const { stdout, stderr } = hoplab(args, { cwd });
      expect(stderr + stdout, line).toMatch(patternOf(shown));
      commands++;
    }
  }
  expect(commands).toBeGreaterThan(6);
});
