// links and lynx, which always print the page, as with -dump.
import { type Call, Refused, type Utility } from '../../feature/utility.ts';
import { textOf } from '../shell/utilities/common.ts';
import { fetchAll } from './fetch.ts';

const TOKEN = /<!--[^]*?(?:-->|$)|<(\/?)([a-z!][a-z\d]*)[^<>]*>|[^<]+|</gi;
const BLOCKS = /^(p|div|br|hr|h[1-6]|[uod]l|li|d[td]|tr|table|pre|center|blockquote)$/;
const HIDDEN = /^(title|script|style)$/;
const ENTITIES = new Map([
  ['amp', '&'],
  ['lt', '<'],
  ['gt', '>'],
  ['quot', '"'],
  ['nbsp', ' '],
]);

function decode(text: string): string {
  return text.replace(/&(?:#(\d{1,5})|(\w{2,4}));/g, (whole, code: string | undefined, name: string) =>
    code === undefined ? (ENTITIES.get(name) ?? whole) : String.fromCodePoint(Number(code)),
  );
}

/** A line for each block of the page. */
function pageText(html: string): string {
  const lines = [''];
  let hidden = false;
  for (const [token, closes, written] of html.matchAll(TOKEN)) {
    const tag = written?.toLowerCase();
    if (tag === undefined) lines[lines.length - 1] += hidden || token.startsWith('<!--') ? '' : token;
    else if (HIDDEN.test(tag)) hidden = !closes;
    else if (BLOCKS.test(tag)) lines.push(tag === 'li' && !closes ? '* ' : '');
    else if (tag === 'td' || tag === 'th') lines[lines.length - 1] += ' ';
  }
  const shown = lines.map((line) => decode(line.replace(/\s+/g, ' ').trim())).filter(Boolean);
  return textOf(shown.map((line) => `   ${line}`));
}

async function browse(call: Call): Promise<void> {
  const written = call.args.findLast((word) => word[0] !== '-');
  if (written === undefined)
    throw new Refused(`${call.name}: give it a URL; the page is printed, as with -dump`);
  const { response, error } = (
    await fetchAll(call, written, { headers: { 'user-agent': call.name } }, true)
  ).at(-1)!;
  if (!response) throw new Refused(`${call.name}: ${error?.message ?? 'Host not found'}`);
  const isHtml = response.headers['content-type']?.startsWith('text/html') && !call.args.includes('-source');
  call.print(isHtml ? pageText(response.body) : response.body);
}

export const browserUtility: Utility = {
  names: ['links', 'lynx', 'elinks', 'w3m'],
  summary: 'print a web page as text',
  example: 'pc1: links -dump http://www.example.com/',
  run: browse,
};
