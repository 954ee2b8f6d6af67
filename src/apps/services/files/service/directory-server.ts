// The directory service. It keeps nothing on its own disk, so it too can restart at any time.
import { type Host, ignoreHostError, ignoring, Mutex, serveRpc } from '../../../../host/index.ts';
import { fileError } from '../errors.ts';
import { checkName } from '../names.ts';
import { type Directory, DirectoryFiles } from './directory-files.ts';
import { FlatFileClient } from './file-client.ts';
import { ROUNDS_OF_LIFE } from './group.ts';
import { directoryPort, type DirectoryService, type Entry, groupOf, rootOf, type Ufid } from './protocol.ts';

interface DirectorySettings {
  readonly port: number;
  /** Each group's server. */
  readonly groups: ReadonlyMap<string, string>;
  /** In milliseconds. */
  readonly lifetime: number;
}

/** After this many milliseconds a call is made afresh, so that unsent repeats do not pile up. */
const PATIENCE = 10_000;
const RENEWALS_IN_A_CALL = 500;

export function directoryServer(host: Host, { port, groups, lifetime }: DirectorySettings): void {
  const files = new DirectoryFiles(new FlatFileClient(host, port, PATIENCE, locate));
  const turns = new Map([...groups.keys()].map((group) => [group, new Mutex()]));

  function locate(group: string): string {
    const server = groups.get(group);
    if (server === undefined) throw fileError('no-group', group);
    return server;
  }

  /** A group's operations take turns, in the order of arrival, so a repeat never overtakes what follows it. */
  function inTurn<Result>(
    file: Ufid,
    use: (directory: Directory) => Result | Promise<Result>,
  ): Promise<Result> {
    const turn = turns.get(groupOf(file));
    if (!turn) throw fileError('no-group', groupOf(file));
    return turn.run(async () => use(await files.read(file)));
  }

  async function addName(directory: Directory, name: string, entry: Entry): Promise<void> {
    checkName(name);
    const { file, type } = entry ?? {};
    if (typeof file !== 'string' || (type !== 'file' && type !== 'directory'))
      throw fileError('bad-argument', 'an entry that is not { file, type }');
    const group = groupOf(directory.file);
    if (groupOf(file) !== group) throw fileError('cross-device', name);
    const present = directory.entries.get(name);
    if (present?.file === file) return;
    if (present) throw fileError('exists', name);
    // A round that is under way may already have passed this directory.
    const gone = await files.call(group, (server) => server.renew([file]));
    if (gone.length > 0) throw fileError('stale', file);
    await files.write(directory, name, { file, type });
  }

  async function unName(directory: Directory, name: string, file: Ufid): Promise<void> {
    const entry = directory.entries.get(name);
    if (!entry || entry.file !== file) return;
    const inner = entry.type === 'directory' && (await files.read(file).catch(ignoring('no-entry')));
    if (inner && inner.entries.size > 0) throw fileError('not-empty', name);
    await files.write(directory, name, undefined);
    // A file may have other names, and is left to expire. A directory goes now, so that nothing is put in it.
    if (inner) await files.call(groupOf(file), (server) => server.delete(file));
  }

  /** One round: renews every file that can be reached from the group's root. */
  async function renewAll(group: string): Promise<void> {
    const round = await files.call(group, (server) => server.round(group));
    const directories = new Set([rootOf(group)]);
    const named = new Set<Ufid>();
    for (const directory of directories) {
      const found = await inTurn(directory, ({ entries }) => entries.entries()).catch(ignoring('no-entry'));
      for (const [, { file, type }] of found ?? []) {
        if (groupOf(file) !== group) continue;
        named.add(file);
        if (type === 'directory') directories.add(file);
      }
    }
    for (const left = [...named]; left.length > 0;) {
      const some = left.splice(-RENEWALS_IN_A_CALL);
      await files.call(group, (server) => server.renew(some));
    }
    await files.call(group, (server) => server.collect(group, round));
    host.emit('plot', { [`named files in ${group}`]: named.size });
  }

  async function keepRenewing(group: string): Promise<never> {
    for (;;) {
      await host.sleep(lifetime / ROUNDS_OF_LIFE);
      await renewAll(group).catch(ignoreHostError);
    }
  }

  serveRpc<DirectoryService>(
    host,
    { port: directoryPort(port) },
    {
      locate,
      lookup: (directory, name) => inTurn(directory, ({ entries }) => entries.get(name)),
      addName: (directory, name, entry) => inTurn(directory, (read) => addName(read, name, entry)),
      unName: (directory, name, file) => inTurn(directory, (read) => unName(read, name, file)),
      getNames: (directory) =>
        inTurn(directory, ({ entries }) => entries.entries().map(([name, { type }]) => ({ name, type }))),
    },
  );
  for (const group of groups.keys()) void keepRenewing(group);
}
