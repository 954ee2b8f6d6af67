// How a kind of store makes itself known to `put`, `get`, `workload` and `check`.
import { type LabContext, StepError } from '../../../feature/command.ts';
import type { Feature } from '../../../feature/feature.ts';
import type { Plan } from '../../../feature/plan.ts';
import type { World } from '../../../feature/world.ts';
import type { Host, Program } from '../../../host/index.ts';
import { noSuch } from '../../../text/words.ts';
import { clientHosts } from '../../workload/load.ts';
import type { KvClient, SessionSettings } from './interface.ts';

interface StoreDeployment<Settings = unknown> {
  /** The nodes that serve it. Unless `clients` says otherwise, a workload runs on the other hosts. */
  readonly members: readonly string[];
  readonly clients?: readonly string[];
  /** Other nodes that take its requests. */
  readonly proxies?: readonly string[];
  /** Plain data for the client program. */
  readonly settings: Settings;
  /** Another store that is there to serve this one, and so is meant only when it is named. */
  readonly standsOn?: string;
}

export interface StoreSpec<Settings> {
  /** Its key under `systems`, and what `--store` takes. */
  readonly name: string;
  /** Undefined if the topology does not have it. */
  deploy(plan: Plan): StoreDeployment<Settings> | undefined;
  /** The client side, which runs on the client's node. */
  readonly client: (host: Host, settings: Settings & SessionSettings) => KvClient | Promise<KvClient>;
  /** The members that should hold the key once all is quiet, which `check eventual` asks. By default, all. */
  replicas?(key: string, world: World): readonly string[];
}

export interface KvStore extends Omit<StoreSpec<unknown>, 'client'> {
  readonly client: Program;
}

/** A feature that brings stores. List it in `lab/features.ts` as any other. */
export interface StoreFeature extends Feature {
  readonly stores: readonly KvStore[];
}

export function kvStore<Settings extends object>(spec: StoreSpec<Settings>): KvStore {
  return spec;
}

export function deployedStores({ features, plan }: World): KvStore[] {
  return features
    .flatMap((feature) => (feature as Partial<StoreFeature>).stores ?? [])
    .filter((store) => store.deploy(plan));
}

/** The one that `--store` names, or the only one. */
export function chosenStore({ world, args }: LabContext): KvStore {
  const stores = deployedStores(world);
  const names = stores.map(({ name }) => name);
  if (stores.length === 0) throw new StepError('the topology has no key-value store');
  const serving = stores.map((store) => store.deploy(world.plan)!.standsOn);
  const candidates = names.filter((each) => !serving.includes(each));
  const name = args.optional('--store') ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (name === undefined)
    throw new StepError(
      `the topology has several stores. Say which store you mean, with --store ${names.join(' or --store ')}`,
    );
  if (!names.includes(name)) throw new StepError(noSuch('store', name, names));
  return stores[names.indexOf(name)];
}

export function clientNodesOf(store: KvStore, plan: Plan): readonly string[] {
  const { members, clients } = store.deploy(plan)!;
  return clients?.length ? clients : clientHosts(plan, members);
}
