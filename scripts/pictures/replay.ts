// Takes docs/learning/replay.png again, from the built command's page in Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { packagePath } from '../../src/text/package.ts';

const SIZE = { width: 1280, height: 720 };
/** So many frames into the DNS walk, the resolver's last query is on its way. */
const FRAMES = 19;

const folder = mkdtempSync(join(tmpdir(), 'hoplab-picture-'));
process.once('exit', () => rmSync(folder, { recursive: true }));
const file = join(folder, 'campus.html');
execFileSync(process.execPath, [packagePath('bin/hoplab.js'), 'run', 'campus', '--html', file]);

const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({
  executablePath,
  args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
});
try {
  const page = await browser.newPage({ offline: true, viewport: SIZE, colorScheme: 'light' });
  await page.goto(`${pathToFileURL(file).href}#t=0&tab=sequence&filter=dns&layer=`);
  await page.waitForSelector('.sequence');
  for (let frame = 0; frame < FRAMES; frame++) await page.keyboard.press('n');
  await page.waitForSelector('.chip');
  await page.screenshot({ path: packagePath('docs/learning/replay.png') });
} finally {
  await browser.close();
}
