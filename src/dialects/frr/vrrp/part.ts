// vrrpd's part of the language.
import { deleteRow, type Edit, setRow } from '../../../feature/config.ts';
import { Refused } from '../../../feature/utility.ts';
import {
  ROUTER_DEFAULTS,
  routerKey,
  type RouterRow,
  VIRTUAL_ROUTERS,
} from '../../../protocols/vrrp/tables.ts';
import { formatAddress, type Ipv4 } from '../../../wire/address.ts';
import { CONFIG, INTERFACE } from '../modes.ts';
import { type Command, type Context, lacking, type Line, type Part, type Writing } from '../part.ts';
import { SHOW_COMMANDS } from './show.ts';

const MILLISECONDS_EACH = 10;

interface Values {
  readonly id: number;
  readonly version?: 2 | 3;
  readonly priority: number;
  readonly milliseconds: number;
  readonly address: Ipv4;
}

type Change = (values: Values, row: RouterRow) => Partial<RouterRow>;

/** Any line about a virtual router makes it. */
function changing(change: Change): (values: Values, context: Context) => Edit[] {
  return (values, { config, subject: dev, origin }) => {
    const fresh: RouterRow = { ...ROUTER_DEFAULTS, dev, id: values.id, addresses: [], mac: 'macvlan' };
    const row = config.row(VIRTUAL_ROUTERS, routerKey(fresh)) ?? fresh;
    return [setRow(VIRTUAL_ROUTERS, routerKey(row), change(values, row), origin, fresh)];
  };
}

function command(words: string, help: string, run: Change, undo: Change): Command {
  return {
    mode: INTERFACE,
    usage: `vrrp (1-255)$id ${words}`,
    help,
    run: changing(run),
    undo: changing(undo),
  };
}

function interval({ milliseconds }: Values): Partial<RouterRow> {
  if (milliseconds % MILLISECONDS_EACH !== 0)
    throw new Refused(`% Value must be a multiple of ${MILLISECONDS_EACH}`);
  return { centiseconds: milliseconds / MILLISECONDS_EACH };
}

function others({ address }: Values, { addresses }: RouterRow): RouterRow['addresses'] {
  return addresses.filter((each) => each.address !== address);
}

function commands(): Command[] {
  const { priority, centiseconds } = ROUTER_DEFAULTS;
  return [
    {
      mode: INTERFACE,
      usage: 'vrrp (1-255)$id [version (2-3)]',
      help: 'Virtual Router ID',
      run: changing(({ version }) => (version ? { version } : {})),
      undo: ({ id }: Values, { subject: dev }) => [deleteRow(VIRTUAL_ROUTERS, routerKey({ dev, id }))],
    },
    command(
      'priority ![(1-254)]',
      'Virtual Router Priority',
      (values) => ({ priority: values.priority }),
      () => ({ priority }),
    ),
    command(
      'advertisement-interval ![(10-40950)$milliseconds]',
      'Virtual Router Advertisement Interval',
      interval,
      () => ({ centiseconds }),
    ),
    command(
      'preempt',
      'Preempt mode',
      () => ({ preempt: true }),
      () => ({ preempt: false }),
    ),
    command(
      'shutdown',
      'Force VRRP router into administrative shutdown',
      () => ({ shutdown: true }),
      () => ({ shutdown: undefined }),
    ),
    command(
      'ip A.B.C.D$address',
      'Add IPv4 address',
      (values, row) =>
        others(values, row).length < row.addresses.length
          ? {}
          : { addresses: [...row.addresses, { address: values.address }] },
      (values, row) => ({ addresses: others(values, row) }),
    ),
    ...lacking(INTERFACE, 'vrrp (1-255) <ipv6|checksum-with-ipv4-pseudoheader>'),
    ...lacking(CONFIG, 'vrrp <autoconfigure|default>'),
    ...SHOW_COMMANDS,
  ];
}

function linesOf({ id, version, shutdown, preempt, centiseconds, priority, addresses }: RouterRow): Line[] {
  return [
    `vrrp ${id}${version === 2 ? ' version 2' : ''}`,
    priority !== ROUTER_DEFAULTS.priority && `vrrp ${id} priority ${priority}`,
    !preempt && `no vrrp ${id} preempt`,
    centiseconds !== ROUTER_DEFAULTS.centiseconds &&
      `vrrp ${id} advertisement-interval ${centiseconds * MILLISECONDS_EACH}`,
    shutdown && `vrrp ${id} shutdown`,
    ...addresses.map(({ address }) => `vrrp ${id} ip ${formatAddress(address)}`),
  ];
}

function writeInterfaces({ config }: Writing): [string, Line[]][] {
  const own = [...config.rows(VIRTUAL_ROUTERS).values()].filter(({ instance }) => instance === undefined);
  return own.map((row) => [row.dev, linesOf(row)]);
}

export const vrrp: Part = {
  daemon: 'vrrpd',
  tables: [VIRTUAL_ROUTERS],
  owns: (_, { instance }: RouterRow) => instance === undefined,
  keywords: { vrrp: 'Virtual Router Redundancy Protocol' },
  commands,
  writeInterfaces,
};
