// `dhcpd` and `dhcrelay`.
import { setRow } from '../../../feature/config.ts';
import { type Call, Refused, type Service, type Utility } from '../../../feature/utility.ts';
import { DHCP_POOLS, DHCP_RELAYS, DHCP_SERVERS, ONLY } from '../../../protocols/dhcp/tables.ts';
import { DHCPV6_RELAYS, DHCPV6_SERVERS } from '../../../protocols/dhcp/v6/tables.ts';
import { hostsIn } from '../../../protocols/dns/etc-files.ts';
import { contains, type Ipv4, isIpv4, parseAddress } from '../../../wire/address.ts';
import { DHCP_SERVER_PORT } from '../../../wire/dhcp.ts';
import {
  defaultsOf,
  iscArguments,
  originOf,
  replaceRows,
  requirePort,
  tellLacking,
  startUnlessFaulty,
} from '../daemon.ts';
import { readDhcpdConf } from './dhcpd-conf.ts';
import { startIpv6Relay, startIpv6Server } from './dhcpv6.ts';

/** Older labs keep it in the later places. */
const DHCPD_CONF = ['/etc/dhcp/dhcpd.conf', '/etc/dhcp3/dhcpd.conf', '/etc/dhcpd.conf'];
export const DHCP_TABLES = [DHCP_SERVERS, DHCP_POOLS];

function hostNamed({ node }: Call, name: string): Ipv4 | undefined {
  return hostsIn(node.config)
    ?.byName.get(name.toLowerCase())
    ?.map((entry) => entry.address)
    .find(isIpv4);
}

function startServer(call: Call, args: readonly string[]): number {
  const options = iscArguments('dhcpd', args, '4 6 f d q t no-pid', 'cf lf pf user group');
  if (options.has('6')) return startIpv6Server(call, options);
  const paths = options.has('cf') ? options.all('cf').slice(-1) : DHCPD_CONF;
  const file = paths.map((path) => call.readFile(path)).find(Boolean);
  if (!file) throw new Refused(`dhcpd: Can't open ${paths[0]}: No such file or directory`);
  return startUnlessFaulty(call, 'dhcpd', () => {
    const pools = readDhcpdConf(file, (name) => call.readFile(name), {
      lacking: (place, what) => tellLacking(call, place, what),
      addressOf: (name) => hostNamed(call, name),
    });
    if (options.has('t')) return;
    requirePort(call, 'dhcpd', DHCP_SERVER_PORT);
    const asked = call.kernel.interfaces.filter(
      ({ name }) => options.operands.length === 0 || options.operands.includes(name),
    );
    const interfaces = asked
      .filter(({ addresses }) =>
        addresses.some(({ address }) => pools.some(({ pool }) => contains(pool.subnet, address))),
      )
      .map(({ name }) => name);
    if (interfaces.length === 0) {
      const names = (options.operands.length > 0 ? options.operands : asked.map(({ name }) => name)).join(
        ', ',
      );
      throw new Refused(
        `dhcpd: No subnet declaration for ${names}. Not configured to listen on any interfaces!`,
      );
    }
    replaceRows(call, DHCP_TABLES, [
      setRow(DHCP_SERVERS, ONLY, { interfaces, program: 'dhcpd' }, call.origin),
      ...pools.map(({ pool, place }, order) =>
        setRow(DHCP_POOLS, `${order}`, { ...pool, order }, originOf(place)),
      ),
    ]);
  });
}

function startRelay(call: Call, args: readonly string[]): void {
  const options = iscArguments('dhcrelay', args, '4 6 a d q D I no-pid', 'i id iu c m pf A l u');
  if (options.has('6')) return startIpv6Relay(call, options);
  const servers = options.operands.map((name) => {
    const address = parseAddress(name) ?? hostNamed(call, name);
    if (address === undefined) throw new Refused(`dhcrelay: ${name}: host unknown`);
    return address;
  });
  if (servers.length === 0) throw new Refused('dhcrelay: No servers specified.');
  const [both, down, up] = ['i', 'id', 'iu'].map((option) => options.all(option));
  const named = [...both, ...down, ...up];
  const missing = named.find((name) => !call.kernel.interface(name));
  if (missing !== undefined)
    throw new Refused(`dhcrelay: Error getting hardware address for "${missing}": No such device`);
  requirePort(call, 'dhcrelay', DHCP_SERVER_PORT);
  const devices = named.length > 0 ? { lans: [...both, ...down], uplinks: [...both, ...up] } : {};
  call.apply([
    setRow(DHCP_RELAYS, ONLY, { servers, ...devices, namesCircuit: options.has('a') }, call.origin),
  ]);
}

export const dhcpServices: readonly Service[] = [
  {
    names: ['isc-dhcp-server', 'dhcpd', 'dhcp3-server'],
    summary: 'ISC DHCP server',
    files: { '/etc/default/isc-dhcp-server': 'INTERFACESv4=""\nINTERFACESv6=""\n' },
    isActive: ({ config }) =>
      config.rows(DHCPV6_SERVERS).size > 0 ||
      (config.rows(DHCP_SERVERS).size > 0 && config.row(DHCP_SERVERS, ONLY)!.program !== 'dnsmasq'),
    start(call) {
      const words = (variable: string): string[] =>
        ['isc-dhcp-server', 'dhcp3-server'].flatMap((file) => defaultsOf(call, file, variable));
      if (words('INTERFACESv6').length > 0) {
        const path = words('DHCPDv6_CONF').at(0) ?? '/etc/dhcp/dhcpd6.conf';
        const status = startServer(call, ['-6', '-cf', path, ...words('INTERFACESv6')]);
        if (status !== 0 || words('INTERFACESv4').length + words('INTERFACES').length === 0) return status;
      }
      const file = words('DHCPDv4_CONF').flatMap((path) => ['-cf', path]);
      return startServer(call, [
        ...file,
        ...words(words('INTERFACESv4').length > 0 ? 'INTERFACESv4' : 'INTERFACES'),
      ]);
    },
    stop: (call) => replaceRows(call, [...DHCP_TABLES, DHCPV6_SERVERS]),
  },
  {
    names: ['isc-dhcp-relay', 'dhcrelay', 'dhcp3-relay'],
    summary: 'ISC DHCP relay',
    files: { '/etc/default/isc-dhcp-relay': 'SERVERS=""\nINTERFACES=""\nOPTIONS=""\n' },
    isActive: ({ config }) => config.rows(DHCP_RELAYS).size + config.rows(DHCPV6_RELAYS).size > 0,
    start(call) {
      const words = (variable: string): string[] =>
        ['isc-dhcp-relay', 'dhcp3-relay'].flatMap((file) => defaultsOf(call, file, variable));
      startRelay(call, [
        ...words('OPTIONS'),
        ...words('INTERFACES').flatMap((dev) => ['-i', dev]),
        ...words('SERVERS'),
      ]);
    },
    stop: (call) => replaceRows(call, [DHCP_RELAYS, DHCPV6_RELAYS]),
  },
];

export const dhcpUtilities: readonly Utility[] = [
  {
    names: ['dhcpd', 'dhcpd3'],
    summary: 'start a DHCP server from dhcpd.conf',
    example: 'server: dhcpd eth0',
    run: (call) => startServer(call, call.args),
  },
  {
    names: ['dhcrelay', 'dhcrelay3'],
    summary: 'relay DHCP to the servers given',
    example: 'r1: dhcrelay 10.0.9.53',
    run: (call) => startRelay(call, call.args),
  },
];
