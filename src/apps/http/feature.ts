import { app } from '../../feature/app.ts';
import { nodeCommand } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { mapOf, port, scalar, section, text } from '../../feature/fields.ts';
import { setting } from '../../feature/setting.ts';
import { curl } from './curl.ts';
import { type Visit, webServer } from './server.ts';

const key = setting('service', 'http', 'a web server for fixed pages', () => {
  const path = scalar('a path', (written) => (written.startsWith('/') ? written : `/${written}`));
  return section({ port: port().default(80), pages: mapOf(path, text()).prefault({} as never) });
});

const server = app({
  name: 'http',
  program: webServer,
  deploy(node) {
    const settings = key.of(node);
    return settings && { settings };
  },
});

export const http: Feature = {
  name: 'http',
  settings: [key],
  protocols: [server],
  commands: [
    curl,
    nodeCommand({
      usage: 'show http',
      summary: 'the latest requests to the web server',
      unavailable: server.missingOn,
      run: ({ node }) => server.on(node)!.inspect<Visit[]>('visits') ?? [],
    }),
  ],
};
