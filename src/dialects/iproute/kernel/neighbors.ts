import type { Device } from '../../../stack/devices/device.ts';
import type { Kernel } from '../../../stack/kernel.ts';
import type { NeighborCache, NeighborEntry } from '../../../stack/neighbor-cache.ts';
import type { Address, Family } from '../../../wire/address.ts';

export type Neighbor = NeighborEntry & { readonly device: Device };

export function cacheOf(device: Device, family: Family): NeighborCache<Address> | undefined {
  return family === 4 ? device.arp : device.ipv6?.neighbors;
}

export function allNeighbors(kernel: Kernel, family: Family, only?: Address): Neighbor[] {
  return kernel.interfaces.flatMap((device) => {
    const cache = cacheOf(device, family);
    const entries = only === undefined ? (cache?.entries() ?? []) : [cache?.entry(only)];
    return entries.flatMap((entry) => (entry ? { ...entry, device } : []));
  });
}
