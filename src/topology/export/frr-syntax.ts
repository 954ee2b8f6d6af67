/** A line of configuration, or nothing. */
export type Line = string | false | undefined;

export function block(heading: string, lines: readonly Line[], ending = 'exit'): string[] {
  return [heading, ...lines.flatMap((line) => (line ? ` ${line}` : [])), ending];
}

/** A name that FRR, Docker and a shell all take as it is. */
export function plainName(name: string, fallback: string): string {
  const words = name
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .match(/[a-z\d]+/gi);
  return words?.join('-').slice(0, 40) ?? fallback;
}
