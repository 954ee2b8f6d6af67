import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { relocated } from '../../src/lab/saved.ts';
import { folderWith, labOf } from '../support/lab.ts';

const topology = (http: object) => ({
  hosts: { alice: {}, shop: { services: { http } } },
  lans: { lan: { members: ['alice', 'shop'] } },
});

test('a folder is served as people save it, without its hidden files', async () => {
  const folder = folderWith({
    'shop/index.html': '\uFEFF<p>home\r\n',
    'shop/my docs/index.htm': 'docs',
    'shop/cafe\u0301.HTML': 'coffee',
    'shop/.git/notes.txt': 'hidden',
    'shop/logo.png': new Uint8Array([0x89, 0xff]),
  });
  const lab = labOf(topology({ folder: 'shop' }), { file: join(folder, 'network.yaml') });
  const get = (path: string) => lab.result(`alice: curl shop${path}`);
  expect(await get('/')).toEqual({ status: 200, body: '<p>home\r\n' });
  expect(await get('/my%20docs?a')).toEqual({ status: 301, body: 'Moved to /my%20docs/?a\n' });
  expect(await get('/my%20docs/')).toMatchObject({ body: 'docs' });
  expect(await get('/café.HTML')).toMatchObject({ body: 'coffee' });
  for (const path of ['/.git/notes.txt', '/logo.png', '/../network.yaml']) {
    expect(await get(path)).toMatchObject({ status: 404 });
  }

  const { plan } = lab.world;
  const moved = JSON.stringify(relocated(plan.document, plan, join(folder, 'saved/copy.yaml')));
  expect(moved).toContain('"folder":"../shop"');
  expect(moved).toContain('["alice","shop"]');
});

test('a folder cannot leave a submission, by its name or by a link', () => {
  const folder = folderWith({
    'other/index.html': 'theirs',
    'mine/site/index.html': 'ours',
    'mine/empty/a.png': '',
  });
  const root = join(folder, 'mine');
  symlinkSync(join(folder, 'other'), join(root, 'link'));
  symlinkSync(join(folder, 'other/index.html'), join(root, 'site/link.html'));
  const load = (name: string) => () =>
    labOf(topology({ folder: name }), { file: join(root, 'network.yaml'), root });
  for (const name of ['../other', 'link', 'site']) expect(load(name), name).toThrow('outside the folder');
  expect(load('empty')).toThrow('has no pages');
  expect(load('nothing')).toThrow('no such file');
  expect(load('site/index.html')).toThrow('not a directory');
});

test('a site too large to generate is refused', () => {
  expect(() => labOf(topology({ generate: { pages: 100_000, words: 1000 } }))).toThrow(
    'at most 5000000 words',
  );
});
