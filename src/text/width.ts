import { eastAsianWidth } from 'get-east-asian-width';

const PLAIN_ASCII = /^[ -~]*$/;
const TAKES_NO_ROOM = /[\p{Mark}\p{Default_Ignorable_Code_Point}]/u;

/** How many columns of a terminal the text takes. */
export function widthOf(text: string): number {
  if (PLAIN_ASCII.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    if (!TAKES_NO_ROOM.test(character)) width += eastAsianWidth(character.codePointAt(0)!);
  }
  return width;
}

/** The text, cut with an ellipsis if it takes more than `width` columns. */
export function truncate(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = '';
  let used = 1;
  for (const character of text) {
    used += widthOf(character);
    if (used > width) break;
    kept += character;
  }
  return width > 0 ? `${kept}…` : '';
}

/** A name, cut in the middle, since names that begin alike differ at their ends: `index1a` becomes `in…1a`. */
export function abbreviate(name: string, width: number): string {
  if (widthOf(name) <= width) return name;
  const characters = Array.from(name);
  let end = '';
  while (2 * widthOf(characters.at(-1)! + end) <= width) end = characters.pop()! + end;
  return truncate(characters.join(''), width - widthOf(end)) + end;
}
