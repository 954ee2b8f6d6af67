import { familyIn, nodeCommand, type NodeContext, StepError } from '../../feature/command.ts';
import { anyAddress } from '../../feature/fields.ts';
import { printableLine } from '../../text/printable.ts';
import { formatCell, formatColumns } from '../../text/table.ts';
import { noSuch } from '../../text/words.ts';
import { familyOf } from '../../wire/address.ts';
import { RECORD_TYPES } from '../../wire/dns/data/layouts.ts';
import type { Question } from '../../wire/dns/message.ts';
import { reverseName } from '../../wire/dns/name.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import { parseType } from '../../wire/dns/types.ts';
import { ask, type DigReply, type DigResult, NO_REPLY, trace } from './inquiry.ts';
import { domainName } from './settings.ts';
import { stubSettings, whyNoNameServer } from './stub.ts';

function questionOf({ args }: NodeContext): Question {
  const written = args.optional('TYPE') ?? args.optional('-t');
  if (args.has('-x')) return { name: reverseName(args.read('NAME', anyAddress())!), type: 'PTR' };
  // As with dig, the type may come first.
  const swapped = args.has('TYPE') && !parseType(written!) && parseType(args.text('NAME'));
  const type = swapped || parseType(written ?? 'A');
  if (!type) throw new StepError(noSuch('record type', written!, [...RECORD_TYPES, 'ANY', 'AXFR']));
  return { name: args.read(swapped ? 'TYPE' : 'NAME', domainName())!, type };
}

export function formatRecords(records: readonly DnsRecord[]): string {
  return formatColumns(records.map(({ name, ttl, type, data }) => [name, ttl, 'IN', type, data]));
}

function formatReply(reply: DigReply): string {
  const { rcode, flags, error, server, transport, size, milliseconds } = reply;
  if (rcode === NO_REPLY) return `;; no reply: ${printableLine(error!)}`;
  const source = `${size} bytes from ${server} over ${transport!.toUpperCase()} in ${formatCell(milliseconds)} ms`;
  const sections = (['answer', 'authority', 'additional'] as const)
    .filter((section) => reply[section].length > 0)
    .map((section) => `;; ${section.toUpperCase()}\n${formatRecords(reply[section])}`);
  const reason = error ? [`;; ${printableLine(error)}`] : [];
  return [`;; ${rcode}, flags: ${flags.join(' ') || 'none'}; ${source}`, ...reason, ...sections].join('\n');
}

export const dig = nodeCommand<DigResult & { readonly short?: readonly string[] }>({
  usage:
    'dig [@SERVER] [-4] [-6] [-x] [-t TYPE] NAME [TYPE] [+norecurse] [+tcp] [+trace] [+short] [+noedns] [+ignore]',
  summary: 'ask a name server; with -x, for the name of an address',
  example: 'alice: dig www.example.com +trace',
  async run(context) {
    const { args, kernel, scope, node } = context;
    const question = questionOf(context);
    const named = args.optional('@SERVER');
    const family = familyIn(args);
    const known =
      named === undefined
        ? stubSettings(node.config, kernel).nameServers
        : [await context.resolve(named, family)];
    const servers = known.filter((server) => familyOf(server) === (family ?? familyOf(server)));
    if (servers.length === 0 && known.length > 0)
      throw new StepError(
        `${node.name} has no name server with an IPv${family} address. Name a server with @SERVER`,
      );
    if (servers.length === 0)
      throw new StepError(`${whyNoNameServer(node.config, kernel)}. You can also name a server with @SERVER`);
    const inquiry = {
      kernel,
      scope,
      tcp: args.has('+tcp'),
      edns: !args.has('+noedns'),
      keepTruncated: args.has('+ignore'),
    };
    const result = args.has('+trace')
      ? await trace(inquiry, servers, question)
      : await ask(inquiry, servers, question, !args.has('+norecurse'));
    return args.has('+short') ? { ...result, short: result.answer.map(({ data }) => data) } : result;
  },
  format: (result) =>
    result.short?.length ? result.short.join('\n') : (result.trace ?? [result]).map(formatReply).join('\n\n'),
});
