import { HostError } from '../../../../host/index.ts';

const BAD_NAME = /\/\.{0,2}(\/|$)|\p{Cc}/u;

export function checkPath(path: string): void {
  if (path === '/' || (typeof path === 'string' && path.startsWith('/') && !BAD_NAME.test(path))) return;
  throw new HostError(
    'bad-path',
    `\`${path}\` is not a path. Write it as /a/b. No name in it may be empty, \`.\` or \`..\``,
  );
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
