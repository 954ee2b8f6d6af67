// What a `set` means for a running lab: what it can affect is compiled before and after, and compared.
import { StepError } from '../../feature/command.ts';
import { difference, type Edit, NodeConfig, type Origin } from '../../feature/config.ts';
import { type Assignment, type Mapping, withValue } from '../../feature/document.ts';
import { isTunnel, type NodePlan, type Plan, type SegmentPlan } from '../../feature/plan.ts';
import type { Problem } from '../../text/problem.ts';
import { type LoadOptions, replan } from '../load.ts';
import { compileNode, routeEdits } from '../plan/compile.ts';
import { CORE } from '../yaml/settings.ts';
import { type Amendment, amendmentOf } from './amendment.ts';
import { localChanges } from './local-changes.ts';
import { type RouteChange, routeChange } from './one-route.ts';

interface PlanChange {
  readonly plan: Plan;
  /** For each node that may be affected, by its name. */
  readonly edits: ReadonlyMap<string, readonly Edit[]>;
  /** Those whose medium may have changed. */
  readonly segments: readonly SegmentPlan[];
}

function wiringOf(plan: Plan): string {
  const wires = [...plan.nodes.values()].map(({ name, interfaces }) => [
    name,
    interfaces.flatMap(({ name: dev, wire }) => (wire ? [dev, wire.name, isTunnel(wire)] : [])),
  ]);
  return JSON.stringify([wires, Array.from(plan.segments.values(), ({ name, hub }) => [name, hub])]);
}

/**
 * Changes a plan, which must be that of a pinned document, and the caller's own: local changes are made to its
 * parts in place. If it throws, nothing has changed.
 */
export class PlanEditor {
  constructor(
    private readonly old: Plan,
    private readonly options: LoadOptions,
    private readonly origin: Origin | undefined,
  ) {}

  assign(assignments: readonly Assignment[]): PlanChange {
    const { old } = this;
    const changes = localChanges(old, assignments, this.options.features);
    if (changes?.length === 1 && changes[0].setting === CORE.routes) {
      const node = changes[0].owner as NodePlan;
      const route = routeChange(old, node, assignments[0]);
      if (route) return this.changeRoute(node, route);
    }
    const document = assignments.reduce(
      (before, { path, value }) => withValue(before, path, value),
      old.document,
    );
    const amendment = changes && amendmentOf(old, document, changes);
    return amendment ? this.amend(amendment, document) : this.planAgain(document);
  }

  private changeRoute(node: NodePlan, route: RouteChange): PlanChange {
    const before = routeEdits(node, route.prefix, this.old);
    const plan = this.withDocument(route.apply());
    const edits = this.between(before, routeEdits(node, route.prefix, plan));
    return { plan, edits: new Map([[node.name, edits]]), segments: [] };
  }

  private amend(amendment: Amendment, document: Mapping): PlanChange {
    const { features } = this.options;
    const { nodes, segments } = amendment;
    const before = nodes.map((node) => compileNode(node, this.old, features));
    const plan = this.withDocument(document);
    amendment.apply(plan, features);
    const edits = nodes.map(
      (node, index) => [node.name, this.between(before[index], compileNode(node, plan, features))] as const,
    );
    return { plan, edits: new Map(edits), segments };
  }

  private planAgain(document: Mapping): PlanChange {
    const { old, options } = this;
    const plan = replan(old, document, options);
    if (wiringOf(plan) !== wiringOf(old)) {
      throw new StepError(
        'nodes, segments, their members and the names of interfaces cannot change while the lab runs',
      );
    }
    const compile = (name: string, of: Plan): Edit[] =>
      compileNode(of.nodes.get(name)!, of, options.features);
    const edits = Array.from(
      plan.nodes.keys(),
      (name) => [name, this.between(compile(name, old), compile(name, plan))] as const,
    );
    return { plan, edits: new Map(edits), segments: [...plan.segments.values()] };
  }

  private between(before: readonly Edit[], after: readonly Edit[]): Edit[] {
    return difference(NodeConfig.of(before), NodeConfig.of(after), this.origin);
  }

  private withDocument(document: Mapping): Plan {
    return withLazyWarnings({ ...this.old, document }, this.options);
  }
}

/** Warnings need the whole topology, so they are found only if they are asked for. A spread does not ask. */
function withLazyWarnings(plan: Plan, options: LoadOptions): Plan {
  let warnings: readonly Problem[] | undefined;
  const get = (): readonly Problem[] => (warnings ??= replan(plan, plan.document, options).warnings);
  return Object.defineProperty(plan, 'warnings', { enumerable: false, get });
}
