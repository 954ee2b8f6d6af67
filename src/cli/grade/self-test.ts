import { formatChecks } from '../../grade/reports/text.ts';
import { selfTest } from '../../grade/self-test.ts';
import type { LabSource } from '../../grade/source.ts';
import { printableLine } from '../../text/printable.ts';
import { indent } from '../../text/table.ts';
import { EXIT, print, printJson, styled } from '../output.ts';

export async function runSelfTest(source: LabSource, json = false): Promise<number> {
  let proven = true;
  for await (const { subject, ok, message, verdict } of selfTest(source)) {
    proven &&= ok;
    if (json) {
      printJson({ subject, ok, message, ...verdict });
      continue;
    }
    print(
      `${ok ? styled('green', 'ok  ') : styled('red', 'FAIL')}  ${printableLine(`${subject}: ${message}`)}`,
    );
    if (!ok && verdict) print(indent(formatChecks(verdict, '.', true, styled), ' '.repeat(6)));
  }
  return proven ? EXIT.ok : EXIT.fellShort;
}
