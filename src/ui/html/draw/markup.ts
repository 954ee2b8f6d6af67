import { escapeHtml } from '../../../text/markup.ts';

/** HTML or SVG that is safe to put in a page. A plain string is always text. */
export interface Markup {
  readonly source: string;
}

export type Content = Markup | string | false | undefined | readonly Content[];

type Attributes = Readonly<Record<string, string | number | false | undefined>>;

function sourceOf(content: Content): string {
  if (!content) return '';
  if (typeof content === 'string') return escapeHtml(content);
  return 'source' in content ? content.source : content.map(sourceOf).join('');
}

/** No screen shows more than this of a coordinate. */
export function rounded(value: number): number {
  return Math.round(value * 100) / 100;
}

export function tag(name: string, attributes: Attributes, ...content: Content[]): Markup {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined || value === false) return '';
    return ` ${key}="${typeof value === 'number' ? rounded(value) : escapeHtml(value)}"`;
  });
  return { source: `<${name}${written.join('')}>${sourceOf(content)}</${name}>` };
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

const FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
/** Of a column of text, as a share of the font's size. It errs on the wide side, since the font is not known. */
export const COLUMN = 0.6;

/** A whole picture. `title` is what a screen reader says of it. */
export function picture({ width, height }: Size, title: string, ...content: Content[]): Markup {
  const frame = { width, height, viewBox: `0 0 ${rounded(width)} ${rounded(height)}` };
  const meaning = { xmlns: 'http://www.w3.org/2000/svg', role: 'img', 'aria-label': title };
  return tag('svg', { ...meaning, ...frame, 'font-family': FONT }, content);
}
