// `zk ...`: a client on any node, in the manner of ZooKeeper's own shell.
import { type Command, nodeCommand, type NodeContext, StepError } from '../../../../feature/command.ts';
import { integer } from '../../../../feature/fields.ts';
import type { LiveNode, Observer } from '../../../../feature/world.ts';
import { HostError, type Program, type Stat, type Update } from '../../../../host/index.ts';
import type { Updated } from '../../../../host/library/zookeeper/protocol.ts';
import { native, Process } from '../../../../host/process.ts';
import { noSuch } from '../../../../text/words.ts';
import { recordWrite, sessionsNamed } from '../../../stores/kv/other-writes.ts';
import { formatZxid } from '../zab/protocol.ts';
import { requireEnsemble } from './system.ts';
import { type ClientSettings, keyOf } from './kv-client.ts';
import { Shell, type ShellStatus } from './shell.ts';

const shells: Observer<Map<LiveNode, Process>> = () => new Map();
const program: Program<ClientSettings> = (host, settings) => new Shell(host, settings);
/** For `unavailable`, which is given only the node. */
const hasShell = new WeakSet<LiveNode>();

async function shell<Result>(
  { world, node }: NodeContext,
  method: keyof Shell,
  ...args: unknown[]
): Promise<Result> {
  const running = world.observed(shells);
  if ((running.get(node)?.state ?? 'stopped') === 'stopped') {
    running.set(
      node,
      new Process(node.machine, world.scope, 'zk', native(program), requireEnsemble(world.plan)),
    );
    hasShell.add(node);
  }
  try {
    return await running.get(node)!.call<Result>(method, ...args);
  } catch (error) {
    if (!(error instanceof HostError)) throw error;
    const advice = error.code === 'session-expired' ? '; `zk connect` opens a new one' : '';
    throw new StepError(`${error.code}: ${error.message}${advice}`);
  }
}

function shown(stat: Stat | null | undefined): object | undefined {
  if (!stat) return undefined;
  return {
    ...stat,
    czxid: formatZxid(stat.czxid),
    mzxid: formatZxid(stat.mzxid),
    pzxid: formatZxid(stat.pzxid),
  };
}

/** The znodes behind `put` and `get` may also be changed by hand. */
function recordKvWrites(context: NodeContext, updates: readonly Update[]): void {
  const sessions = sessionsNamed(context, 'zookeeper');
  for (const each of updates) {
    const key = keyOf(each.path);
    if (!sessions || key === undefined) continue;
    const record = (value: string | null): unknown =>
      recordWrite(sessions, `${context.node.name}/zk`, key, value);
    if (each.op === 'create' || each.op === 'setData') record(each.data ?? '');
    // An ephemeral znode goes with its session.
    if (each.op === 'delete' || (each.op === 'create' && each.ephemeral)) record(null);
  }
}

async function update(
  context: NodeContext,
  updates: Update[],
): Promise<{ path: string; version?: number }[]> {
  recordKvWrites(context, updates);
  const results = await shell<Updated[]>(context, 'multi', updates);
  return results.map(({ path, stat }) => ({ path, version: stat?.version }));
}

function read<Result>(context: NodeContext, op: string): Promise<Result> {
  return shell(context, 'read', op, context.args.text('PATH'), context.args.has('-w'));
}

function updateCommand(
  grammar: string,
  summary: string,
  example: string,
  of: (args: NodeContext['args'], version?: number) => object,
): Command {
  return nodeCommand({
    usage: `zk ${grammar}`,
    summary,
    example,
    async run(context) {
      const { args } = context;
      const written = of(args, args.read('-v', integer(-1, Number.MAX_SAFE_INTEGER)));
      return (await update(context, [{ path: args.text('PATH'), ...written } as Update]))[0];
    },
  });
}

/** One quoted part of `zk multi`: a verb, a path, perhaps `@VERSION`, and then the data. */
function partOf(written: string): Update {
  const [, verb, path, number, data = ''] =
    /^\s*(\S+)\s+(\S+)(?:\s+@(\d+))?(?:\s+(.*))?$/s.exec(written) ?? [];
  const version = number === undefined ? undefined : Number(number);
  if (verb === 'create' && version === undefined) return { op: 'create', path, data };
  if (verb === 'set') return { op: 'setData', path, data, version };
  if ((verb === 'delete' || verb === 'check') && data === '') return { op: verb, path, version };
  throw new StepError(
    `\`${written}\` is not like "create /a DATA", "set /a @3 DATA", "delete /a @3" or "check /a @3"`,
  );
}

export const shellCommands: Command[] = [
  updateCommand(
    'create PATH [DATA] [-e] [-s] [--acl ENTRIES]',
    'create a znode: -e ephemeral, -s sequential',
    'alice: zk create /app hello -e',
    (args) => ({
      op: 'create',
      data: args.optional('DATA'),
      ephemeral: args.has('-e'),
      sequential: args.has('-s'),
      acl: args.optional('--acl')?.split(','),
    }),
  ),
  updateCommand(
    'set PATH DATA [-v VERSION]',
    "set a znode's data, if it is at that version",
    'alice: zk set /app goodbye',
    (args, version) => ({
      op: 'setData',
      data: args.text('DATA'),
      version,
    }),
  ),
  updateCommand(
    'delete PATH [-v VERSION]',
    'delete a znode, if it is at that version',
    'alice: zk delete /app',
    (_, version) => ({
      op: 'delete',
      version,
    }),
  ),
  updateCommand(
    'setacl PATH ENTRIES [-v VERSION]',
    "replace a znode's ACL",
    'alice: zk setacl /app world:anyone:r',
    (args, version) => ({
      op: 'setAcl',
      acl: args.text('ENTRIES').split(','),
      version,
    }),
  ),
  nodeCommand({
    usage: 'zk multi UPDATE...',
    summary: 'make all of the updates or none: zk multi "check /a @3" "set /b hello"',
    example: 'alice: zk multi "check /a @3" "set /b hello"',
    run: (context) => update(context, context.args.list('UPDATE').map(partOf)),
  }),
  nodeCommand({
    usage: 'zk sync',
    summary: "bring the session's server up to date",
    async run(context) {
      await update(context, []);
    },
  }),
  nodeCommand({
    usage: 'zk get PATH [-w]',
    summary: "a znode's data, from the session's server; -w leaves a watch",
    example: 'alice: zk get /app -w',
    async run(context) {
      const { data, stat } = await read<{ data: string; stat: Stat }>(context, 'getData');
      return { data, version: stat.version };
    },
  }),
  nodeCommand({
    usage: 'zk exists PATH [-w]',
    summary: 'whether a znode exists, and its versions and zxids',
    example: 'alice: zk exists /app',
    async run(context) {
      const stat = await read<Stat | null>(context, 'exists');
      return { exists: stat !== null, ...shown(stat) };
    },
  }),
  nodeCommand({
    usage: 'zk ls PATH [-w]',
    summary: "the names of a znode's children",
    example: 'alice: zk ls /',
    run: (context) => read<string[]>(context, 'getChildren'),
  }),
  nodeCommand({
    usage: 'zk getacl PATH',
    summary: "a znode's ACL",
    example: 'alice: zk getacl /app',
    run: async (context) => (await read<{ acl: string[] }>(context, 'getAcl')).acl,
  }),
  nodeCommand({
    usage: 'zk addauth USER PASSWORD',
    summary: "give the session a user's permissions",
    example: 'alice: zk addauth alice secret',
    run: async (context) => ({
      identity: await shell(context, 'addAuth', context.args.text('USER'), context.args.text('PASSWORD')),
    }),
  }),
  nodeCommand({
    usage: 'zk connect [SERVER]',
    summary: 'open a session, or move it to another server',
    example: 'alice: zk connect z2',
    async run(context) {
      const { servers } = requireEnsemble(context.world.plan);
      const wanted = context.args.optional('SERVER');
      if (wanted !== undefined && !servers.includes(wanted))
        throw new StepError(noSuch('server', wanted, servers));
      const { session, server } = await shell<ShellStatus>(context, 'connect', wanted);
      return { session, server };
    },
  }),
  nodeCommand({
    usage: 'zk close',
    summary: 'end the session, and so delete its ephemeral znodes',
    run: (context) => shell<void>(context, 'close'),
  }),
  nodeCommand({
    usage: 'show zk',
    summary: 'the session of the `zk` commands, and what its watches have heard',
    unavailable: (node) => (hasShell.has(node) ? undefined : 'has run no `zk` command'),
    run: ({ world, node }): ShellStatus =>
      world.observed(shells).get(node)?.inspect<ShellStatus>('status') ?? { state: 'closed', events: [] },
  }),
];
