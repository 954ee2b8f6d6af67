// The two ways to deploy: `systems.clocks` for one algorithm on many members, and `services.ntp` on one node.
import { app, type Deployment, members, programFile } from '../../../feature/app.ts';
import {
  boolean,
  DAY_MS,
  type Field,
  HOUR_MS,
  integer,
  milliseconds,
  nodeName,
  oneOf,
  scalar,
  section,
  text,
} from '../../../feature/fields.ts';
import { isPeer, type Peer, peers } from '../../../feature/peers.ts';
import type { NodePlan, Plan, Report } from '../../../feature/plan.ts';
import { local, setting } from '../../../feature/setting.ts';
import type { Host } from '../../../host/index.ts';
import { formatAddress, isMulticast, parseIp } from '../../../wire/address.ts';
import { ask } from './ask.ts';
import { berkeley } from './berkeley.ts';
import { cristian } from './cristian.ts';
import type { ClockSyncSettings } from './interface.ts';
import { NtpDaemon } from './ntp/daemon.ts';
import type { NtpSettings } from './ntp/settings.ts';

/** The group that IANA has given to NTP. */
const NTP_GROUP = '224.0.1.1';

function ntp(host: Host, { server, interval: poll }: ClockSyncSettings): object {
  return new NtpDaemon(host, host.name === server ? { reference: true, poll } : { servers: [server], poll });
}

const ALGORITHMS = { ask, cristian, berkeley, ntp };

type Algorithm = keyof typeof ALGORITHMS;
export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as Algorithm[];

export const CLOCKS = setting('system', 'clocks', 'members that synchronize their clocks', () =>
  section({
    members: members(),
    algorithm: oneOf(ALGORITHM_NAMES).default('cristian'),
    server: nodeName().optional(),
    interval: milliseconds(100, DAY_MS).default(16_000),
    probes: integer(1, 100).default(1),
    minDelay: milliseconds(0, HOUR_MS).default(0),
    outlier: milliseconds(0, DAY_MS).default(1000),
    adjust: oneOf(['step', 'slew']).default('step'),
    port: integer(1, 65_534).default(7430),
    program: programFile(),
  }),
);

/** A multicast address, or `true` for NTP's own. Empty when it is switched off. */
function group(): Field<string> {
  return scalar(
    'true, or a multicast address',
    (written) => {
      const switched = boolean().safeParse(written).data;
      if (switched !== undefined) return switched ? NTP_GROUP : '';
      const address = parseIp(written.trim());
      return address !== undefined && isMulticast(address) ? formatAddress(address) : undefined;
    },
    { type: ['string', 'boolean'] },
  );
}

export const NTP = local(
  setting('service', 'ntp', 'an NTP daemon', () =>
    section({
      reference: boolean().default(false),
      servers: peers().default([]),
      peers: peers().default([]),
      multicast: group().optional(),
      listen: group().optional(),
      poll: milliseconds(1000, DAY_MS).default(16_000),
      key: section({ id: integer(1, 65_535).default(1), secret: text() }).optional(),
    }),
  ),
);

function named(peer: Peer): string {
  return peer.node ?? formatAddress(peer.address);
}

export function checkNtp(node: NodePlan, plan: Plan, report: Report): void {
  const service = NTP.of(node);
  if (!service) return;
  const sources = [...service.servers, ...service.peers];
  const path = NTP.pathIn(node);
  if (sources.some((source) => isPeer(source, node)))
    report.error(path, `${node.name} cannot be its own source`);
  if (new Set(sources.map(named)).size < sources.length)
    report.error(path, 'a source is listed twice, and would get two votes');
  if (!service.reference && !service.listen && sources.length === 0)
    report.warn(
      path,
      `${node.name} has no source of time: give it \`servers\`, \`peers\`, \`listen\` or \`reference\``,
    );
  if (systemOn(node, plan)) report.error(path, `\`systems.clocks\` already sets the clock of ${node.name}`);
}

type Settings = ClockSyncSettings & { algorithm: Algorithm };

function serviceOn(node: NodePlan): Deployment<NtpSettings> | undefined {
  const service = NTP.of(node);
  if (!service) return undefined;
  const settings = {
    ...service,
    servers: service.servers.map(named),
    peers: service.peers.map(named),
    multicast: service.multicast || undefined,
    listen: service.listen || undefined,
  };
  return { settings };
}

function systemOn({ name }: NodePlan, plan: Plan): Deployment<Settings> | undefined {
  const system = CLOCKS.of(plan);
  if (!system) return undefined;
  const { program, server = system.members[0], ...keys } = system;
  if (!system.members.includes(name) && (name !== server || system.algorithm === 'berkeley'))
    return undefined;
  return { settings: { ...keys, server }, file: program };
}

export const clocksApp = app<Settings>({
  name: 'clocks',
  program: (host, settings) => ALGORITHMS[settings.algorithm](host, settings),
  deploy: systemOn,
});

export const ntpApp = app<NtpSettings>({
  name: 'ntp',
  program: (host, settings) => new NtpDaemon(host, settings),
  deploy: serviceOn,
});
