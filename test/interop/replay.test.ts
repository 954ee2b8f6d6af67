// The page of `run --html`, in a real browser.
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Replay } from '../../src/ui/html/data.ts';
import { available } from '../support/interop.ts';
import { folderWith, hoplab, jsonLines } from '../support/lab.ts';

const PATIENCE = { timeout: 30_000 };
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
];

let browser: Browser;

function editPage(file: string, edit: (replay: Replay) => Replay) {
  const edited = readFileSync(file, 'utf8').replace(/(?<=application\/gzip">)[^<]*/, (data) => {
    const replay = JSON.parse(String(gunzipSync(Buffer.from(data, 'base64'))));
    return gzipSync(JSON.stringify(edit(replay))).toString('base64');
  });
  writeFileSync(file, edited);
}

/** Runs a topology, and opens its page. The test fails if the page logs an error or asks for anything. */
async function open(
  args: string[],
  files = {},
  options: BrowserContextOptions = {},
  edit?: (replay: Replay) => Replay,
) {
  const cwd = folderWith(files);
  const { stdout, stderr } = hoplab(['run', ...args, '--json', '--html', 'run.html'], { cwd });
  expect(stdout, stderr).not.toBe('');
  if (edit) editPage(join(cwd, 'run.html'), edit);
  const url = pathToFileURL(join(cwd, 'run.html')).href;
  const page = await browser.newPage({ offline: true, ...options });
  const complaints: string[] = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => complaints.push(message.text()));
  page.on('request', (request) => request.url() === url || complaints.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });
  await page.goto(url);
  await page.waitForSelector('[data-shape]');
  return { page, results: jsonLines(stdout), size: statSync(join(cwd, 'run.html')).size };
}

async function visit(page: Page, hash: string) {
  await page.evaluate(async (wanted) => {
    location.hash = wanted;
    await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
    await new Promise(requestAnimationFrame);
  }, hash);
}

const seconds = async (page: Page) => Number.parseFloat(await page.inputValue('.clock'));

describe.runIf(available('the replay', { programs: ['chromium'] }))('in Chromium', () => {
  beforeAll(async () => {
    const executablePath = spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout.trim();
    browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterAll(() => browser.close());

  test('campus is under 5 MB, plays, and has every view, by keyboard alone', async () => {
    const { page, results, size } = await open(['campus']);
    const captions = results.filter(({ command }) => command.startsWith('say '));
    const caption = () => page.textContent('.caption');
    expect(size).toBeLessThan(5e6);
    expect(await caption()).toBe(captions[0].result);

    await page.keyboard.press('Space');
    await page.waitForSelector('.chip');
    await page.keyboard.press('Space');
    expect(await seconds(page)).toBeGreaterThan(0);
    // The first plays on, the second skips to the end of this caption, and the third begins the next.
    for (let press = 0; press < 3; press++) await page.keyboard.press('PageDown');
    await expect.poll(caption, PATIENCE).toBe(captions[1].result);

    await page.keyboard.press('End');
    await expect.poll(() => seconds(page), PATIENCE).toBeCloseTo(results.at(-1).time, 5);
    await page.keyboard.press('/');
    await page.waitForSelector('.filter input:focus');
    await page.keyboard.type('http');
    for (const key of ['Enter', '2', 'b']) await page.keyboard.press(key);
    await expect
      .poll(() => page.textContent('.details'), PATIENCE)
      .toMatch(/Time to live: \d+.*Status: 200/s);
    await page.keyboard.press('4');
    await expect.poll(() => page.textContent('.sequence'), PATIENCE).toMatch(/laptop.*web.*GET \/ HTTP/s);
    // Tabs may change faster than the page is drawn.
    await page.evaluate(async () => {
      for (const key of '24242424') {
        dispatchEvent(new KeyboardEvent('keydown', { key }));
        await new Promise((resolve) => setTimeout(resolve));
      }
    });
    await page.keyboard.press('5');
    await page.waitForSelector('.plots figure path', { state: 'attached' });
  });

  test('the routes are those that `show route` gave at each time, through faults and a restart', async () => {
    const faults = ['wait 1ms', 'wait 41s', 'wait converged', 'link library-north down', 'wait 1s'];
    const steps = [...faults, 'node border restart', 'wait 100ms', 'wait converged'];
    const shows = steps.flatMap((step) => ['-c', step, '-c', 'library,border,laptop: show route']);
    const { page, results } = await open(['campus', ...shows]);
    const seen = new Set<string>();
    for (const [index, { command, node, result }] of results.entries()) {
      if (command !== 'show route') continue;
      await visit(page, `step=${index + 1}&tab=routes&node=${node}`);
      const shown = await page.$$eval('.routes tbody tr', (rows) =>
        rows.map((row) => [...row.children].map((cell) => cell.textContent.trim())),
      );
      const expected = result.map(({ prefix, protocol, kind = '', metric, nextHops }) => [
        prefix,
        `${protocol} ${kind}`.trim(),
        String(metric),
        nextHops.map(({ via, dev }) => `${via ? `via ${via} ` : ''}dev ${dev}`).join('\n'),
      ]);
      expect(shown, `${node}, step ${index + 1}`).toEqual(expected);
      seen.add(JSON.stringify(expected));
    }
    expect(seen.size).toBeGreaterThan(8);
  });

  test('Routes opens on a router whose routes the page has, and says which it lacks', async () => {
    // As for a run with too many changes of routes.
    const withoutWest = (replay: Replay) => {
      const changes = replay.routing.changes.filter(([node]) => node !== 'west');
      return { ...replay, routing: { ...replay.routing, changes } };
    };
    const { page } = await open(['hello'], {}, {}, withoutWest);
    await visit(page, 't=1&tab=routes');
    expect(await page.inputValue('[aria-label=Node]')).toBe('east');
    expect(await page.locator('.routes tbody tr').count()).toBeGreaterThan(1);
    await page.selectOption('[aria-label=Node]', 'west');
    await expect.poll(() => page.textContent('.panel'), PATIENCE).toContain('routes of west are left out');
  });

  test('names and payloads stay text, and a phone in the dark has it all in sight', async () => {
    const markup = '</script></title><img src=x onerror=console.log(1)>';
    const topology = {
      name: markup,
      hosts: { a: {}, b: { services: { http: { pages: { '/': markup } } } } },
      links: [['a', 'b']],
      script: [`say ${markup}`, { a: 'curl http://b/' }, { a: `curl "http://b/<img/src=x>"` }],
    };
    const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, colorScheme: 'dark' } as const;
    const { page } = await open(['odd.yaml'], { 'odd.yaml': JSON.stringify(topology) }, phone);
    expect([await page.title(), await page.textContent('.caption')]).toEqual([markup, markup]);
    await visit(page, 't=100&filter=http');
    for (const [tab, text] of [
      ['Script', markup],
      ['Packets', 'img/src=x'],
      ['Sequence', 'img/src=x'],
    ]) {
      await page.tap(`.tabs :text("${tab}")`);
      await expect.poll(() => page.textContent('.panel'), PATIENCE).toContain(text);
      expect(await page.locator('img').count()).toBe(0);
    }
    await page.tap('[data-shape="1"]');
    await expect.poll(() => page.inputValue('[aria-label=Node]'), PATIENCE).toBe('b');
    const { scrollWidth, scrollHeight, background } = await page.evaluate(() => ({
      scrollWidth: document.documentElement.scrollWidth,
      scrollHeight: document.documentElement.scrollHeight,
      background: getComputedStyle(document.body).backgroundColor,
    }));
    expect([scrollWidth, scrollHeight]).toEqual([360, 700]);
    expect(Math.max(...background.match(/\d+/g)!.map(Number))).toBeLessThan(64);
  });
});
