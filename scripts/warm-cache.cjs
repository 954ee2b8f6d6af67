// Runs the command line once, and keeps the code that V8 compiled for it.
const { writeFileSync } = require('node:fs');
const { cache, start } = require('../bin/start.js');

const script = start();
process.once('exit', () => writeFileSync(cache, script.createCachedData()));
