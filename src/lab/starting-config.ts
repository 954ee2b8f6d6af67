import { NodeConfig } from '../feature/config.ts';
import type { Feature } from '../feature/feature.ts';
import type { NodePlan, Plan } from '../feature/plan.ts';
import { compileNode } from '../topology/plan/compile.ts';

interface Compiled {
  readonly features: readonly Feature[];
  readonly configs: Map<NodePlan, NodeConfig>;
}

const compiled = new WeakMap<Plan, Compiled>();

/** A node's tables as a plan has them. Every check, seed and replay of one plan gets the same, so it must copy them. */
export function startingConfig(node: NodePlan, plan: Plan, features: readonly Feature[]): NodeConfig {
  if (compiled.get(plan)?.features !== features) compiled.set(plan, { features, configs: new Map() });
  const { configs } = compiled.get(plan)!;
  if (!configs.has(node)) configs.set(node, NodeConfig.of(compileNode(node, plan, features)));
  return configs.get(node)!;
}
