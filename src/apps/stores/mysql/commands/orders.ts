// What an operator does to a server, and to a replica set.
import { runClient } from '../../../../feature/app.ts';
import { type Command, nodeCommand, type NodeContext, StepError } from '../../../../feature/command.ts';
import { integer, milliseconds, oneOf } from '../../../../feature/fields.ts';
import type { Stub } from '../../../../host/index.ts';
import { DAY, MILLISECOND } from '../../../../sim/time.ts';
import { formatTable } from '../../../../text/table.ts';
import { noSuch } from '../../../../text/words.ts';
import { Switchover, type SwitchoverPlan } from '../control/switchover.ts';
import { serverApp } from '../deployment.ts';
import { requireLayout } from '../layout.ts';
import { type AdminApi, CLONE_PATIENCE, PATIENCE, serverCalls, type ServerStatus } from '../protocol.ts';
import { summaryOf } from './show.ts';

type Order = (server: Stub<AdminApi>, epoch: number) => Promise<ServerStatus>;

/** A clone takes as long as its data does. The repeats, which the server filters, find out if it has restarted. */
const UNTIL_DONE = { semantics: 'at-most-once', deadline: DAY / MILLISECOND, retry: CLONE_PATIENCE } as const;

/** `prepare` reads the arguments. The order is given in whatever epoch the server is in. */
function orderCommand(
  usage: string,
  summary: string,
  example: string,
  prepare: (context: NodeContext) => Order,
): Command {
  return nodeCommand({
    usage: `db ${usage}`,
    summary,
    example,
    unavailable: serverApp.missingOn,
    run(context) {
      const order = prepare(context);
      return runClient(context, 'db', async (host) => {
        const calls = serverCalls(host);
        const { epoch } = await calls.to(host.name, { deadline: CLONE_PATIENCE + PATIENCE }).status();
        return summaryOf(await order(calls.to(host.name, UNTIL_DONE), epoch));
      });
    },
    format: (result) => formatTable([result]),
  });
}

function serverNamed({ world, args }: NodeContext, argument: string): string {
  const name = args.text(argument);
  const { servers } = requireLayout(world.plan);
  if (!servers.has(name)) throw new StepError(noSuch('server', name, servers.keys()));
  return name;
}

export const orderCommands: Command[] = [
  orderCommand(
    'follow SOURCE [--position N] [--add]',
    'replicate from another server',
    'db2: db follow db1',
    (context) => {
      const { world, args } = context;
      const position = args.read('--position', integer(0, Number.MAX_SAFE_INTEGER));
      if (position !== undefined && requireLayout(world.plan).written.gtid)
        throw new StepError('with GTIDs the source finds the position itself. Leave out --position.');
      const following = { source: serverNamed(context, 'SOURCE'), position, add: args.has('--add') };
      return (server, epoch) => server.follow(epoch, following);
    },
  ),
  orderCommand(
    'unfollow [SOURCE]',
    'forget a source or all, and what their relay logs hold',
    'db2: db unfollow',
    (context) => {
      const source = context.args.has('SOURCE') ? serverNamed(context, 'SOURCE') : undefined;
      return (server, epoch) => server.unfollow(epoch, source);
    },
  ),
  orderCommand(
    'start|stop [io|applier]',
    "start or stop a replica's threads",
    'db2: db stop applier',
    ({ args }) => {
      const names = args.has('io|applier') ? [args.text('io|applier')] : ['io', 'applier'];
      const threads = Object.fromEntries(names.map((name) => [name, args.text('start|stop') === 'start']));
      return (server, epoch) => server.setThreads(epoch, threads);
    },
  ),
  orderCommand(
    'skip',
    'pass over the transaction that has stopped the applier',
    'db2: db skip',
    () => (server, epoch) => server.skip(epoch),
  ),
  orderCommand(
    'clone DONOR',
    "replace all data with a copy of another server's, and follow it",
    'db3: db clone db1',
    (context) => {
      const donor = serverNamed(context, 'DONOR');
      return (server, epoch) => server.clone(epoch, donor);
    },
  ),
  orderCommand(
    'promote',
    'take writes, and forget the sources and all that is not yet applied',
    'db2: db promote',
    () => (server, epoch) => server.promote(epoch),
  ),
  orderCommand(
    'demote',
    'take no more writes',
    'db2: db demote',
    () => (server, epoch) => server.demote(epoch),
  ),
  nodeCommand({
    usage: 'db switchover TO [--first PRIORITY] [--max-lag TIME] [--timeout TIME]',
    summary: 'make a replica the primary, putting reliability or availability first',
    example: 'db1: db switchover db2',
    run(context) {
      const { world, args } = context;
      const layout = requireLayout(world.plan);
      const to = serverNamed(context, 'TO');
      const members = layout.setOf(to)?.members;
      if (!members)
        throw new StepError(`${to} replicates several replica sets, so it cannot be the primary of one`);
      const plan: SwitchoverPlan = {
        to,
        members,
        gtid: layout.written.gtid,
        first: args.read('--first', oneOf(['reliability', 'availability'])) ?? 'reliability',
        maxLag: args.read('--max-lag', milliseconds()) ?? 5000,
        timeout: args.read('--timeout', milliseconds()) ?? 60_000,
      };
      return runClient(context, 'db', (host) => new Switchover(host, plan).run());
    },
  }),
];
