import { expect, test } from 'vitest';
import { Lab } from '../src/lab/lab.ts';
import { bundledTopologies } from '../src/topology/bundled.ts';
import { runOk } from './support/lab.ts';

test.each(bundledTopologies())('the bundled topology %s meets its own expectations', async (name) => {
  const lab = Lab.load(name, { writeFiles: false });
  expect(lab.world.plan.script.some((step) => step.expect !== undefined)).toBe(true);
  await runOk(lab);
  lab.close();
});
