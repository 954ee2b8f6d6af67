import { app, members } from '../../../../feature/app.ts';
import { milliseconds, nodeName, oneOf, section } from '../../../../feature/fields.ts';
import type { Plan } from '../../../../feature/plan.ts';
import { setting, type ValueOf } from '../../../../feature/setting.ts';
import { commonKeys, replicatedStore, statusOverlay } from '../replicas/store.ts';
import type { StoreFeature } from '../store.ts';
import { arbiter } from './arbiter.ts';
import { primaryBackupClient } from './client.ts';
import { member } from './member.ts';
import type { PrimaryBackupSettings } from './protocol.ts';

const PRIMARY_BACKUP = setting(
  'system',
  'primaryBackup',
  'a key-value store with a primary, and backups that take over',
  () =>
    section({
      members: members(),
      arbiter: nodeName().optional(),
      replication: oneOf(['sync', 'async']).default('sync'),
      reads: oneOf(['primary', 'any']).default('primary'),
      heartbeat: milliseconds(10).default(500),
      ...commonKeys(),
    }),
);

function settingsIn(plan: Plan): (ValueOf<typeof PRIMARY_BACKUP> & PrimaryBackupSettings) | undefined {
  const written = PRIMARY_BACKUP.of(plan);
  return written && { ...written, arbiter: written.arbiter ?? written.members[0] };
}

const store = replicatedStore<PrimaryBackupSettings>({
  name: 'primary-backup',
  settingsIn,
  server: member,
  client: primaryBackupClient,
});

const arbiterApp = app({
  name: 'arbiter',
  program: arbiter,
  deploy(node, plan) {
    const settings = settingsIn(plan);
    return settings?.arbiter === node.name ? { settings } : undefined;
  },
});

export const primaryBackupStore: StoreFeature = {
  ...store,
  settings: [PRIMARY_BACKUP],
  protocols: [store.server, arbiterApp],
  overlays: [
    statusOverlay('primary-backup roles', store.server, ({ role }) => ({ label: role, group: role })),
    ...store.overlays!,
  ],
  check(plan, report) {
    const settings = settingsIn(plan);
    if (!settings || settings.members.length === 1 || !settings.members.includes(settings.arbiter)) return;
    const message = `${settings.arbiter} is a member and the arbiter, so the store stops while it is down. Name another host as \`arbiter\`.`;
    report.warn(PRIMARY_BACKUP.pathIn(plan, 'arbiter'), message);
  },
};
