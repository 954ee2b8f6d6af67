// `npm run compare-nodes -- NODE...`: every bundled topology must give the same output and capture on each.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/text/package.ts';
import { bundledTopologies } from '../src/topology/bundled.ts';

function digestOf(node: string, topology: string): string {
  const cwd = mkdtempSync(join(tmpdir(), 'hoplab-nodes-'));
  try {
    const args = [packagePath('bin/hoplab.js'), 'run', topology, '--json', '--pcap', 'run.pcapng'];
    const output = execFileSync(node, args, { cwd, maxBuffer: 2 ** 28 });
    return createHash('sha256')
      .update(output)
      .update(readFileSync(join(cwd, 'run.pcapng')))
      .digest('hex');
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const others = process.argv.slice(2);
if (others.length === 0) throw new Error('give the path of at least one other Node');
for (const topology of bundledTopologies()) {
  const own = digestOf(process.execPath, topology);
  const differing = others.filter((node) => digestOf(node, topology) !== own);
  console.log(`${topology}: ${differing.length === 0 ? 'the same' : `DIFFERS on ${differing.join(', ')}`}`);
  if (differing.length > 0) process.exitCode = 1;
}
