import { HostError } from '../../../host/index.ts';

const REASONS = {
  'no-entry': 'no such file or directory',
  exists: 'it already exists',
  'not-directory': 'not a directory',
  'is-directory': 'it is a directory',
  'not-empty': 'the directory is not empty',
  'cross-device': 'a hard link cannot cross file systems',
  busy: 'it is in use',
  'no-space': 'no space is left on the disk',
  'too-large': 'a file cannot be that long',
  'bad-name': 'a name has 1 to 59 bytes, and no slash',
  'bad-descriptor': 'it is not open for that',
  'bad-argument': 'not a valid argument',
  'bad-disk': 'the disk holds no file system',
  'no-group': 'no such file group',
  stale: 'the file no longer exists',
} as const;

type FileErrorCode = keyof typeof REASONS;

export function fileError(code: FileErrorCode, subject: string | number): HostError {
  return new HostError(code, `${subject}: ${REASONS[code]}`);
}

export function hasCode(error: unknown, ...codes: (FileErrorCode | 'timeout' | 'stopped')[]): boolean {
  return error instanceof HostError && (codes as string[]).includes(error.code);
}

/** A position or a length, as another program gave it. */
export function byteCount(what: string, value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw fileError('bad-argument', `the ${what} ${value}`);
}
