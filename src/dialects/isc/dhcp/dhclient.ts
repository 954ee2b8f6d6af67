// `dhclient`: it starts the node's DHCP client on some devices, and waits for their leases.
import { deleteRow, setRow } from '../../../feature/config.ts';
import { DEVICES } from '../../../feature/tables/devices.ts';
import { FILES } from '../../../feature/tables/files.ts';
import { type Call, Refused, type Utility } from '../../../feature/utility.ts';
import type { LiveNode } from '../../../feature/world.ts';
import type { DhcpClient } from '../../../protocols/dhcp/client.ts';
import { DHCP_CLIENTS, DHCP_DEVICES } from '../../../protocols/dhcp/tables.ts';
import { RESOLV_CONF } from '../../../protocols/dns/etc-files.ts';
import { type Nanos, SECOND } from '../../../sim/time.ts';
import { type Address, formatAddress } from '../../../wire/address.ts';
import { iscArguments, type IscArguments } from '../daemon.ts';
import { turnIpv6Clients } from './dhcpv6.ts';

/** After this it goes on asking in the background. */
const TIMEOUT: Nanos = 60 * SECOND;
const NO_LEASE = 2;

function clientsOn({ node }: Call, devices: readonly string[]): DhcpClient[] {
  return node.daemon(DHCP_CLIENTS)?.clients.filter(({ iface }) => devices.includes(iface.name)) ?? [];
}

/** As dhclient-script does, it leaves the file alone if the lease says nothing of DNS. */
function writeResolvConf(
  node: LiveNode,
  { nameServers, domain }: { nameServers: readonly Address[]; domain?: string },
): void {
  // A server's text must not become lines of its own.
  const name = /^[\w. -]+$/.test(domain ?? '') ? domain : undefined;
  const lines = [
    ...(name ? [`domain ${name.split(' ')[0]}`, `search ${name}`] : []),
    ...nameServers.map((address) => `nameserver ${formatAddress(address)}`),
  ];
  if (lines.length === 0) return;
  const old =
    nameServers.length > 0 ? [] : (node.config.row(FILES, RESOLV_CONF)?.text.match(/^nameserver.*/gm) ?? []);
  node.apply([setRow(FILES, RESOLV_CONF, { text: `${[...lines, ...old].join('\n')}\n` }, undefined)]);
}

function narrate(call: Call, client: DhcpClient): void {
  const dev = client.iface.name;
  client.exchanged.on(call.scope, ({ type, serverId }, address) => {
    const [subject, server] = [formatAddress(address), formatAddress(serverId ?? 0)];
    const everyone = `on ${dev} to 255.255.255.255 port 67`;
    const details: Record<string, string> = {
      DISCOVER: everyone,
      REQUEST: `for ${subject} ${everyone}`,
      DECLINE: `of ${subject} ${everyone}`,
      RELEASE: `of ${subject} on ${dev} to ${server} port 67`,
      NAK: `from ${server}`,
    };
    call.printError(`DHCP${type} ${details[type!] ?? `of ${subject} from ${server}`}\n`);
  });
  client.changed.on(call.scope, () => {
    if (!client.lease) return;
    const seconds = Math.round((client.lease.renewAt - call.kernel.sim.now) / SECOND);
    call.printError(`bound to ${formatAddress(client.lease.address)} -- renewal in ${seconds} seconds.\n`);
  });
}

function stop(call: Call, devices: readonly string[]): void {
  call.apply(devices.map((dev) => deleteRow(DHCP_DEVICES, dev, call.origin)));
}

function start(call: Call, devices: readonly string[]): DhcpClient[] {
  const { node, origin } = call;
  const running = clientsOn(call, devices);
  const added = devices.filter((dev) => !node.config.row(DHCP_DEVICES, dev));
  call.apply([
    ...devices
      .filter((dev) => !call.kernel.interface(dev)!.enabled)
      .map((dev) => setRow(DEVICES, dev, { up: true }, origin)),
    ...added.map((dev) => setRow(DHCP_DEVICES, dev, { dev, atOnce: true }, origin)),
  ]);
  for (const client of clientsOn(call, added))
    client.changed.on(client.scope, () => client.lease && writeResolvConf(node, client.lease));
  return running;
}

async function askForIpv6(call: Call, options: IscArguments, devices: readonly string[]): Promise<number> {
  const clients = turnIpv6Clients(call, options, devices);
  for (const client of clients)
    client.answered.on(client.scope, () =>
      writeResolvConf(call.node, { nameServers: client.nameServers, domain: client.domains.join(' ') }),
    );
  if (clients.length === 0 || options.has('nw')) return 0;
  const isAnswered = await call.scope.wait<boolean>((done) => {
    call.scope.after('dhclient', TIMEOUT, () => done(false));
    for (const client of clients) client.answered.on(call.scope, () => done(true));
  });
  return isAnswered || !options.has('1') ? 0 : NO_LEASE;
}

async function dhclient(call: Call): Promise<number> {
  const options = iscArguments(
    'dhclient',
    call.args,
    '4 6 1 v q r x d i I N P S T nw w no-pid',
    'pf lf df cf sf e',
  );
  const devices =
    options.operands.length > 0 ? options.operands : call.kernel.interfaces.map(({ name }) => name);
  const missing = devices.find((dev) => !call.kernel.interface(dev));
  if (missing !== undefined) throw new Refused(`Cannot find device "${missing}"`);
  const conf = call.readFile(options.all('cf').at(-1) ?? '/etc/dhcp/dhclient.conf');
  const line =
    conf?.text.split('\n').findIndex((each) => /^\s*(supersede|prepend|append|reject|alias)\b/.test(each)) ??
    -1;
  if (line >= 0)
    call.skip({
      origin: conf!.originOf(line + 1),
      kind: 'lacking',
      message: 'dhclient.conf is not emulated',
    });
  if (options.has('6')) return askForIpv6(call, options, devices);
  const ends = options.has('r') || options.has('x');
  const running = ends ? [] : start(call, devices);
  const clients = clientsOn(call, devices);
  if (options.has('v') || options.has('d')) for (const client of clients) narrate(call, client);
  if (ends) {
    if (options.has('r')) for (const client of clients) client.release();
    stop(call, devices);
    return 0;
  }
  for (const client of running) client.renew();
  if (options.has('nw')) return 0;
  const isBound = await call.scope.wait<boolean>((done) => {
    call.scope.after('dhclient', TIMEOUT, () => done(false));
    for (const client of clients) client.changed.on(call.scope, () => client.lease && done(true));
  });
  if (isBound) return 0;
  if (options.has('v')) call.printError('No DHCPOFFERS received.\n');
  if (!options.has('1')) return 0;
  stop(call, devices);
  return NO_LEASE;
}

export const dhclientUtility: Utility = {
  names: ['dhclient', 'dhclient3'],
  summary: 'get a lease by DHCP; with -r, give it back',
  example: 'pc1: dhclient eth0',
  run: dhclient,
  complete: (_, { kernel }) => kernel?.interfaces.map(({ name }) => name) ?? [],
};
