// `systemctl` and `service`, over the services of all features.
import { type Call, NotEmulated, Refused, type Service, type Utility } from '../../../feature/utility.ts';
import type { World } from '../../../feature/world.ts';
import { HARMLESS_SERVICES } from '../programs/absent.ts';
import { serviceNamed, servicesOf } from '../programs/call.ts';

const ACTIONS = [
  'start',
  'stop',
  'restart',
  'reload',
  'status',
  'enable',
  'disable',
  'is-active',
  'is-enabled',
];
/** What `systemctl status` gives for a service that is not running. */
const INACTIVE = 3;

async function act(service: Service, action: string, call: Call): Promise<number | void> {
  const active = service.isActive(call.node);
  const state = active ? 'active' : 'inactive';
  switch (action) {
    case 'start':
      return active ? 0 : service.start(call);
    case 'stop':
      return active ? service.stop(call) : 0;
    case 'reload':
    case 'force-reload':
    case 'reload-or-restart':
      if (active && service.reload) return service.reload(call);
      if (active || action !== 'reload') return act(service, 'restart', call);
      throw new Refused(`${call.name}.service is not active, cannot reload.`);
    case 'try-restart':
      return active ? act(service, 'restart', call) : 0;
    case 'restart':
      if (active) await service.stop(call);
      return service.start(call);
    case 'status':
      call.print(`${active ? '●' : '○'} ${call.name}.service - ${service.summary}\n     Loaded: loaded\n`);
      call.print(`     Active: ${state} (${active ? 'running' : 'dead'})\n`);
      return active ? 0 : INACTIVE;
    case 'is-active':
      call.print(`${state}\n`);
      return active ? 0 : INACTIVE;
    case 'is-enabled':
      // Only a startup starts services at a boot, as in a container.
      call.print('disabled\n');
      return 1;
    case 'enable':
    case 'disable':
    case 'unmask':
      return 0;
    default:
      throw new Refused(`Unknown command verb ${action}.`);
  }
}

async function control(unit: string, action: string, call: Call): Promise<number> {
  const name = unit.replace(/\.service$/, '');
  const service = serviceNamed(name, call.world.features);
  if (service) return (await act(service, action, { ...call, name, args: [] })) ?? 0;
  if (!HARMLESS_SERVICES.has(name)) throw new NotEmulated(`the service \`${name}\``);
  const message = `the service \`${name}\` is left out, as it does not touch the network`;
  call.skip({ origin: call.origin, kind: 'harmless', program: name, message });
  return 0;
}

function list(call: Call): void {
  for (const service of servicesOf(call.world.features))
    call.print(` [ ${service.isActive(call.node) ? '+' : '-'} ]  ${service.names[0]}\n`);
}

async function systemctl(call: Call): Promise<number | void> {
  const [verb = 'list-units', ...units] = call.args.filter((word) => !word.startsWith('-'));
  if (verb === 'daemon-reload') return 0;
  if (verb === 'list-units' || (verb === 'status' && units.length === 0)) return list(call);
  if (units.length === 0)
    throw new Refused(ACTIONS.includes(verb) ? 'Too few arguments.' : `Unknown command verb ${verb}.`);
  const now = call.args.includes('--now') && { enable: 'start', disable: 'stop' }[verb];
  const quiet = call.args.includes('--quiet') || call.args.includes('-q');
  let status = 0;
  for (const unit of units)
    status = (await control(unit, now || verb, quiet ? { ...call, print() {} } : call)) || status;
  return status;
}

function namesIn(world: World): string[] {
  return servicesOf(world.features).flatMap(({ names }) => names);
}

export const serviceControl: readonly Utility[] = [
  {
    names: ['systemctl'],
    summary: 'start, stop, restart or reload a service, or show its status',
    example: 'r1: systemctl start frr',
    run: systemctl,
    complete: (args, _, world) => (args.length === 0 ? ACTIONS : namesIn(world)),
  },
  {
    names: ['service'],
    summary: 'the same, as `service NAME start`',
    example: 'r1: service frr restart',
    run(call) {
      const [name, action] = call.args;
      if (name === '--status-all') return list(call);
      if (action === undefined) throw new Refused('Usage: service NAME {start|stop|restart|reload|status}');
      return control(name, action, call);
    },
    complete: (args, _, world) => (args.length === 0 ? namesIn(world) : ACTIONS),
  },
];
