import { type Config, deleteRow, type Edit, setRow } from '../../../feature/config.ts';
import { type Entry, entryKey, ROUTE_MAPS, type RouteMapEntry } from '../../../routing/policy/tables.ts';
import { CONFIG } from '../modes.ts';
import {
  block,
  type Command,
  type Context,
  fieldsOf,
  harmless,
  lacking,
  type Mode,
  type Writing,
} from '../part.ts';
import { clauses } from './clauses.ts';
import { type ListKind, listsIn, removeEntries } from './entries.ts';

/** Its subject is the entry's key. */
const ROUTE_MAP: Mode = { prompt: 'config-route-map', parent: CONFIG };

/** Only their numbers tell a map's entries apart. */
const MAPS: ListKind<RouteMapEntry> = { table: ROUTE_MAPS, condition: ({ seq }) => String(seq) };

function openEntry({ name, action, seq }: Entry, context: Context): Edit[] {
  const entry = { name, action, seq };
  const key = entryKey(entry);
  if (context.config.row(ROUTE_MAPS, key)?.action === action) return [];
  return [setRow(ROUTE_MAPS, key, entry, context.origin)];
}

function remove({ name, seq }: { name: string; seq?: number }, context: Context): Edit[] {
  if (seq !== undefined) return [deleteRow(ROUTE_MAPS, entryKey({ name, seq }))];
  return removeEntries(MAPS, { name }, {}, context);
}

export function routeMapCommands(): Command[] {
  const ofEntry = fieldsOf(ROUTE_MAP, ROUTE_MAPS, (_, { config, subject }) => {
    const { name, seq, action } = config.row(ROUTE_MAPS, subject)!;
    return { key: subject, base: { name, seq, action } };
  });
  return [
    {
      mode: CONFIG,
      usage: 'route-map WORD$name ![<deny|permit>$action (1-65535)$seq]',
      help: 'Create route-map or enter route-map command mode',
      run: openEntry,
      undo: remove,
      enters: ROUTE_MAP,
      subject: ({ name, seq }: Entry) => entryKey({ name, seq }),
    },
    ...clauses().map(({ usage, help, fields }) => ofEntry(usage, help, fields)),
    ...harmless(CONFIG, 'route-map WORD optimization'),
    ...lacking(
      ROUTE_MAP,
      'match <large-community|extcommunity|alias|evpn|mac|probability|rpki|rpki-extcommunity>',
    ),
    ...lacking(
      ROUTE_MAP,
      'match <source-instance|source-vrf>, match peer WORD, match ip route-source, match <ip|ipv6> next-hop <type|prefix-len> WORD',
    ),
    ...lacking(
      ROUTE_MAP,
      'set ipv6 vpn, set <ipv4|large-community|large-comm-list|extcommunity|aggregator|originator-id|distance>',
    ),
    ...lacking(ROUTE_MAP, 'set <src|table|evpn|l3vpn|label-index|sr-te|forwarding-address>'),
  ];
}

/** Each map's entries, with their lines in FRR's order. */
export function mapsIn(
  config: Config,
  device: Writing['device'],
): [entry: RouteMapEntry, lines: string[]][][] {
  const known = clauses();
  return [...listsIn(config, MAPS).values()].map((entries) =>
    entries.map((entry) => [entry, known.flatMap(({ write }) => write(entry, device) || []).sort()]),
  );
}

export function writeRouteMaps({ config, device }: Writing): string[] {
  const entries = mapsIn(config, device).flat();
  return entries.flatMap(([{ name, action, seq }, lines]) =>
    block(`route-map ${name} ${action} ${seq}`, lines),
  );
}
