import { awaitedStartup } from '../dialects/shell/startup.ts';
import { hasStartup, type Plan } from '../feature/plan.ts';
import { SECOND } from '../sim/time.ts';
import { observedPlan } from '../topology/plan/observed.ts';
import { Lab } from './lab.ts';
import { warningsOf } from './warnings.ts';

/** Runs the lab until its nodes have run their startups. */
export async function finishStartups(lab: Lab): Promise<void> {
  const { world } = lab;
  await lab.run('wait 0');
  while ([...world.nodes.values()].some((node) => awaitedStartup(node, world))) {
    await lab.advance({ until: world.sim.now + SECOND });
  }
}

/** The plan as its startups leave it, with their addresses and their warnings. It is only to be looked at. */
export async function afterStartup(plan: Plan): Promise<Plan> {
  if (!hasStartup(plan)) return plan;
  const lab = new Lab(plan, { writeFiles: false });
  try {
    await finishStartups(lab);
    const observed = observedPlan(lab.world);
    return { ...observed, warnings: warningsOf(lab.world, observed) };
  } finally {
    lab.close();
  }
}
