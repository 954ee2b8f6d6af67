// Compiling the bundle takes longer than a small run does, so V8's compiled code is kept in the user's cache folder.
// V8 hardly checks such code, and crashes on that of another build. So none is shipped, and none is used unless
// this user made it, with this very Node, of this very bundle, and it is whole.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const bundle = join(__dirname, '../dist/cli.cjs');
/** Each Node, installation and command has a file. Beyond this many, the oldest go. */
const MOST_KEPT = 16;

function cacheFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const base = XDG_CACHE_HOME || LOCALAPPDATA || (HOME && join(HOME, '.cache'));
  return base && join(base, 'hoplab');
}

function stampOf(file) {
  const { ino, size, mtimeMs, ctimeMs } = fs.statSync(file);
  return [file, ino, size, mtimeMs, ctimeMs];
}

/** The first line of a cache file: all that its code depends on. */
function identity() {
  const { execPath, version, versions, arch, execArgv, env } = process;
  return JSON.stringify([
    stampOf(execPath),
    version,
    versions.v8,
    arch,
    execArgv,
    env.NODE_OPTIONS,
    stampOf(bundle),
  ]);
}

/** A hash of those three. A clash only costs a compilation. */
function cacheName() {
  let hash = 0;
  for (const character of process.execPath + bundle + process.argv[2])
    hash = (Math.imul(hash, 31) + character.codePointAt(0)) >>> 0;
  return `${hash.toString(16)}.v8`;
}

function isPrivate({ uid, mode }) {
  return !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0);
}

function readCache(file, maker) {
  try {
    if (!isPrivate(fs.statSync(file))) return undefined;
    const bytes = fs.readFileSync(file);
    const end = bytes.indexOf('\n');
    const code = bytes.subarray(end + 1);
    return bytes.toString('utf8', 0, end) === `${maker} ${code.length}` ? code : undefined;
  } catch {
    return undefined;
  }
}

function prune(folder) {
  const files = fs
    .readdirSync(folder)
    .filter((name) => /^[\da-f]+\.v8/.test(name))
    .map((name) => join(folder, name));
  const newestFirst = files.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const file of newestFirst.slice(MOST_KEPT)) fs.rmSync(file);
}

function writeCache(folder, maker, script) {
  const draft = join(folder, `${cacheName()}.${process.pid}`);
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const code = script.createCachedData();
    const bytes = Buffer.concat([Buffer.from(`${maker} ${code.length}\n`), code]);
    try {
      fs.writeFileSync(draft, bytes, { flag: 'wx', mode: 0o600, flush: true });
      fs.renameSync(draft, join(folder, cacheName()));
    } finally {
      fs.rmSync(draft, { force: true });
    }
    prune(folder);
  } catch {
    // With no room or no right to write, hoplab only starts more slowly.
  }
}

function start() {
  const folder = cacheFolder();
  const maker = identity();
  const cachedData = folder ? readCache(join(folder, cacheName()), maker) : undefined;
  // The bundle is ASCII, which is quickest read as Latin-1.
  const script = new Script(fs.readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
  const isMissing = !cachedData || script.cachedDataRejected;
  if (folder && isMissing) process.once('exit', (status) => status <= 1 && writeCache(folder, maker, script));
  script.runInThisContext()(require, bundle, dirname(bundle));
}

module.exports = { start };
