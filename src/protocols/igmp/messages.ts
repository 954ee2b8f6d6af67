import type { Device } from '../../stack/devices/device.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { NO_SOURCE, type SourceFilter, wantsNothing } from '../../stack/source-filter.ts';
import { type Address, type Ipv4, isMulticast } from '../../wire/address.ts';
import { INTERNETWORK_CONTROL } from '../../wire/diffserv.ts';
import {
  encodeIgmp,
  type GroupRecord,
  type IgmpMessage,
  isLinkLocalGroup,
  RECORD_TYPE,
} from '../../wire/igmp.ts';
import { PROTOCOL_IGMP, ROUTER_ALERT } from '../../wire/ipv4.ts';

export function sendIgmp(kernel: Kernel, iface: Device, destination: Ipv4, message: IgmpMessage): void {
  if (!iface.up) return;
  kernel.output.send(destination, PROTOCOL_IGMP, encodeIgmp(message), {
    iface,
    options: ROUTER_ALERT,
    typeOfService: INTERNETWORK_CONTROL,
    // A router may itself be a member, and must then answer its own queries.
    loop: message.type === 'query',
  });
}

/** What a report or a leave, of any version, says of the groups that can be routed (RFC 3376 §7.3.2). */
export function recordsIn(message: Exclude<IgmpMessage, { type: 'query' }>): GroupRecord[] {
  const records =
    message.type === 'reportV3' ? message.records : [wholeGroup(message.group, message.type !== 'leave')];
  const isKnown = (type: number): boolean => type >= RECORD_TYPE.isInclude && type <= RECORD_TYPE.block;
  return records.filter(({ type, group }) => isKnown(type) && isMulticast(group) && !isLinkLocalGroup(group));
}

function wholeGroup(group: Ipv4, wanted: boolean): GroupRecord {
  return { type: wanted ? RECORD_TYPE.isExclude : RECORD_TYPE.toInclude, group, sources: [] };
}

/** For a router of version 2, which does not tell sources apart: to want any is to want the group. */
export function withoutSources(record: GroupRecord): GroupRecord {
  return wholeGroup(record.group, !wantsNothing(filterAfter(NO_SOURCE, record)));
}

/** What a single host wants, once it has sent a record. */
export function filterAfter(filter: SourceFilter, { type, sources }: GroupRecord): SourceFilter {
  if (type === RECORD_TYPE.isExclude || type === RECORD_TYPE.toExclude) return { mode: 'exclude', sources };
  if (type === RECORD_TYPE.toInclude) return { mode: 'include', sources };
  // An answer to a query for some sources names only those, so IS_IN adds, as ALLOW does.
  const named = new Set<Address>(sources);
  const others = filter.sources.filter((source) => !named.has(source));
  const isListed = (type === RECORD_TYPE.block) === (filter.mode === 'exclude');
  return { mode: filter.mode, sources: isListed ? [...others, ...named] : others };
}
