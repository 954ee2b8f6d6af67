// Ready set-ups for marking elsewhere. Each carries this very hoplab, so its marks are those of this machine.
import { chmodSync, cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../text/package.ts';
import { refusal } from '../text/problem.ts';
import { shellQuoted } from '../text/words.ts';
import { LAB_FILE } from './catalogue.ts';
import { type Files, writeFolder } from './folders.ts';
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
  return `node hoplab/bin/hoplab.js grade ${shellQuoted(name)}${extra}`;
}

function gradescope(source: LabSource): Files {
  const email = `"$(node -p "require('../submission_metadata.json').users[0]?.email ?? ''")"`;
  const student = source.draws.size > 0 ? ` \\\n  --student ${email}` : '';
  const run = `#!/usr/bin/env bash
cd "$(dirname "$0")/source" || exit
rm -f ../results/results.json
${gradeCommand(source)} ../submission --gradescope ../results/results.json${student}
# A grader that crashed or ran out of time or memory leaves no results, and that is no one's zero.
if [ ! -s ../results/results.json ]; then
  echo 'The grader failed, so this submission has no mark. Run the autograder again.' >&2
  exit 1
fi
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
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: ${process.versions.node}
      - run: ${INSTALL}
        working-directory: hoplab
      - name: Mark
        run: |
          shopt -s nullglob
          submissions=(submissions/*)
          if [ "\${#submissions[@]}" -eq 0 ]; then
            echo '::notice::There are no submissions yet.'
            exit 0
          fi
          # Git keeps a repository inside another as a link, without its files.
          if git ls-files --stage submissions | grep '^160000'; then
            echo '::error::These clones were pushed without their files. For each: git rm --cached FOLDER, delete FOLDER/.git, and add it again.'
            exit 1
          fi
          rm -rf marks.csv marks.xml feedback
          status=0
          ${gradeCommand(source)} "\${submissions[@]}"${source.draws.size > 0 ? ' --ids-from-folders' : ''} \\
            --shard \${{ matrix.shard }}/\${{ strategy.job-total }} \\
            --csv marks.csv --junit marks.xml --feedback feedback || status=$?
          # Status 1 is a mark that is not full. Node also ends so when it crashes, but then there are no marks.
          if [ "$status" -gt 1 ] || [ ! -s marks.csv ]; then
            echo '::error::Not every submission was marked.'
            exit 1
          fi
      - uses: actions/upload-artifact@v7
        if: \${{ !cancelled() }}
        with:
          name: marks-\${{ matrix.shard }}
          if-no-files-found: ignore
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
  if (existsSync(copy)) throw refusal(copy, 'this folder exists already. Choose another place for the kit.');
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
