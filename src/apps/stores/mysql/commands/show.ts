import { lookAt } from '../../../../feature/app.ts';
import { type Command, labCommand, nodeCommand, StepError } from '../../../../feature/command.ts';
import { integer } from '../../../../feature/fields.ts';
import type { LiveNode } from '../../../../feature/world.ts';
import { formatTable, indent } from '../../../../text/table.ts';
import { noSuch } from '../../../../text/words.ts';
import { serverApp } from '../deployment.ts';
import { describeGtids, gtidOf } from '../gtids.ts';
import { requireLayout } from '../layout.ts';
import type { BinlogEntry, ServerStatus } from '../protocol.ts';
import { describe, type Row } from '../tables/statement.ts';
import type { TableCopy } from '../tables/tables.ts';

interface ServerSummary {
  readonly server: string;
  readonly role: 'primary' | 'read-only' | 'replica' | 'down' | 'unknown';
  readonly sources?: readonly string[];
  readonly secondsBehindMaster?: number | null;
  readonly semiSync?: string;
  readonly epoch?: number;
  readonly position?: number;
  readonly executed?: string;
  readonly problem?: string;
}

export function summaryOf(status: ServerStatus): ServerSummary {
  const { server, primary, writable, channels, semiSync, epoch, position, executed } = status;
  const lags = channels.map(({ secondsBehindMaster }) => secondsBehindMaster);
  const lag = lags.includes(null) ? null : Math.max(...(lags as number[]));
  const withoutWrites = primary ? 'read-only' : 'replica';
  return {
    server,
    role: writable ? 'primary' : withoutWrites,
    sources: channels.map(({ source }) => source),
    secondsBehindMaster: lags.length > 0 ? lag : undefined,
    semiSync,
    epoch,
    position,
    executed: describeGtids(executed),
    problem: channels.find(({ problem }) => problem)?.problem,
  };
}

/** What a user's own server has not said yet. */
const BLANK_STATUS: Omit<ServerStatus, 'server'> = {
  primary: false,
  writable: false,
  epoch: 0,
  position: 0,
  executed: {},
  received: {},
  progress: { epoch: 0, transactions: 0 },
  channels: [],
};

export function statusAt(node: LiveNode): ServerStatus | undefined {
  const status = lookAt<Partial<ServerStatus>>(serverApp, node, 'status');
  return status && { ...BLANK_STATUS, server: node.name, ...status };
}

export function tablesAt(node: LiveNode): TableCopy[] {
  return lookAt(serverApp, node, 'tables') ?? [];
}

export function summaryAt(node: LiveNode): ServerSummary {
  const status = statusAt(node);
  return status ? summaryOf(status) : { server: node.name, role: node.kernel ? 'unknown' : 'down' };
}

function formatTables(tables: Record<string, readonly Row[]>): string {
  return Object.entries(tables)
    .map(([name, rows]) => `${name}:\n${indent(formatTable(rows))}`)
    .join('\n');
}

export const showCommands: Command[] = [
  labCommand({
    usage: 'show mysql',
    summary: "each database server's role, sources, lag and GTIDs",
    run: ({ world }) =>
      [...requireLayout(world.plan).servers.keys()].map((name) => summaryAt(world.node(name))),
  }),
  nodeCommand({
    usage: 'show mysql',
    summary: "this server's role, and the threads and positions for each of its sources",
    unavailable: serverApp.missingOn,
    run({ node }) {
      const status = statusAt(node);
      return {
        ...summaryAt(node),
        received: status && describeGtids(status.received),
        channels: status?.channels,
      };
    },
  }),
  nodeCommand({
    usage: 'show binlog [--last N]',
    summary: "the latest transactions in this server's binlog",
    example: 'db1: show binlog --last 5',
    unavailable: serverApp.missingOn,
    run({ node, args }) {
      const last = args.read('--last', integer(1, 1_000_000)) ?? 20;
      return (lookAt<BinlogEntry[]>(serverApp, node, 'binlog', last) ?? []).map(({ position, event }) => ({
        position,
        gtid: gtidOf(event),
        formats: [...new Set(event.steps.map(({ op }) => (op === 'row' ? 'row' : 'statement')))],
        changes: event.steps.map(describe).join('; '),
      }));
    },
  }),
  nodeCommand({
    usage: 'show tables [TABLE]',
    summary: "this server's copy of the tables, or of one",
    example: 'db1: show tables users',
    unavailable: serverApp.missingOn,
    run({ world, node, args }) {
      const names = requireLayout(world.plan).schemas.map(({ name }) => name);
      const wanted = args.optional('TABLE');
      if (wanted !== undefined && !names.includes(wanted))
        throw new StepError(noSuch('table', wanted, names));
      const tables = tablesAt(node).filter(({ name }) => name === (wanted ?? name));
      return Object.fromEntries(tables.map(({ name, rows }) => [name, rows]));
    },
    format: formatTables,
  }),
];
