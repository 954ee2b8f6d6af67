import type { Host } from 'hoplab/host';

/** For each router, the next hop and the distance to the LANs of alice, carol and dave. */
const ROUTES: Record<string, Record<number, [string, number]>> = {
  r1: { 3: ['10.128.0.2', 2], 4: ['10.128.0.2', 3] },
  r2: { 1: ['10.128.0.1', 1], 3: ['10.128.0.6', 1], 4: ['10.128.0.6', 2] },
  r3: { 1: ['10.128.0.5', 2], 4: ['10.128.0.10', 1] },
  r4: { 1: ['10.128.0.9', 3], 3: ['10.128.0.9', 1] },
};

export default function (host: Host): void {
  host.after(100, () => {
    for (const [lan, [via, metric]] of Object.entries(ROUTES[host.name] ?? {}))
      host.ip.setRoute(`10.0.${lan}.0/24`, via, metric);
  });
}
