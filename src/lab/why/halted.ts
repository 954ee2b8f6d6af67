// Daemons that a startup could not start, and lines that they left out of their files.
import { basename } from 'node:path/posix';
import { type Cause, cause, type QuestionOf, type Role } from '../../feature/question.ts';
import { type Service, type Skip, SKIPPED } from '../../feature/utility.ts';
import type { Observer, World } from '../../feature/world.ts';
import { addTo } from '../../sim/group-by.ts';
import { gistOf } from '../warnings.ts';

const DAEMONS: Readonly<Record<Role, readonly string[]>> = {
  dns: ['named', 'dnsmasq'],
  dhcp: ['dhcpd', 'dhcrelay', 'dnsmasq'],
  web: ['apache2', 'nginx'],
  advertising: ['radvd'],
  vrrp: ['keepalived'],
};

/** By node, since several nodes may share one file. */
export const REFUSED_LINES: Observer<Map<string, Skip[]>> = ({ sim, scope }) => {
  const refusals = new Map<string, Skip[]>();
  sim.trace.on(scope, SKIPPED, ({ place, data }) => {
    if (data.kind === 'refused') addTo(refusals, place, data);
  });
  return refusals;
};

/** The line in its files, or else the command that was to start it. */
function refusalOf({ names }: Service, refusals: readonly Skip[]): Skip | undefined {
  const isStart = ({ words = [] }: Skip): boolean =>
    words.some((word, index) => (index === 0 || words.includes('start')) && names.includes(basename(word)));
  return refusals.findLast(({ halts }) => halts && names.includes(halts)) ?? refusals.findLast(isStart);
}

export function haltedDaemons({ nodes, role }: QuestionOf<'daemon'>, world: World): Cause[] {
  const services = world.features.flatMap((feature) => feature.services ?? []);
  return nodes.flatMap((name) => {
    const refusals = world.observed(REFUSED_LINES).get(name) ?? [];
    return DAEMONS[role].flatMap((daemon) => {
      const service = services.find(({ names }) => names.includes(daemon));
      const refusal = service && refusalOf(service, refusals);
      if (!refusal || service.isActive(world.node(name))) return [];
      const subject = refusal.halts ? `${name} has a mistake in a file` : `${name} could not start ${daemon}`;
      return cause(`${subject}: ${gistOf(refusal)}`, refusal.origin);
    });
  });
}

/** The line that a daemon left out, of the file that the cause is about. */
export function refusedSetting(
  { origins }: Cause,
  suspects: readonly string[],
  world: World,
): Cause | undefined {
  const files = origins.flatMap((origin) => ('file' in origin ? origin.file : []));
  const isBeside = ({ origin }: Skip): boolean =>
    origins.length === 0 || ('file' in origin && files.includes(origin.file));
  for (const name of suspects) {
    const found = world
      .observed(REFUSED_LINES)
      .get(name)
      ?.find((skip) => skip.isSetting && isBeside(skip));
    if (found) return cause(`${name} has a line that was refused: ${gistOf(found)}`, found.origin);
  }
  return undefined;
}
