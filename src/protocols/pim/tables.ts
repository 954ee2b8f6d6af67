// PIM's part of a node's configuration, and what the daemon is given of it.
import type { Config, Table } from '../../feature/config.ts';
import { PREFIX_LISTS } from '../../routing/policy/tables.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { formatPrefix, type Ipv4, type Ipv4Prefix, type Prefix, prefixOf } from '../../wire/address.ts';
import { IGMP_INTERFACES, type IgmpTimers, timersFrom } from '../igmp/tables.ts';

export type ModeName = 'dense' | 'sparse';

interface PimTimers {
  readonly hello: Nanos;
  /** How long a prune asks to be kept, in dense mode. */
  readonly pruneHold: Nanos;
  /** 0 when the router takes no part in state refresh. */
  readonly stateRefresh: Nanos;
  /** The time between joins, in sparse mode. */
  readonly joinInterval: Nanos;
  /** How long a silent source is remembered. */
  readonly keepAlive: Nanos;
  /** How long a register-stop lasts. */
  readonly registerSuppression: Nanos;
}

/** RFC 3973 §4.8 and RFC 7761 §4.11. */
export const DEFAULT_TIMERS: PimTimers = {
  hello: 30 * SECOND,
  pruneHold: 210 * SECOND,
  stateRefresh: 60 * SECOND,
  joinInterval: 60 * SECOND,
  keepAlive: 210 * SECOND,
  registerSuppression: 60 * SECOND,
};
export const DEFAULT_DR_PRIORITY = 1;
export const ALL_GROUPS: Ipv4Prefix = prefixOf(0xe0000000, 4);
/** RFC 4607. */
const SSM_GROUPS: Ipv4Prefix = prefixOf(0xe8000000, 8);

export interface ProcessRow extends Partial<PimTimers> {
  readonly mode: ModeName;
  /** `false` keeps its members on the shared tree: for the groups that `sharedList` permits, or else for all. */
  readonly sptSwitchover?: boolean;
  readonly sharedList?: string;
  /** The source-specific groups, as prefixes or as a prefix list. */
  readonly ssm?: readonly Ipv4Prefix[];
  readonly ssmList?: string;
}

export interface InterfaceRow {
  /** PIM runs on the device if this is set. */
  readonly mode?: ModeName;
  readonly igmp?: boolean;
  readonly drPriority?: number;
  readonly hello?: Nanos;
  readonly holdTime?: Nanos;
  /** It serves hosts there, and neither sends nor takes PIM's messages. */
  readonly passive?: boolean;
}

/** A rendezvous point, for the groups of a prefix or of a prefix list. */
export interface RpRow {
  readonly address: Ipv4;
  readonly groups?: Ipv4Prefix;
  readonly list?: string;
}

export const PIM_KEY = 'pim';

/** PIM runs while this has its one row. */
export const PIM_PROCESS: Table<ProcessRow> = { name: 'pim' };
/** By the device's name. The device need not exist. */
export const PIM_INTERFACES: Table<InterfaceRow> = { name: 'pim interfaces' };
export const PIM_RPS: Table<RpRow> = { name: 'pim rendezvous points' };

export function rpKey({ groups = ALL_GROUPS, list }: RpRow): string {
  return list === undefined ? formatPrefix(groups) : `list ${list}`;
}

/** The first range that has a group decides whether it is in the set. */
export type GroupSet = readonly { readonly prefix: Prefix; readonly permit: boolean }[];

export interface LinkConfig extends Pick<InterfaceRow, 'hello' | 'holdTime' | 'passive'> {
  readonly drPriority: number;
  readonly igmp: { readonly timers: IgmpTimers; readonly version: 2 | 3 } | undefined;
}

export interface PimConfig extends PimTimers {
  readonly mode: ModeName;
  /** The devices that it runs on, by name. */
  readonly interfaces: ReadonlyMap<string, LinkConfig>;
  readonly rps: readonly { readonly address: Ipv4; readonly groups: GroupSet }[];
  readonly ssm: GroupSet;
  /** The groups whose members stay on the shared tree. */
  readonly shared: GroupSet;
}

/** A group is an address, so a list's `ge` and `le` do not count. */
function groupSet(config: Config, list: string | undefined, prefixes: readonly Prefix[]): GroupSet {
  if (list === undefined) return prefixes.map((prefix) => ({ prefix, permit: true }));
  return [...config.rows(PREFIX_LISTS).values()]
    .filter(({ name, ipv6 }) => name === list && !ipv6)
    .sort((a, b) => a.seq - b.seq)
    .map(({ prefix = ALL_GROUPS, action }) => ({ prefix, permit: action === 'permit' }));
}

function readLink(config: Config, name: string, row: InterfaceRow): LinkConfig {
  const { hello, holdTime, passive, drPriority = DEFAULT_DR_PRIORITY } = row;
  const written = config.row(IGMP_INTERFACES, name);
  const version = written?.version ?? (row.mode === 'sparse' ? 3 : 2);
  const igmp = row.igmp ? { timers: timersFrom(written), version } : undefined;
  return { hello, holdTime, passive, drPriority, igmp };
}

export function readPim(config: Config): PimConfig | undefined {
  const process = config.row(PIM_PROCESS, PIM_KEY);
  if (!process) return undefined;
  const { sptSwitchover = true, sharedList, ssm = [SSM_GROUPS], ssmList, ...rest } = process;
  const running = [...config.rows(PIM_INTERFACES)].filter(([, { mode }]) => mode);
  return {
    ...DEFAULT_TIMERS,
    ...rest,
    interfaces: new Map(running.map(([name, row]) => [name, readLink(config, name, row)])),
    rps: [...config.rows(PIM_RPS).values()].map(({ address, groups = ALL_GROUPS, list }) => ({
      address,
      groups: groupSet(config, list, [groups]),
    })),
    ssm: groupSet(config, ssmList, ssm),
    shared: sptSwitchover ? [] : groupSet(config, sharedList, [ALL_GROUPS]),
  };
}
