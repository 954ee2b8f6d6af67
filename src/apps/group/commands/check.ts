import { labCommand, type LabContext, StepError } from '../../../feature/command.ts';
import { oneOf } from '../../../feature/fields.ts';
import { formatColumns } from '../../../text/table.ts';
import { applies, promisedBy, PROPERTIES, PROPERTY_NAMES, type PropertyName } from '../check/properties.ts';
import { historyOf } from '../check/recorder.ts';

export interface GroupVerdict {
  readonly verdict: 'valid' | 'invalid' | 'unknown';
  readonly reason?: string;
  readonly messages: number;
  /** Whether each property that was judged held. */
  readonly held: Readonly<Record<string, boolean>>;
  readonly violations: readonly { property: PropertyName; reason: string }[];
}

function judge({ world, args }: LabContext): GroupVerdict {
  const history = historyOf(world);
  const named = args.list('PROPERTY').map((word) => {
    const parsed = oneOf([...PROPERTY_NAMES, 'all']).safeParse(word);
    if (!parsed.success) throw new StepError(parsed.error.issues[0].message);
    return parsed.data;
  });
  const usual = named.includes('all') ? PROPERTY_NAMES : promisedBy(history.group);
  const chosen = named.filter((name) => name !== 'all');
  const wanted =
    chosen.length > 0 && !named.includes('all') ? chosen : usual.filter((name) => applies(name, history));
  const messages = history.messages.size;
  const idle = wanted.find((name) => !applies(name, history));
  const violations = wanted.flatMap((property) => {
    const reason = property === idle ? undefined : PROPERTIES[property](history);
    return reason === undefined ? [] : [{ property, reason }];
  });
  if (violations.length === 0 && (messages === 0 || idle)) {
    const reason = idle
      ? `nothing has happened that \`${idle}\` could judge`
      : 'nothing has been sent; run `workload group` or `group send` first';
    return { verdict: 'unknown', reason, messages, held: {}, violations };
  }
  const held = Object.fromEntries(
    wanted.map((name) => [name, violations.every(({ property }) => property !== name)]),
  );
  if (violations.length === 0) return { verdict: 'valid', messages, held, violations };
  return { verdict: 'invalid', reason: violations[0].reason, messages, held, violations };
}

export const checkCommand = labCommand({
  usage: 'check group [PROPERTY...]',
  summary: `judge the group's deliveries: by what it promises, or by all, ${PROPERTY_NAMES.join(', ')}`,
  run: judge,
  format: ({ verdict, reason, held, violations }) =>
    verdict === 'unknown'
      ? `unknown: ${reason}`
      : formatColumns(
          Object.keys(held).map((name) => {
            const violation = violations.find(({ property }) => property === name);
            return [name, violation ? `broken: ${violation.reason}` : 'kept'];
          }),
        ),
  shortfall: ({ verdict, reason }) =>
    verdict === 'valid' ? undefined : `the verdict is ${verdict}: ${reason}`,
});
