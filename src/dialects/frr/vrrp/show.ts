// `show vrrp`, in vrrpd's layout. It always lists an IPv6 router beside the IPv4 one.
import { VRRP } from '../../../protocols/vrrp/daemon.ts';
import { macvlanFor } from '../../../protocols/vrrp/duty.ts';
import type { VirtualRouter } from '../../../protocols/vrrp/router.ts';
import { CENTISECOND } from '../../../feature/virtual-routers.ts';
import type { Nanos } from '../../../sim/time.ts';
import { formatAddress } from '../../../wire/address.ts';
import { formatMac } from '../../../wire/ethernet.ts';
import { virtualMac } from '../../../wire/vrrp.ts';
import { type Row, tableLines } from '../layout.ts';
import { EXEC } from '../modes.ts';
import type { Command, Context } from '../part.ts';

interface Values {
  readonly dev?: string;
  readonly id?: number;
  readonly summary?: true;
}

const STATES = { initialize: 'Initialize', backup: 'Backup', master: 'Master' };
const IPV6_MAC_OFFSET = 0x100;
const GAP = 3;

function ms(time: Nanos): string {
  return `${Math.floor(time / CENTISECOND) * 10} ms`;
}

function details(router: VirtualRouter, { kernel }: Context): string {
  const { row, counts } = router;
  const yes = (truth?: boolean): string => (truth ? 'Yes' : 'No');
  const both = (label: string, v4: string | number, v6: string | number): Row[] => [
    [`${label} (v4)`, v4],
    [`${label} (v6)`, v6],
  ];
  const rows: Row[] = [
    ['Virtual Router ID', row.id],
    ['Protocol Version', row.version],
    ['Autoconfigured', 'No'],
    ['Shutdown', yes(row.shutdown)],
    ['Interface', row.dev],
    ...both('VRRP interface', macvlanFor(kernel, row)?.name ?? 'None', 'None'),
    ...both('Primary IP', router.state === 'initialize' ? '' : formatAddress(router.address), '::'),
    ...both('Virtual MAC', formatMac(virtualMac(row.id)), formatMac(virtualMac(row.id) + IPV6_MAC_OFFSET)),
    ...both('Status', STATES[router.state], STATES.initialize),
    ['Priority', row.priority],
    ...both('Effective Priority', router.priority, row.priority),
    ['Preempt Mode', yes(row.preempt)],
    ['Accept Mode', yes(row.accept)],
    ['Advertisement Interval', ms(row.centiseconds * CENTISECOND)],
    ['Master Advertisement Interval (v4) Rx', ms(router.masterCentiseconds * CENTISECOND)],
    ['Master Advertisement Interval (v6) Rx', ms(0)],
    ...both('Advertisements Tx', counts.sent, 0),
    ...both('Advertisements Rx', counts.received, 0),
    ['Gratuitous ARP Tx (v4)', counts.announced],
    ['Neigh. Adverts Tx (v6)', 0],
    ...both('State transitions', counts.transitions, 0),
    ...both('Skew Time', ms(router.skewTime), ms(0)),
    ...both('Master Down Interval', ms(router.masterDownInterval), ms(0)),
    ['IPv4 Addresses', row.addresses.length],
    ...row.addresses.map(({ address }) => ['.'.repeat(34), formatAddress(address)]),
    ['IPv6 Addresses', 0],
  ];
  return `\n${tableLines(rows, GAP).join('\n')}\n`;
}

function summary(routers: readonly VirtualRouter[]): string {
  const [heading, ...lines] = tableLines(
    [
      ['Interface', 'VRID', 'Priority', 'IPv4', 'IPv6', 'State (v4)', 'State (v6)'],
      ...routers.map(({ row, state }) => [
        row.dev,
        row.id,
        row.priority,
        row.addresses.length,
        0,
        state === 'master' ? 'Master' : 'Backup',
        'Backup',
      ]),
    ],
    GAP,
  );
  return ['', heading, ` ${'-'.repeat(heading.length - 1)}`, ...lines, ''].join('\n');
}

export const SHOW_COMMANDS: readonly Command[] = [
  {
    mode: EXEC,
    usage: 'show vrrp [interface INTERFACE$dev] [(1-255)$id] [summary]',
    help: 'Virtual Router Redundancy Protocol',
    run(values: Values, context) {
      const routers = [...(context.node.daemon(VRRP)?.routers.values() ?? [])]
        .filter(
          ({ row }) =>
            row.instance === undefined &&
            row.dev === (values.dev ?? row.dev) &&
            row.id === (values.id ?? row.id),
        )
        .sort((a, b) => a.row.dev.localeCompare(b.row.dev, 'en') || a.row.id - b.row.id);
      return values.summary ? summary(routers) : routers.map((router) => details(router, context)).join('\n');
    },
  },
];
