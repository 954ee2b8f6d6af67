// Real curl against the coordinator, through `hoplab serve`.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/text/package.ts';
import { available } from '../support/interop.ts';
import { folderWith } from '../support/lab.ts';

async function served(topology: string) {
  const args = ['serve', topology, '--forward', '0=coordinator:8080', '--json'];
  const server = spawn(process.execPath, [packagePath('bin/hoplab.js'), ...args]);
  onTestFinished(() => void server.kill());
  const [line] = await once(createInterface(server.stdout), 'line');
  const { port } = JSON.parse(line).forwards[0];
  return async (target: string, ...options: string[]) => {
    const command = [
      '-q',
      '-sS',
      '--noproxy',
      '*',
      '-m',
      '20',
      ...options,
      `http://127.0.0.1:${port}/${target}`,
    ];
    return (await promisify(execFile)('curl', command, { maxBuffer: 2 ** 22 })).stdout;
  };
}

test.runIf(available('the coordinator with curl', { programs: ['curl'] }))(
  'real curl uses the cluster',
  async () => {
    const curl = await served('kv-replication');
    await curl('put?key=b&value=1');
    // One connection, and a request for each of the three.
    expect(await curl('get?key=b&loc=[1-3]', '-w', ':%{num_connects} ')).toBe('1:1 1:0 1:0 ');
    expect(await curl('get?key=b&loc=4', '-w', '%{http_code}')).toBe('`loc` must be from 1 to 3\n400');
    await curl('storage?storage=sharding');
    await curl('put', '-G', '--data-urlencode', 'key=b', '--data-urlencode', 'value=é & 1+1');
    expect(await curl('get?key=b&loc=[1-3]', '-w', '|')).toBe('0|é & 1+1|0|');

    const long = 'a line\r\n'.repeat(20_000);
    const upload = ['--data-binary', `@${join(folderWith({ long }), 'long')}`];
    await curl('put?key=a', ...upload, '-H', 'Transfer-Encoding: chunked', '-H', 'Expect: 100-continue');
    expect(await curl('get?key=a', '--http1.0')).toBe(long);
  },
  60_000,
);
