import { readdirSync, readFileSync } from 'node:fs';
import { packagePath } from '../text/package.ts';

const EXTENSION = '.yaml';

/** The names of the topologies that come with hoplab. */
export function bundledTopologies(): string[] {
  return readdirSync(packagePath('topologies'))
    .filter((file) => file.endsWith(EXTENSION))
    .map((file) => file.slice(0, -EXTENSION.length))
    .sort();
}

export function bundledPath(name: string): string {
  return packagePath('topologies', name + EXTENSION);
}

interface Description {
  /** One short sentence on what it shows. */
  readonly summary: string;
  readonly more: string;
}

/** From the paragraph of comment that a bundled topology opens with. */
export function describeBundled(name: string): Description {
  const [comment] = /^(?:# \S.*\n)*/.exec(readFileSync(bundledPath(name), 'utf8'))!;
  const [summary, ...rest] = comment
    .replace(/^# /gm, '')
    .replaceAll('\n', ' ')
    .split(/(?<=[.?]) /);
  return {
    summary,
    more: rest
      .filter((sentence) => !sentence.endsWith(': '))
      .join(' ')
      .trim(),
  };
}
