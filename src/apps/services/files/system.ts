// The `files` entry of a topology, and which program it puts on which node.
import { app, members, programFile } from '../../../feature/app.ts';
import * as fields from '../../../feature/fields.ts';
import { parseByteCount } from '../../../feature/units.ts';
import type { Plan, Report } from '../../../feature/plan.ts';
import { setting, type ValueOf } from '../../../feature/setting.ts';
import { noSuch } from '../../../text/words.ts';
import type { ClientSettings, RemoteMount } from './client/interface.ts';
import { clientModule } from './client/module.ts';
import { cleanPath, isName, namesOf, parseSource, VOLUME_NAME } from './names.ts';
import { directoryServer } from './service/directory-server.ts';
import { fileServer } from './service/file-server.ts';
import type { Geometry } from './unix/space.ts';

const DEFAULT_DISK: Geometry = { size: 16 * 2 ** 20, block: 1024 };
const BLOCK_SIZES = [128, 256, 512, 1024, 2048, 4096, 8192];

export function volumeName(): fields.Field<string> {
  const expected = 'a name of up to 32 letters, digits, dots and hyphens';
  return fields.scalar(expected, (written) => (VOLUME_NAME.test(written) ? written : undefined));
}

export function diskSize(): fields.Field<number> {
  return fields.byteCount(64_000, 2 ** 30);
}

export function blockSize(): fields.Field<number> {
  return fields.scalar(`one of ${BLOCK_SIZES.join(', ')} bytes`, (written) =>
    BLOCK_SIZES.find((size) => size === parseByteCount(written)),
  );
}

function mountPoint(): fields.Field<string> {
  return fields.scalar('a path below /, such as /home', (written) => {
    const names = namesOf(written);
    return names.length > 0 && names.every(isName) ? cleanPath(written) : undefined;
  });
}

export const FILES = setting('system', 'files', 'disks on hosts, and a file service that they mount', () =>
  fields.section({
    groups: fields.mapOf(volumeName(), fields.nodeName()).default(new Map()),
    directoryServer: fields.nodeName().optional(),
    clients: members().optional(),
    mounts: fields.mapOf(mountPoint(), fields.text()).optional(),
    disk: fields
      .section({
        size: diskSize().default(DEFAULT_DISK.size),
        block: blockSize().default(DEFAULT_DISK.block),
      })
      .default(DEFAULT_DISK),
    freshness: fields.milliseconds(0, fields.DAY_MS).default(3000),
    lifetime: fields.milliseconds(1000).default(600_000),
    timeout: fields.milliseconds(1000, fields.HOUR_MS).default(60_000),
    port: fields.integer(1, 65_534).default(2049),
    program: programFile(),
  }),
);

type System = ValueOf<typeof FILES>;

function directoryServerOf({ groups, directoryServer: chosen }: System): string | undefined {
  const [first] = groups.values();
  return first === undefined ? undefined : (chosen ?? first);
}

export function groupsOn(node: string, { groups }: System): string[] {
  return [...groups].flatMap(([group, server]) => (server === node ? group : []));
}

/** A mount comes before those below it. */
function mountsOf({ mounts, groups }: System): RemoteMount[] {
  const table = mounts ?? [...groups.keys()].map((group) => [`/${group}`, group]);
  return [...table]
    .map(([path, source]) => ({ path, ...parseSource(source) }))
    .sort((a, b) => namesOf(a.path).length - namesOf(b.path).length);
}

export function clientSettingsOf(system: System): ClientSettings {
  return {
    directoryServer: directoryServerOf(system),
    port: system.port,
    mounts: mountsOf(system),
    timeout: system.timeout,
    freshness: system.freshness,
    disk: system.disk,
  };
}

export function checkFiles(plan: Plan, report: Report): void {
  const system = FILES.of(plan);
  for (const [path, source] of system?.mounts ?? []) {
    const { group } = parseSource(source);
    if (system!.groups.has(group)) continue;
    report.error(FILES.pathIn(plan, 'mounts', path), noSuch('file group', group, system!.groups.keys()));
  }
}

export const fileServerApp = app({
  name: 'file-server',
  program: fileServer,
  deploy({ name }, plan) {
    const system = FILES.of(plan);
    const groups = system ? groupsOn(name, system) : [];
    return groups.length > 0 ? { settings: { groups, port: system!.port, disk: system!.disk } } : undefined;
  },
});

export const directoryApp = app({
  name: 'directory-server',
  program: directoryServer,
  deploy({ name }, plan) {
    const system = FILES.of(plan);
    if (!system || directoryServerOf(system) !== name) return undefined;
    return {
      settings: { groups: system.groups, port: system.port, lifetime: system.lifetime },
    };
  },
});

export const clientApp = app({
  name: 'file-client',
  program: clientModule,
  deploy({ name, kind }, plan) {
    const system = FILES.of(plan);
    if (!system || !(system.clients?.includes(name) ?? kind === 'host')) return undefined;
    return { settings: clientSettingsOf(system), file: system.program };
  },
});
