import type { Table } from '../../feature/config.ts';
import type { Feature } from '../../feature/feature.ts';
import type { Call } from '../../feature/utility.ts';
import type { LiveNode } from '../../feature/world.ts';
import { DHCP_SERVERS, ONLY } from '../../protocols/dhcp/tables.ts';
import { DEFAULT, DNS_SERVERS } from '../../protocols/dns/tables.ts';
import { DHCP_SERVER_PORT } from '../../wire/dhcp.ts';
import { DNS_PORT } from '../../wire/dns/message.ts';
import { DNS_TABLES } from '../isc/bind/programs.ts';
import { replaceRows, requirePort } from '../isc/daemon.ts';
import { DHCP_TABLES } from '../isc/dhcp/servers.ts';
import { dhcpEdits } from './dhcp.ts';
import { dnsEdits } from './dns.ts';
import { BadSetting, named, readSettings } from './settings.ts';

const EMULATED =
  /^(server|local|address|host-record|domain|expand-hosts|no-hosts|no-resolv|interface|dhcp-(range|option|host))$/;
const HARMLESS =
  /^(log-.*|no-daemon|keep-in-foreground|bind-(interfaces|dynamic)|cache-size|user|group|pid-file|dhcp-(authoritative|leasefile|lease-max)|domain-needed|bogus-priv|no-poll|strict-order|conf-dir)$/;

function start(call: Call): number {
  const settings = readSettings(call);
  for (const { name, value, origin } of settings) {
    const isKnown =
      EMULATED.test(name) || HARMLESS.test(name) || (name === 'port' && ['0', '53'].includes(value));
    if (!isKnown) call.skip({ origin, kind: 'lacking', message: `dnsmasq's \`${name}\` is not emulated` });
  }
  const servesDns = named(settings, 'port').at(-1)?.value !== '0';
  try {
    const dhcp = dhcpEdits(call, settings, servesDns);
    if (servesDns) requirePort(call, 'dnsmasq', DNS_PORT);
    if (dhcp.length > 0) requirePort(call, 'dnsmasq', DHCP_SERVER_PORT);
    call.apply([...(servesDns ? dnsEdits(call, settings) : []), ...dhcp]);
    return 0;
  } catch (error) {
    if (!(error instanceof BadSetting)) throw error;
    call.skip({
      origin: error.setting.origin,
      kind: 'refused',
      message: `${error.message}, so dnsmasq does not start`,
      halts: 'dnsmasq',
    });
    return 1;
  }
}

function tablesInUse({ config }: LiveNode): Table[] {
  return [
    ...(config.row(DNS_SERVERS, DEFAULT)?.program === 'dnsmasq' ? DNS_TABLES : []),
    ...(config.row(DHCP_SERVERS, ONLY)?.program === 'dnsmasq' ? DHCP_TABLES : []),
  ];
}

export const dnsmasq: Feature = {
  name: 'dnsmasq',
  utilities: [
    {
      names: ['dnsmasq'],
      summary: 'start a small DNS forwarder and DHCP server',
      example: 'r1: dnsmasq --dhcp-range=10.0.0.100,10.0.0.199',
      run: start,
    },
  ],
  services: [
    {
      names: ['dnsmasq'],
      summary: 'A DNS forwarder and DHCP server',
      isActive: (node) => tablesInUse(node).length > 0,
      start,
      stop: (call) => replaceRows(call, tablesInUse(call.node)),
    },
  ],
};
