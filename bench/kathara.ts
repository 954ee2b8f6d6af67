// A Kathará lab, from the command to converged: a ring of routers that run OSPF, each with a host.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Bench, scratchFile, timeHoplab } from './measure.ts';

const DEVICES = [15, 50, 125, 500];

/** With an odd number of devices, the last router has no host. */
function labFiles(devices: number): Record<string, string> {
  const routers = Math.ceil(devices / 2);
  const files: Record<string, string> = { 'lab.conf': '' };
  for (let index = 0; index < routers; index++) {
    const [router, host, before] = [`r${index}`, `pc${index}`, (index + routers - 1) % routers];
    const domains = [`lan${index}`, `ring${index}`, `ring${before}`];
    const addresses = [`10.1.${index}.1/24`, `10.2.${index}.1/30`, `10.2.${before}.2/30`];
    files['lab.conf'] += domains.map((domain, port) => `${router}[${port}]=${domain}\n`).join('');

    const lines = addresses.map((address, port) => `ip address add ${address} dev eth${port}`);
    files[`${router}.startup`] = [...lines, 'systemctl start frr\n'].join('\n');
    files[`${router}/etc/frr/daemons`] = 'zebra=yes\nospfd=yes\n';
    files[`${router}/etc/frr/frr.conf`] = 'router ospf\n network 10.0.0.0/8 area 0\n';
    if (routers + index === devices) break;
    files['lab.conf'] += `${host}[0]=${domains[0]}\n`;
    files[`${host}.startup`] =
      `ip address add 10.1.${index}.2/24 dev eth0\nip route add default via 10.1.${index}.1\n`;
  }
  return files;
}

export const bench: Bench = () =>
  DEVICES.map((devices) => {
    const folder = scratchFile(`kathara-${devices}`);
    for (const [path, text] of Object.entries(labFiles(devices))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const steps = ['wait converged', `{ pc0: ping -c 1 10.1.3.2, expect: { received: 1 } }`];
    const { wallSeconds, cpuSeconds, peakMiB } = timeHoplab([
      'run',
      folder,
      ...steps.flatMap((step) => ['-c', step]),
    ]);
    return { devices, wallSeconds, cpuSeconds, peakMiB };
  });
