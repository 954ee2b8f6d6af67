import type { Scope } from '../../sim/scope.ts';
import type { Address } from '../../wire/address.ts';
import { Flow, type FlowOwner } from './flow.ts';

/** A router's (S,G) entries. */
export class FlowTable {
  private readonly byGroup = new Map<Address, Map<Address, Flow>>();

  constructor(
    private readonly router: FlowOwner,
    private readonly scope: Scope,
  ) {}

  find(source: Address, group: Address): Flow | undefined {
    return this.byGroup.get(group)?.get(source);
  }

  /** Finds the entry, or makes it. */
  open(source: Address, group: Address): Flow {
    return this.find(source, group) ?? this.add(source, group);
  }

  ofGroup(group: Address): Flow[] {
    return [...(this.byGroup.get(group)?.values() ?? [])];
  }

  all(): Flow[] {
    return [...this.byGroup.keys()].flatMap((group) => this.ofGroup(group));
  }

  private add(source: Address, group: Address): Flow {
    const flow = new Flow(this.router, this.scope.child(), source, group);
    const sources = this.byGroup.get(group) ?? new Map<Address, Flow>();
    this.byGroup.set(group, sources.set(source, flow));
    flow.scope.onClose(() => {
      sources.delete(source);
      if (sources.size === 0) this.byGroup.delete(group);
    });
    return flow;
  }
}
