// Group communication as a library. From the bottom: dissemination, delivery, views, order.
import type { Host } from '../../../host/index.ts';
import { AtomicGroup } from './delivery/atomic.ts';
import { directGroup } from './delivery/direct.ts';
import { DEFAULTS, type Group, type GroupListener, type GroupOptions } from './options.ts';
import { SynchronousGroup } from './views/synchrony.ts';

export type { Group, GroupListener, GroupOptions, View } from './options.ts';

/** Makes this host a member. Every member must give the same options. */
export function joinGroup<Body>(
  host: Host,
  given: Partial<GroupOptions> & Pick<GroupOptions, 'members'>,
  listener: GroupListener<Body>,
): Group<Body> {
  const options = { ...DEFAULTS, ...given };
  switch (options.delivery) {
    case 'best-effort':
    case 'reliable':
      return directGroup(host, options, listener);
    case 'atomic':
      return new AtomicGroup(host, options, listener);
    case 'virtual-synchrony':
      return new SynchronousGroup(host, options, listener);
  }
}
