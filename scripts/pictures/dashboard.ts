// Draws docs/learning/dashboard.svg again, from the cells that the dashboard draws.
import { writeFileSync } from 'node:fs';
import { escapeUTF8 } from 'entities';
import { loadOptions } from '../../src/lab/lab.ts';
import type { Grid, Style } from '../../src/text/grid.ts';
import { packagePath } from '../../src/text/package.ts';
import { loadPlan } from '../../src/topology/load.ts';
import { Dashboard } from '../../src/ui/dashboard.ts';
import { keyOf } from '../../src/ui/keys.ts';

const SIZE = { width: 144, height: 38 };
const CELL = { width: 8.4, height: 17 };
const MARGIN = 12;
const [BACKGROUND, FOREGROUND] = ['#14161b', '#d8dbe0'];
/** The OSPF areas, and the way of the laptop's packets after a link was cut. */
const STEPS = [
  'wait converged',
  'link library-north down',
  'wait converged',
  'laptop: traceroute www.example.com',
];
const KEYS = 'ssssoo';

/** Of xterm's 256: a cube of six levels, and then greys. */
function colorOf({ color }: Style): string {
  if (color === undefined) return FOREGROUND;
  const level = (step: number): number => (step % 6 === 0 ? 0 : 55 + 40 * (step % 6));
  const cube = [36, 6, 1].map((unit) => level(Math.floor((color - 16) / unit)));
  return `rgb(${(color >= 232 ? Array<number>(3).fill(8 + 10 * (color - 232)) : cube).join()})`;
}

/** Each character has its own position, so the picture holds in any font. */
function elementsOf({ width, characters, styles }: Grid, y: number): string[] {
  const left = (x: number): number => Number((MARGIN + x * CELL.width).toFixed(1));
  const top = MARGIN + y * CELL.height;
  const elements: string[] = [];
  for (let start = 0, end = 0; start < width; start = end) {
    const style = styles[y * width + start];
    while (end < width && styles[y * width + end] === style) end++;
    const columns = Array.from({ length: end - start }, (_, index) => start + index);
    const inked = columns.filter((x) => characters[y * width + x].trim() !== '');
    if (style.inverse) {
      const size = `width="${(columns.length * CELL.width).toFixed(1)}" height="${CELL.height}"`;
      elements.push(`<rect x="${left(start)}" y="${top}" ${size} fill="${colorOf(style)}"/>`);
    }
    if (inked.length === 0) continue;
    const look = `fill="${style.inverse ? BACKGROUND : colorOf(style)}"${style.bold ? ' font-weight="bold"' : ''}`;
    const text = escapeUTF8(inked.map((x) => characters[y * width + x]).join(''));
    elements.push(`<text x="${inked.map(left).join(' ')}" y="${top + 13}" ${look}>${text}</text>`);
  }
  return elements;
}

function toSvg(grid: Grid): string {
  const [width, height] = [Math.ceil(grid.width * CELL.width), grid.height * CELL.height].map(
    (size) => size + 2 * MARGIN,
  );
  const font = `font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace" font-size="14"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${font}>`,
    '<title>hoplab dash campus</title>',
    `<rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}"/>`,
    ...Array.from({ length: grid.height }, (_, y) => elementsOf(grid, y).join('')),
    '</svg>\n',
  ].join('\n');
}

const plan = loadPlan('campus', loadOptions());
const script = STEPS.map((line) => ({ line }));
const dashboard = new Dashboard({ load: () => ({ plan, seed: plan.seed, script }), node: 'library' });
for (const key of KEYS) {
  dashboard.draw(SIZE);
  dashboard.press(keyOf(key));
  await dashboard.player.idle();
}
if (dashboard.player.failures > 0) throw new Error('a step of the picture failed');
writeFileSync(packagePath('docs/learning/dashboard.svg'), toSvg(dashboard.draw(SIZE)));
