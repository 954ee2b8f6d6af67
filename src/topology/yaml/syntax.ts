// YAML's own messages name a rule of its grammar. These name what the writer did.

const ODD_SPACE = /[\u00a0\u2007\u202f\u3000]/;
const ODD_SPACE_ADVICE = 'this is a no-break or wide space. Type a plain space.';

const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/(?<=^ *)\t/, 'this line is indented with a tab. Use spaces.'],
  [ODD_SPACE, ODD_SPACE_ADVICE],
  [/^```/, 'this is a Markdown fence. Remove it, and the one that closes it.'],
  [/(?<=^ *(?:- +)?)\*[^\s:]*:\s/, 'a glob that starts with `*` needs quotes, as in `"*": show route`'],
  [/(?<=(?:[:,-] |\[) *)>=? *-?\d/, 'a comparison that starts with `>` needs quotes, as in `">= 3"`'],
  [/[“”‘’]/, 'this is a curly quote. Type a straight one.'],
  [
    /(?<=^ +)(?:expect|within):/,
    'this key does not line up with its step. Start it in the same column as the text after `- `. If the step is a lab command, write it as `- run: STEP`.',
  ],
  [/^(?:<{7}|={7}|>{7})/, 'this is a conflict marker left by a merge'],
];

const UNEVEN =
  'this line does not line up with the lines above it. Indent the items of one map or list equally.';

/** For YAML's reasons, when nothing more exact can be said. */
const PLAIN_WORDS: readonly (readonly [RegExp, string])[] = [
  [/missed comma/, 'a comma or a closing bracket is missing here'],
  [
    /unknown escape/,
    'inside double quotes, a backslash starts an escape. Use single quotes to keep it as it is.',
  ],
  [/non-printable/, 'this is a control character, which YAML does not allow. Delete it.'],
];

/** How far back the cause of an error is looked for, in characters. */
const LOOK_BACK = 10_000;
/** A comment, a quoted value with its closing quote if that is on the same line, or a bracket. */
const TOKEN = /(?<!\S)#.*|(?<=^\s*|[:,-] +|[[{] *)(?:"(?:[^"\\\n]|\\.)*"?|'(?:[^'\n]|'')*'?)|[[\]{}]/gm;
const CLOSING: Readonly<Record<string, string>> = { '[': ']', '{': '}' };

interface Slip {
  readonly offset: number;
  readonly message: string;
}

/** YAML notices a bracket or a quote that stays open only on a later line. */
function unclosedBefore(text: string, end: number): Slip | undefined {
  const start = text.lastIndexOf('\n', end - LOOK_BACK) + 1;
  const open: Slip[] = [];
  for (const { 0: token, index } of text.slice(start, end).matchAll(TOKEN)) {
    const [first] = token;
    const offset = start + index;
    if (first in CLOSING)
      open.push({
        offset,
        message: `this \`${first}\` is still open. Add its \`${CLOSING[first]}\`, or indent the lines that belong inside it.`,
      });
    else if (first === ']' || first === '}') open.pop();
    else if (first !== '#' && !token.slice(1).endsWith(first))
      return { offset, message: `this quote is never closed. Add another \`${first}\` where the text ends.` };
  }
  return open.at(-1);
}

/** Without its colon, or a space after that, a key is text. YAML notices that only on the next line. */
function brokenKey(line: string, start: number): Slip | undefined {
  const joined = /^ *(?:- +)?[^\s:#]+:(?=\S)/.exec(line);
  if (joined) return { offset: start + joined[0].length, message: 'put a space after the colon' };
  const bare = /^ *([\p{L}\p{N}_-]+)(?=\s*$| +[[{])/u.exec(line);
  if (!bare || bare[1].startsWith('-')) return undefined;
  return { offset: start + bare[0].length, message: `a colon is missing after \`${bare[1]}\`` };
}

function secondColon(line: string, start: number, offset: number): Slip | undefined {
  if (line[offset - start] !== ':' || !line.slice(0, offset - start).includes(': ')) return undefined;
  const message =
    'this line has a second colon. Put the next key on a line of its own, or put quotes round the text.';
  return { offset, message };
}

function lineAt(text: string, start: number): string {
  return /.{0,1000}/y.exec(text.slice(start))![0];
}

export function explainSyntaxError(text: string, offset: number, reason: string): Slip {
  const start = text.slice(0, offset).lastIndexOf('\n') + 1;
  const line = lineAt(text, start);
  for (const [pattern, message] of SLIPS) {
    const match = pattern.exec(line);
    if (match) return { offset: start + match.index, message };
  }
  // With an odd space after its colon a key is text, which YAML notices only on a later line.
  const colon = text.slice(0, offset).search(new RegExp(`:${ODD_SPACE.source}`));
  if (colon >= 0) return { offset: colon + 1, message: ODD_SPACE_ADVICE };
  const above = text.lastIndexOf('\n', start - 2) + 1;
  const unclosed = /deficient|within a/.test(reason) && unclosedBefore(text, offset);
  if (unclosed) return unclosed;
  if (!/indentation|document separator|block mapping/.test(reason))
    return { offset, message: PLAIN_WORDS.find(([pattern]) => pattern.test(reason))?.[1] ?? reason };
  const slip =
    secondColon(line, start, offset) ?? brokenKey(lineAt(text, above), above) ?? brokenKey(line, start);
  if (slip) return slip;
  const stray =
    text.slice(start, offset).trim() === ''
      ? undefined
      : /^[^\s\p{L}\p{N}:]/u.exec(text.slice(offset, offset + 2))?.[0];
  return {
    offset,
    message: stray
      ? `YAML does not expect \`${stray}\` here. Delete it, or put quotes round the text.`
      : UNEVEN,
  };
}

/** Word processors and web pages leave characters that YAML takes for text, and that look like syntax. */
export function withTypingHint(message: string): string {
  if (/[“”‘’]/.test(message)) return `${message} (YAML takes curly quotes for text, so type straight ones)`;
  if (/`[^`]*[\u00a0\u2007\u202f\u3000]/.test(message)) return `${message} (it has a no-break or wide space)`;
  return message;
}
