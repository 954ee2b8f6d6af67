// What people type who have learnt on a router's own command line.
import { shellQuoted } from '../../text/words.ts';

const SHOW =
  /^sh(ow?)?\s+(run\S*|start\S*|ver(sion)?|ip(v6)?\s+(ospf|bgp|rip|ro|int|prot|pref|acc|forw)\S*)(\s|$)/;
const SAVE = /^(wr(ite)?(\s+mem\w*)?|copy\s+run\S*\s+start\S*)$/;
const ENTER = /^(en(a|ab|abl|able)?|conf(i|ig|igure)?(\s+t\w*)?)$/;
const CONFIGURE =
  /^(router\s+(ospf|bgp|rip)|int(erface)?\s+\w+\d|no\s+shut|neighbor\s+\S+\s+remote-as|network\s+\d)/;

/** A line that `vtysh` can answer by itself. */
export function isVtyshQuery(line: string): boolean {
  return SHOW.test(line) || SAVE.test(line);
}

/** The line of shell that asks it. `filter` is what follows a `|`, if anything. */
export function vtyshLine(query: string, filter: string): string {
  const call = `vtysh -c ${shellQuoted(query.replace(/\bip\s+int\w*/, 'interface'))}`;
  const [, name, pattern] = /^(i|inc\w*|e|exc\w*)\s+(.*)$/s.exec(filter) ?? [];
  if (name) return `${call} | grep -E${name.startsWith('e') ? 'v' : ''} ${shellQuoted(pattern)}`;
  return filter === '' ? call : `${call} | ${filter}`;
}

/** A line that leads into a router's own modes. */
export function entersVtysh(line: string): boolean {
  return ENTER.test(line);
}

/** What to type in place of a line that belongs in one of those modes. */
export function vtyshAdvice(line: string, node = 'NODE'): string | undefined {
  if (!entersVtysh(line) && !CONFIGURE.test(line)) return undefined;
  const step = `${node}: vtysh -c 'configure terminal' -c '${entersVtysh(line) ? '...' : line}'`;
  return `\`${line}\` belongs in FRR's own shell. At a prompt, type \`${node}: vtysh\` first. In a script, write \`${step}\`.`;
}
