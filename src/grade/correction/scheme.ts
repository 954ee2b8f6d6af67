// Marking by a file of kathara-lab-checker. As there, all of its tests look at one run of the lab.
import { LAB_CONF } from '../../dialects/kathara/folder.ts';
import { readLabConf } from '../../dialects/kathara/lab-conf.ts';
import { Lab } from '../../lab/lab.ts';
import { finishStartups } from '../../lab/trial-boot.ts';
import { warningsOf } from '../../lab/warnings.ts';
import { LimitError } from '../../sim/simulator.ts';
import { InputError } from '../../text/problem.ts';
import { explanation, shortened } from '../evidence.ts';
import type { Files } from '../folders.ts';
import { markOf, refusedVerdict } from '../grade.ts';
import type { CheckMark, Verdict } from '../marks.ts';
import type { Scheme } from '../scheme.ts';
import { Workspace } from '../workspace.ts';
import { checksOf, type CorrectionCheck, structureOf } from './checks.ts';
import { NotRun, Probe, Unmet } from './probe.ts';
import type { CorrectionSource } from './source.ts';

/** Events in the run. A marking file has no say in it. */
const BUDGET = 20_000_000;
/** Later failures mostly follow from these. */
const MOST_EXPLAINED = 10;
const NO_STARTER: Files = new Map();

async function runChecks(
  workspace: Workspace,
  checks: readonly CorrectionCheck[],
  seconds: number,
): Promise<Verdict> {
  const { files } = workspace;
  const plan = workspace.plan(LAB_CONF);
  const lab = new Lab(plan, { writeFiles: false, root: plan.files.root });
  try {
    lab.world.sim.maxEvents = BUDGET;
    await finishStartups(lab);
    // Real containers go on converging while the checker works through its tests, which here take no time.
    const steps = [`wait ${seconds}s`, 'wait converged'];
    await lab.run(...steps);
    const moment = { topology: LAB_CONF, seed: plan.seed, time: lab.stats.virtualSeconds, steps };
    const warnings = workspace.inWords(warningsOf(lab.world));
    const probe = new Probe(lab, files, readLabConf(files.get(LAB_CONF)!, LAB_CONF));
    const marks: CheckMark[] = [];
    let explained = 0;
    for (const check of checks) {
      try {
        await check.run(probe);
        marks.push(markOf(check, 'passed', [plan.seed]));
      } catch (error) {
        if (!(error instanceof Unmet || error instanceof NotRun)) throw error;
        const message = shortened(workspace.local(error.message));
        const step = error instanceof Unmet && error.explain;
        const more = step &&
          explained++ < MOST_EXPLAINED && {
            evidence: workspace.local(await explanation(lab, [{ line: step }])),
            moment,
          };
        marks.push(
          markOf(check, error instanceof NotRun ? 'not run' : 'failed', [plan.seed], { message, ...more }),
        );
      }
    }
    return { checks: marks, ...warnings };
  } finally {
    lab.close();
  }
}

/** Throws an InputError for a bad file. */
export function correctionScheme(source: CorrectionSource): Scheme {
  const structure = structureOf(source);
  const all = checksOf(source, structure);
  return {
    checks: all,
    hasVariants: false,
    wanted: {
      names: [LAB_CONF, ...Array.from(structure?.devices.keys() ?? [], (device) => `${device}.startup`)],
      own: [LAB_CONF],
      questions: [],
      patterns: [LAB_CONF, 'NAME.startup', 'NAME/'],
      isKathara: true,
      takes: (path) => /\/|\.startup|^lab\./.test(path),
      starterFor: () => NO_STARTER,
    },
    filesToRun: ({ files }) => files,
    async judge({ files, checks, scratch }) {
      const chosen = all.filter(({ id }) => checks.has(id));
      if (!files.has(LAB_CONF)) return refusedVerdict(chosen, `there is no ${LAB_CONF}`);
      const workspace = new Workspace(files, scratch);
      try {
        return await runChecks(workspace, chosen, source.convergence);
      } catch (error) {
        if (error instanceof LimitError)
          return refusedVerdict(chosen, `the run was stopped: ${error.message}`);
        if (error instanceof InputError) return refusedVerdict(chosen, workspace.local(error.message));
        throw error;
      } finally {
        workspace.close();
      }
    },
  };
}
