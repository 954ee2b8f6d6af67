// Hosts boot all at once on LANs of 100, and get their leases from one server through a relay on each LAN.
import { type Bench, timeRun } from './measure.ts';

const LAN_SIZE = 100;

function campus(hostCount: number): object {
  const routers: Record<string, object> = {};
  const hosts: Record<string, object> = { server: { services: { dhcp: {} } } };
  const lans: Record<string, object> = { servers: { members: ['core', 'server'] } };
  const routes: Record<string, string> = {};
  const links: string[][] = [];
  for (let lan = 0; lan < hostCount / LAN_SIZE; lan++) {
    const relay = `r${lan}`;
    const subnet = `172.16.${lan}.0/24`;
    const members: Record<string, string> = { [relay]: 'auto' };
    for (let host = 0; host < LAN_SIZE; host++) {
      hosts[`h${lan}-${host}`] = {};
      members[`h${lan}-${host}`] = 'dhcp';
    }
    routers[relay] = { routes: { '0.0.0.0/0': 'core' }, services: { dhcpRelay: { servers: ['server'] } } };
    lans[`lan${lan}`] = { subnet, members };
    links.push(['core', relay]);
    routes[subnet] = relay;
  }
  return { routers: { ...routers, core: { routes } }, hosts, lans, links };
}

function measure(hosts: number): object {
  const run = timeRun(campus(hosts), ['wait converged', 'server: show dhcp leases']);
  const leased = (run.lines[1].result as { state: string }[]).filter(({ state }) => state === 'leased');
  if (leased.length !== hosts) throw new Error(`${leased.length} of ${hosts} hosts have a lease`);
  return {
    hosts,
    virtualSeconds: run.lines[0].time,
    frames: run.frames,
    cpuSeconds: run.cpuSeconds,
    cpuMicrosecondsPerHost: Math.round((1e6 * run.cpuSeconds) / hosts),
    peakMiB: run.peakMiB,
  };
}

export const bench: Bench = () => [1000, 10_000].map(measure);
