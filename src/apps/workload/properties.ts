// The result of a `check` that judges several named properties at once.
import { type LabCommand, labCommand } from '../../feature/command.ts';
import { formatColumns } from '../../text/table.ts';

/** For each property, how it was broken; undefined if it held. */
export type Violations = Readonly<Record<string, string | undefined>>;

export interface PropertyVerdict {
  readonly verdict: 'valid' | 'invalid' | 'unknown';
  /** Why the verdict is unknown. */
  readonly reason?: string;
  /** Whether each property held. It is empty if the verdict is unknown. */
  readonly properties: Readonly<Record<string, boolean>>;
  readonly violations: readonly { readonly property: string; readonly reason: string }[];
}

export function unknownVerdict(reason: string): PropertyVerdict {
  return { verdict: 'unknown', reason, properties: {}, violations: [] };
}

/** `untested` says why nothing has put the properties to the test. None is then called kept, unless another broke. */
export function judgeProperties(found: Violations, untested?: string | false): PropertyVerdict {
  const entries = Object.entries(found);
  const violations = entries.flatMap(([property, reason]) => (reason ? { property, reason } : []));
  if (untested && violations.length === 0) return unknownVerdict(untested);
  return {
    verdict: violations.length === 0 ? 'valid' : 'invalid',
    properties: Object.fromEntries(entries.map(([property, reason]) => [property, !reason])),
    violations,
  };
}

export function formatProperties({ properties, violations, reason: doubt }: PropertyVerdict): string {
  if (doubt !== undefined) return `unknown: ${doubt}`;
  const reasons = new Map(violations.map(({ property, reason }) => [property, `BROKEN: ${reason}`]));
  return formatColumns(Object.keys(properties).map((name) => [name, reasons.get(name) ?? 'kept']));
}

function unlessKept({ violations, reason: doubt }: PropertyVerdict): string | undefined {
  if (doubt !== undefined) return `the verdict is unknown: ${doubt}`;
  return violations.map(({ reason }) => reason).join('; ') || undefined;
}

/** A `check` command, which falls short unless every property was kept. */
export function propertyCheck<Result extends PropertyVerdict>(
  spec: Omit<LabCommand<Result>, 'on' | 'shortfall'>,
): LabCommand<Result> {
  return labCommand<Result>({ format: formatProperties, shortfall: unlessKept, ...spec });
}
