// One file that needs no network: its style and its script are in it, and it may fetch nothing.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { packagePath } from '../../text/package.ts';
import { colorRules } from './draw/colors.ts';
import { type Content, tag } from './draw/markup.ts';

/** Every page begins so, which tells it from a file that must not be replaced. */
export const PAGE_START =
  '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="generator" content="hoplab">\n';

interface Page {
  readonly title: string;
  readonly body: Content;
  /** CSS of the page's own. It can use the variables of `draw/colors.ts`. */
  readonly style?: string;
  readonly script?: string;
}

/** A file that the build made for the browser. */
export function builtFile(name: string): string {
  return readFileSync(packagePath('dist', name), 'utf8');
}

export function pageOf({ title, body, style = '', script }: Page): string {
  const scripts = script ? `'sha256-${createHash('sha256').update(script).digest('base64')}'` : "'none'";
  return [
    `${PAGE_START}<meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src ${scripts}">`,
    '<link rel="icon" href="data:,">',
    tag('title', {}, title).source,
    `<style>${colorRules()}${builtFile('page.css')}${style}</style>`,
    tag('body', {}, body, script && { source: `<script>${script}</script>` }).source,
    '</html>\n',
  ].join('\n');
}
