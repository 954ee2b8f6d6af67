// `show ipv6 ospf6` and `show ipv6 ospf6 route`.
import type { Area } from '../../../protocols/ospf/area.ts';
import { MIN_LS_ARRIVAL } from '../../../protocols/ospf/constants.ts';
import type { Router } from '../../../protocols/ospf/router.ts';
import { OSPF_ROUTES } from '../../../protocols/ospf/routes/paths.ts';
import { MILLISECOND } from '../../../sim/time.ts';
import { formatAddress, formatPrefix, UNSPECIFIED } from '../../../wire/address.ts';
import { formatUptime } from '../layout.ts';
import { textOf } from '../ospf/layout.ts';
import { ageOf } from '../zebra/ages.ts';

const KINDS = {
  intra: { keyword: 'intra-area', code: 'IA' },
  inter: { keyword: 'inter-area', code: 'IE' },
  e1: { keyword: 'external-1', code: 'E1' },
  e2: { keyword: 'external-2', code: 'E2' },
};
const AREA_TYPES = { stub: 'Stub', nssa: 'NSSA' };

export function showRoutes({ routing, kernel }: Router, { kind }: { kind?: string }): string {
  const lines = routing.networks.sorted().flatMap(([prefix, path]) => {
    const { keyword, code } = KINDS[path.kind];
    if ((kind ?? keyword) !== keyword) return [];
    return path.nextHops.map(({ via, iface }, index) => {
      const start = index === 0 ? `*N ${code} ${formatPrefix(prefix).padEnd(30)}` : ' '.repeat(36);
      const age = index === 0 ? formatUptime(ageOf(kernel, prefix)) : '';
      return `${start} ${(via === UNSPECIFIED ? '::' : formatAddress(via)).padEnd(25)} ${iface.name.padStart(6)} ${age}`;
    });
  });
  return textOf(lines);
}

function areaLines({ name, type, config, database, loopbacks }: Area): string[] {
  const kind = type === 'normal' ? '' : `[${AREA_TYPES[type]}${config.noSummary ? ', No Summary' : ''}]`;
  const names = new Set([...database.interfaces, ...loopbacks].map((each) => each.name));
  return [
    ` Area ${name}${kind}`,
    `     Number of Area scoped LSAs is ${database.entries.size}`,
    `     Interface attached to this area: ${[...names].join(' ')}`,
  ];
}

export function showProcess({
  id,
  config,
  areas,
  externals,
  calculation,
  calculatedAt,
  now,
}: Router): string {
  return textOf([
    ` OSPFv3 Routing Process (0) with Router-ID ${formatAddress(id)}`,
    ` LSA minimum arrival ${MIN_LS_ARRIVAL / MILLISECOND} msecs`,
    ` Maximum-paths ${config.maximumPaths ?? 256}`,
    ` Administrative distance ${config.distance ?? OSPF_ROUTES.distance}`,
    ` SPF algorithm ${calculatedAt === undefined ? 'has not been run' : `last executed ${formatUptime(now - calculatedAt)} ago`}`,
    ` SPF timer is ${calculation.pending ? 'active' : 'inactive'}`,
    config.stubRouter && ' Router Is Stub Router',
    ` Number of AS scoped LSAs is ${externals.entries.size}`,
    ` Number of areas in this router is ${areas.size}`,
    '',
    ...[...areas.values()].flatMap(areaLines),
  ]);
}
