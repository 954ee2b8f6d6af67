import type { QdiscSettings } from '../../net/qdisc/settings.ts';
import type { Link } from '../../stack/devices/link.ts';
import type { Kernel } from '../../stack/kernel.ts';
import type { Table } from '../config.ts';

interface QdiscRow {
  readonly root: QdiscSettings;
  /** Set with each queue, so that each has its own origin. */
  readonly [handle: number]: true;
}

/** The kernel that has last promised to clear each link. */
const owners = new WeakMap<Link, Kernel>();

/** What `tc` has put on a device, by the device's name. It takes the place of the segment's own discipline. */
export const QDISCS: Table<QdiscRow> = {
  name: 'qdiscs',
  realize(changes, { kernel }) {
    const { network, name: place } = kernel;
    for (const { key: dev, after } of changes) {
      const link = kernel.interface(dev)?.link;
      if (!link) continue;
      link.install(after && { settings: after.root, place, dev }, network);
      // A port outlasts a crash.
      if (owners.get(link) !== kernel) kernel.scope.onClose(() => link.install(undefined, network));
      owners.set(link, kernel);
    }
  },
};
