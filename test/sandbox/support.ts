import { join } from 'node:path';
import { folderWith, labOf } from '../support/lab.ts';
import { chain } from '../support/networks.ts';

/** A lab in which alice runs `main.ts` of these files. */
export function labWith(files: string | Record<string, string>, options: { marked?: boolean } = {}) {
  const folder = folderWith(typeof files === 'string' ? { 'main.ts': files } : files);
  const topology = chain({ alice: { services: { program: 'main.ts' } } });
  return labOf(topology, { file: join(folder, 'lab.yaml'), root: options.marked ? folder : undefined });
}

/** The body starts on line 2. */
export const program = (body: string) => `export default async function (host: any) {\n${body}\n}\n`;

export async function failureOf(source: string, options: { marked?: boolean } = {}) {
  const lab = labWith(source, options);
  await lab.run('wait 100s');
  return lab.failures.map(({ message }) => message).join('\n');
}

export async function valueOf(expression: string, imports = '') {
  const lab = labWith(imports + program(`await host.sleep(1500); return { value: () => ${expression} };`));
  return (await lab.result<{ value: unknown }>('alice: call value')).value;
}
