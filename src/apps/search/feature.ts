import type { Feature } from '../../feature/feature.ts';
import { checks } from './commands/check.ts';
import { indexing } from './commands/indexing.ts';
import { queries } from './commands/queries.ts';
import { overlays, views } from './commands/views.ts';
import { checkShards, frontendApp, indexApp, rankerApp, SEARCH, spiderApp } from './system.ts';

export const search: Feature = {
  name: 'search',
  settings: [SEARCH],
  check: checkShards,
  protocols: [rankerApp, spiderApp, indexApp, frontendApp],
  commands: [...queries, ...indexing, ...views, ...checks],
  overlays,
};
