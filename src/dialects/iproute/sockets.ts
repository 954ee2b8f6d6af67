// `netstat` and `ss`. Both always print numbers, and a socket belongs to no process.
import { type Call, NotEmulated, type Utility } from '../../feature/utility.ts';
import { type SocketRow, socketRows } from '../../tools/sockets.ts';
import { formatEndpoint } from '../../wire/address.ts';
import { type Options, optionsOf } from '../shell/utilities/common.ts';
import { formatInterfaceTable, listInterfaces } from './net-tools/interface-text.ts';
import { formatRouteTable } from './net-tools/route.ts';
import { readFilter, type SocketFilter } from './socket-filter.ts';
import { memoryInfo, tcpInfo } from './tcp-info.ts';

const LETTERS = 'tulanp4';
const LONG_OPTIONS = {
  tcp: 't',
  udp: 'u',
  listening: 'l',
  all: 'a',
  numeric: 'n',
  processes: 'p',
  ipv4: '4',
};
const ANY_PEER = '0.0.0.0:*';

function chosen({ kernel }: Call, options: Options, filter?: SocketFilter): SocketRow[] {
  const isAnyProtocol = !options.has('t') && !options.has('u');
  const isAnyState = options.has('a') || Boolean(filter?.states.length);
  return socketRows(kernel)
    .filter(({ protocol }) => isAnyProtocol || options.has(protocol[0]))
    .filter(({ remote }) => isAnyState || options.has('l') === (remote === undefined))
    .filter((row) => filter?.matches(row) ?? true);
}

/** The line that `ss -i` or `-m` puts under each of these. */
function infoLines({ kernel }: Call, options: Options, rows: readonly SocketRow[]): string[] {
  const blocks = new Map(
    kernel.tcp
      .connections()
      .map(({ block, localAddress, localPort, remoteAddress, remotePort }) => [
        `${formatEndpoint(localAddress, localPort)} ${formatEndpoint(remoteAddress, remotePort)}`,
        block,
      ]),
  );
  return rows.map(({ protocol, state, local, remote }) => {
    if (protocol !== 'tcp' || state === 'TIME-WAIT') return '';
    const block = blocks.get(`${local} ${remote}`);
    const parts = [
      options.has('m') && memoryInfo(kernel, block),
      options.has('i') &&
        (block ? tcpInfo(kernel, block, options) : `${kernel.tuning.tcp.congestion} cwnd:10`),
    ];
    return `${options.has('O') ? ' ' : '\n\t '}${parts.filter(Boolean).join(' ')}`;
  });
}

function netstatState({ state = '' }: SocketRow): string {
  return state
    .replace('RECEIVED', 'RECV')
    .replace(/-(?=\d)/, '')
    .replace('-', '_');
}

export const netstat: Utility = {
  names: ['netstat'],
  summary: 'list sockets; with -r routes, and with -i devices',
  example: 'pc1: netstat -rn',
  run(call) {
    const options = optionsOf(call, `${LETTERS}ri`, { ...LONG_OPTIONS, route: 'r', interfaces: 'i' });
    if (options.has('r')) return call.print(formatRouteTable(call, options.has('n'), true));
    if (options.has('i')) {
      const shown = listInterfaces(call).filter(({ device }) => device.enabled || options.has('a'));
      return call.print(`Kernel Interface table\n${formatInterfaceTable(shown)}`);
    }
    if (options.operands.length > 0) throw new NotEmulated(`\`netstat ${options.operands[0]}\``);
    const which = options.has('a')
      ? 'servers and established'
      : options.has('l')
        ? 'only servers'
        : 'w/o servers';
    const program = (text: string): string => (options.has('p') ? text.padEnd(21) : '');
    const line = (cells: (string | number)[], last: string): string => {
      const [protocol, unread, unsent, local, remote, state] = cells.map(String);
      return `${protocol.padEnd(5)} ${unread.padStart(6)} ${unsent.padStart(6)} ${local.padEnd(23)} ${remote.padEnd(23)} ${state.padEnd(11)}${program(` ${last}`)}\n`;
    };
    const rows = chosen(call, options)
      .sort((a, b) => Number(a.protocol === 'udp') - Number(b.protocol === 'udp'))
      .map((row) =>
        line(
          [
            row.protocol,
            row.unread ?? 0,
            row.unacknowledged ?? 0,
            row.local,
            row.remote ?? ANY_PEER,
            netstatState(row),
          ],
          '-',
        ),
      );
    const heading = line(
      ['Proto', 'Recv-Q', 'Send-Q', 'Local Address', 'Foreign Address', 'State'],
      'PID/Program name',
    );
    call.print(`Active Internet connections (${which})\n${heading}${rows.join('')}`);
  },
};

export const ss: Utility = {
  names: ['ss'],
  summary: 'list sockets',
  example: 'pc1: ss -tln',
  run(call) {
    const options = optionsOf(call, `${LETTERS}HioemO`, {
      ...LONG_OPTIONS,
      'no-header': 'H',
      info: 'i',
      options: 'o',
      extended: 'e',
      memory: 'm',
      oneline: 'O',
    });
    const filter = readFilter(options.operands);
    const sockets = chosen(call, options, filter).sort(
      (a, b) => Number(a.protocol === 'tcp') - Number(b.protocol === 'tcp'),
    );
    const below = options.has('i') || options.has('m') ? infoLines(call, options, sockets) : [];
    if (!options.has('H')) below.unshift('');
    const rows = sockets.map(
      ({ protocol, state = 'UNCONN', unread = 0, unacknowledged = 0, local, remote = ANY_PEER }) => {
        const ends = [local, remote].flatMap((end) => end.split(/(?=:[^:]*$)/));
        return [
          protocol,
          state.replace('ESTABLISHED', 'ESTAB').replace('RECEIVED', 'RECV'),
          `${unread}`,
          `${unacknowledged}`,
          ...ends,
        ];
      },
    );
    if (!options.has('H'))
      rows.unshift(['Netid', 'State', 'Recv-Q', 'Send-Q', 'Local Address', ':Port', 'Peer Address', ':Port']);
    const widths = rows.reduce(
      (most, row) => most.map((width, column) => Math.max(width, row[column].length)),
      Array<number>(8).fill(0),
    );
    const isAddress = (column: number): boolean => column === 4 || column === 6;
    const pad = (cell: string, column: number): string =>
      isAddress(column) ? cell.padStart(widths[column]) : `${cell.padEnd(widths[column])} `;
    // A column that would say the same in every row is left out.
    const isShown = [options.has('t') === options.has('u'), filter.states.length !== 1];
    const line = (row: string[]): string =>
      row
        .map(pad)
        .filter((_, column) => isShown.at(column) ?? true)
        .join('')
        .trimEnd();
    call.print(rows.map((row, index) => `${line(row)}${below.at(index) ?? ''}\n`).join(''));
  },
};
