import { execFileSync } from 'node:child_process';

/** What tshark prints for a capture file, with each `-o` preference set. */
export function tshark(file: string, preferences: string[], ...options: string[]): string {
  return execFileSync(
    'tshark',
    ['-n', '-r', file, ...preferences.flatMap((each) => ['-o', each]), ...options],
    {
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      stdio: ['ignore', 'pipe', 'pipe'],
    },
  );
}

const BETWEEN_VALUES = '\u001f';

/** For each frame, every value of each of these fields, in the order of the packet. */
export function tsharkFields(file: string, preferences: string[], names: string[]): Map<string, string[]>[] {
  const options = [
    '-T',
    'fields',
    '-E',
    `aggregator=${BETWEEN_VALUES}`,
    ...names.flatMap((name) => ['-e', name]),
  ];
  const rows = tshark(file, preferences, ...options)
    .split('\n')
    .slice(0, -1);
  return rows.map((row) => {
    const cells = row.split('\t').map((cell) => (cell === '' ? [] : cell.split(BETWEEN_VALUES)));
    return new Map(names.map((name, column) => [name, cells[column]]));
  });
}
