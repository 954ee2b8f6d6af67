// Ready set-ups for marking elsewhere. Each carries this very hoplab, so its marks are those of this machine.
import { chmodSync, cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../text/package.ts';
import { refusal } from '../text/problem.ts';
import { LAB_FILE } from './catalogue.ts';
import { type Files, writeFolder } from './folders.ts';
import { shellWord } from './reports/text.ts';
import type { LabSource } from './source.ts';

const INSTALL = 'npm install --omit=dev --ignore-scripts --no-audit --no-fund';
const SHARDS = [1, 2, 3, 4];

const SETUP = `#!/usr/bin/env bash
set -euo pipefail
apt-get update -qq
apt-get install -y -qq curl ca-certificates
arch=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
curl -fsSL "https://nodejs.org/dist/${process.version}/node-${process.version}-linux-$arch.tar.gz" |
  tar -xz -C /usr/local --strip-components=1
cd /autograder/source/hoplab
${INSTALL}
`;

/** The command, as run from the kit's folder. */
function gradeCommand({ name, privateChecks }: LabSource): string {
  const extra = privateChecks ? ' --private private/checks.yaml' : '';
  return `node hoplab/bin/hoplab.js grade ${shellWord(name)}${extra}`;
}

function gradescope(source: LabSource): Files {
  const email = `"$(node -p "require('../submission_metadata.json').users[0]?.email ?? ''")"`;
  const student = source.draws.size > 0 ? ` \\\n  --student ${email}` : '';
  const run = `#!/usr/bin/env bash
cd "$(dirname "$0")/source"
${gradeCommand(source)} ../submission --gradescope ../results/results.json --force${student}
# Status 1 is a mark that is not full.
[ $? -le 1 ]
`;
  return new Map([
    ['setup.sh', SETUP],
    ['run_autograder', run],
  ]);
}

function github(source: LabSource): Files {
  const workflow = `name: grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [${SHARDS.join(', ')}]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${process.versions.node}
      - run: ${INSTALL}
        working-directory: hoplab
      # Status 1 is a mark that is not full.
      - run: >
          ${gradeCommand(source)} submissions/*${source.draws.size > 0 ? ' --ids-from-folders' : ''}
          --shard \${{ matrix.shard }}/\${{ strategy.job-total }}
          --csv marks.csv --junit marks.xml --feedback feedback || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: marks-\${{ matrix.shard }}
          path: |
            marks.csv
            marks.xml
            feedback
`;
  return new Map([
    ['.github/workflows/grade.yml', workflow],
    ['submissions/.gitkeep', ''],
  ]);
}

const KITS = { gradescope, github };

export type KitName = keyof typeof KITS;

function under(folder: string, files: Iterable<readonly [string, string]>): [string, string][] {
  return Array.from(files, ([name, text]) => [`${folder}/${name}`, text]);
}

/** Overwrites nothing, and holds no solution. */
export function writeKit(kit: KitName, source: LabSource, folder: string): void {
  const { name, text, starter, privateChecks } = source;
  const copy = join(folder, 'hoplab');
  if (existsSync(copy)) throw refusal(copy, 'this exists; choose another folder');
  const lab = under(`hoplab/labs/${name}`, [[LAB_FILE, text], ...under('starter', starter)]);
  const secret = privateChecks
    ? under('private', [['checks.yaml', privateChecks.text], ...privateChecks.files])
    : [];
  writeFolder(folder, new Map([...KITS[kit](source), ...lab, ...secret]));
  for (const part of ['package.json', 'LICENSE', 'bin', 'dist'])
    cpSync(packagePath(part), join(copy, part), {
      recursive: true,
      filter: (path) => path !== packagePath('dist/types'),
    });
  if (kit === 'gradescope')
    for (const script of ['setup.sh', 'run_autograder']) chmodSync(join(folder, script), 0o755);
}
