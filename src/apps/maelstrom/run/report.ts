import { isMapping } from '../../../feature/document.ts';
import { formatCell, formatColumns, indent } from '../../../text/table.ts';
import { counted } from '../../../text/words.ts';
import { formatShare, latencyRow } from '../../workload/report.ts';
import type { Counts, MessageCounts, Results } from './results.ts';

export function formatCounts({ count, ok, failed, unknown }: Counts): string {
  return `${count}: ${ok} ok, ${failed} failed, ${unknown} unknown`;
}

function formatTraffic({ sent, received, perOperation }: MessageCounts): string {
  return `${sent} sent, ${received} received, ${perOperation.toFixed(2)} for each operation`;
}

function figureRow([name, value]: [string, unknown]): unknown[] {
  const label = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  if (!isMapping(value)) return [label, value];
  const unit = label.endsWith('latency') ? 'ms' : '';
  return [label, Object.entries(value).map(([key, each]) => `${key} ${formatCell(each)}${unit}`)];
}

export function subjectOf({ workload, nodes }: Results): string {
  return `${workload} on ${counted(nodes.length, 'node')}`;
}

function withLines(headline: string, lines: readonly string[] = []): string {
  return lines.length === 0 ? headline : `${headline}\n\n${indent(lines.join('\n'))}`;
}

function formatVerdict(results: Results): string {
  const { verdict, reason, counterexample } = results;
  const headline = `${verdict}: ${subjectOf(results)}`;
  return withLines(reason === undefined ? headline : `${headline}: ${reason}`, counterexample);
}

/** Each with its counterexample. */
export function formatWarnings({ warnings }: Results): string[] {
  return warnings.map(({ reason, counterexample }) =>
    withLines(`warning (Maelstrom lets this pass, and --strict does not): ${reason}`, counterexample),
  );
}

export function figureRows(results: Results): (readonly unknown[])[] {
  const { operations, functions, errors, availability, messages, figures = {}, repeatable, seed } = results;
  return [
    ['operations', formatCounts(operations)],
    ...Object.entries(functions).map(([f, counts]) => [`  ${f}`, formatCounts(counts)]),
    ...(Object.keys(errors).length > 0 ? [figureRow(['errors', errors])] : []),
    ['availability', formatShare(availability)],
    latencyRow(operations.latency),
    ['messages', formatTraffic(messages.all)],
    ['  with clients', formatTraffic(messages.clients)],
    ['  between servers', formatTraffic(messages.servers)],
    ...Object.entries(figures).map(figureRow),
    [
      'replay',
      repeatable
        ? `seed ${seed} repeats this run exactly`
        : 'real processes ran, so this run does not repeat',
    ],
  ];
}

export function formatResults(results: Results): string {
  const figures = results.operations.count > 0 ? [formatColumns(figureRows(results))] : [];
  return [...figures, ...formatWarnings(results), formatVerdict(results)].join('\n\n');
}
