// The commands that belong to no protocol.
import { CONFIG, EXEC, FOREIGN, INTERFACE } from './modes.ts';
import { type Command, fieldsOf, harmless, lacking, type Mode, type Part } from './part.ts';
import { changeSuite, type Defaults, EVERY_VTY, suiteOf, vtyOf, VTYS } from './state.ts';

/** The release whose words and layout are followed. */
const FRR_VERSION = '8.4.4';

const LINE_VTY: Mode = { prompt: 'config-line', parent: CONFIG };

/** The protocols that hoplab lacks, with their daemons. */
const OTHER_ROUTERS = {
  isis: 'isisd',
  eigrp: 'eigrpd',
  babel: 'babeld',
  openfabric: 'fabricd',
};

function vtyCommands(): Command[] {
  const ofVty = fieldsOf(CONFIG, VTYS, (_, { daemon = EVERY_VTY }) => ({ key: daemon, base: {} }));
  return [
    ofVty('hostname ![WORD]', "Set system's network name", ({ hostname }: { hostname: string }) => ({
      hostname,
    })),
    ofVty(
      'password ![WORD]',
      'Modify the terminal connection password',
      ({ password }: { password: string }) => ({ password }),
    ),
    ofVty(
      'enable password ![WORD]',
      'Assign the privileged level password',
      ({ password }: { password: string }) => ({
        enablePassword: password,
      }),
    ),
    { mode: CONFIG, usage: 'line vty', help: 'Configure a terminal line', enters: LINE_VTY },
    ...harmless(LINE_VTY, 'exec-timeout, login, access-class, ipv6 access-class, anonymous restricted'),
  ];
}

function leftOut(): Command[] {
  return [
    ...harmless([EXEC, CONFIG], 'debug, terminal, output, find'),
    ...harmless(
      EXEC,
      'undebug, who, clear <log|thread|zebra>, show <debugging|logging|history|memory|modules|thread|work-queues>',
    ),
    ...harmless(
      CONFIG,
      'log, banner, domainname, username, agentx, dump, password 8, enable password 8, smux, zebra',
    ),
    ...harmless(
      CONFIG,
      'service <password-encryption|advanced-vty|terminal-length|cputime-stats|cputime-warning|walltime-warning>',
    ),
    ...Object.entries(OTHER_ROUTERS).flatMap(([protocol, daemon]) =>
      [
        ...lacking(CONFIG, `router ${protocol}`, FOREIGN),
        ...lacking(EXEC, `show [${/6|ng/.test(protocol) ? 'ipv6' : 'ip'}] ${protocol}`),
      ].map((command) => ({ ...command, daemon })),
    ),
    ...lacking(
      CONFIG,
      'vrf, bfd, rpki, mpls ldp, l2vpn, pbr-map, segment-routing, nexthop-group, pseudowire',
      FOREIGN,
    ),
    ...lacking(CONFIG, '[ip] router-id A.B.C.D vrf'),
    ...lacking(CONFIG, 'interface IFNAME vrf', FOREIGN),
    ...lacking(
      CONFIG,
      'ipv6 <nht|protocol|pim|router-id|mld>, mpls <label|lsp>, evpn, pbr, nhrp, vni, fpm, mac, table',
    ),
    ...lacking(CONFIG, 'allow-reserved-ranges, allow-external-route-update'),
    ...lacking(CONFIG, 'ip <mroute|msdp|multicast|ssmpingd|nht|protocol|table|import-table>'),
    ...lacking(
      INTERFACE,
      'ipv6 <pim|mld|mroute|multicast|nhrp|router>, isis, openfabric, babel, eigrp, delay, mpls, evpn, pbr-policy, tunnel, link-params',
    ),
    ...lacking(
      INTERFACE,
      'ip <mroute|multicast|irdp|nhrp|router|authentication|hello-interval|hold-time|summary-address>',
    ),
    ...lacking(
      EXEC,
      'mtrace, rpki, graceful-restart, clear <ipv6|isis|bfd|evpn|mpls|vrf>, clear ip <igmp|mroute|pim>',
    ),
    ...lacking(EXEC, 'show <ipv6|bfd|evpn|mpls|l2vpn|nexthop-group|pbr|rpki|vrf|zebra|watchfrr>'),
    ...lacking(EXEC, 'show ip <igmp|mroute|msdp|multicast|neigh|nhrp|nht|pim|protocol|rib|rpf>'),
  ];
}

export const general: Part = {
  tables: [VTYS],
  writesFirst: true,
  keywords: {
    'A.B.C.D': 'IP address',
    'A.B.C.D/M': 'IP prefix, such as 10.0.0.0/8',
    WORD: 'Name',
    show: 'Show running system information',
    clear: 'Reset functions',
    no: 'Negate a command or set its defaults',
    'X:X::X:X': 'IPv6 address',
    'X:X::X:X/M': 'IPv6 prefix, such as 2001:db8::/32',
    ip: 'IP information',
    ipv6: 'IPv6 information',
    router: 'Enable a routing process',
    frr: 'FRRouting global parameters',
    interface: 'Interface status and configuration',
  },
  commands: () => [
    { mode: EXEC, usage: 'configure [terminal]', help: 'Configuration from vty interface', enters: CONFIG },
    { mode: EXEC, usage: 'enable', help: 'Turn on privileged mode command' },
    { mode: EXEC, usage: 'disable', help: 'Turn off privileged mode command' },
    {
      mode: EXEC,
      usage: 'show version',
      help: 'Displays zebra version',
      run: (_, { node }) => `hoplab (${node.name}), in the language of FRRouting ${FRR_VERSION}.`,
    },
    {
      mode: EXEC,
      usage: 'show daemons',
      help: 'Show list of running daemons',
      run: (_, { node }) => ` ${suiteOf(node).daemons.join(' ')}`,
    },
    {
      mode: CONFIG,
      usage: 'interface IFNAME [vrf default]',
      help: 'Select an interface to configure',
      enters: INTERFACE,
      subject: (values: { interface: string }) => values.interface,
    },
    { mode: CONFIG, usage: 'frr version LINE...', help: 'The version that wrote this file' },
    {
      mode: CONFIG,
      usage: '[no] service integrated-vtysh-config',
      help: 'Write configuration into integrated file',
    },
    {
      mode: CONFIG,
      usage: 'frr defaults <traditional|datacenter>$defaults',
      help: 'Set of configuration defaults used',
      run: ({ defaults }: { defaults: Defaults }, { node, origin }) => [
        changeSuite(node, { defaults }, origin),
      ],
    },
    ...vtyCommands(),
    ...leftOut(),
  ],
  write({ config, defaults, daemon }) {
    const { hostname, password, enablePassword } = vtyOf(config, daemon);
    return [
      defaults !== 'quagga' && `frr version ${FRR_VERSION}`,
      defaults !== 'quagga' && `frr defaults ${defaults}`,
      hostname && `hostname ${hostname}`,
      password && `password ${password}`,
      enablePassword && `enable password ${enablePassword}`,
    ];
  },
};
