// Compiling the bundle takes longer than a small run does, so the build keeps V8's compiled code beside it.
// Node 20 has no cache of its own. A V8 that cannot use the file ignores it.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const bundle = join(__dirname, '../dist/cli.cjs');
const cache = join(__dirname, '../dist/cli.cache');

function start() {
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  // The bundle is ASCII, which is quickest read as Latin-1.
  const script = new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  script.runInThisContext()(require, bundle);
  return script;
}

module.exports = { cache, start };
