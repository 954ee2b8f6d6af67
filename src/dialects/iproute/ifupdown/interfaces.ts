// /etc/network/interfaces, as interfaces(5) describes it.
import type { Origin } from '../../../feature/config.ts';
import { FILES } from '../../../feature/tables/files.ts';
import { type Call, Refused } from '../../../feature/utility.ts';

export const INTERFACES = '/etc/network/interfaces';

interface Option {
  readonly name: string;
  readonly value: string;
  readonly origin: Origin;
}

export interface Stanza {
  readonly name: string;
  readonly family: string;
  readonly method: string;
  readonly origin: Origin;
  readonly options: Option[];
}

interface Interfaces {
  readonly auto: Set<string>;
  readonly stanzas: Stanza[];
}

function sourced({ node }: Call, keyword: string, written: string): string[] {
  const path = written.startsWith('/') ? written : `/etc/network/${written}`;
  const [start, end] = (keyword === 'source' ? path : `${path.replace(/\/$/, '')}/*`).split('*');
  const fits = (each: string): boolean =>
    end === undefined ? each === start : each.startsWith(start) && each.endsWith(end);
  return [...node.config.rows(FILES).keys()].filter(fits).sort();
}

export function readInterfaces(call: Call): Interfaces {
  const result: Interfaces = { auto: new Set(), stanzas: [] };
  const paths = new Set([INTERFACES]);
  for (const path of paths) {
    const file = call.readFile(path);
    const lines = file?.text.split('\n').map((line) => line.trim()) ?? [];
    let stanza: Stanza | undefined;
    for (let index = 0; index < lines.length; index++) {
      const origin = file!.originOf(index + 1);
      const fault = (why: string): Refused => new Refused(`${call.name}: ${path}:${index + 1}: ${why}`);
      let line = lines[index];
      if (line === '' || line.startsWith('#')) continue;
      while (line.endsWith('\\')) line = line.slice(0, -1) + (lines[++index] ?? '');
      const [keyword, ...words] = line.split(/\s+/);
      if (keyword === 'iface') {
        if (words.length < 3) throw fault('too few parameters for iface line');
        stanza = { name: words[0], family: words[1], method: words[2], origin, options: [] };
        result.stanzas.push(stanza);
      } else if (keyword === 'auto' || keyword.startsWith('allow-')) {
        for (const name of words) result.auto.add(name);
      } else if (keyword === 'source' || keyword === 'source-directory') {
        for (const each of words.flatMap((word) => sourced(call, keyword, word))) paths.add(each);
      } else if (!stanza) throw fault('misplaced option');
      else if (words.length === 0) throw fault('option with empty value');
      else
        stanza.options.push({
          name: keyword.replaceAll('_', '-'),
          value: line.slice(keyword.length).trim(),
          origin,
        });
    }
  }
  return result;
}
