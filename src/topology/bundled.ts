import { readdirSync } from 'node:fs';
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
