import { entriesOf, isMapping, type Mapping, type Path } from '../../feature/document.ts';
import { duration } from '../../feature/fields.ts';
import type { StepPlan } from '../../feature/plan.ts';
import { nearest } from '../../text/words.ts';
import { Findings } from './findings.ts';
import { describeValue, readField, unknownKey } from './issues.ts';
import { parseYaml } from './yaml.ts';

const STEP_KEYS = ['expect', 'within', 'startAt'];

/** `say: TEXT`, with the view that goes with it. */
function readCaption({ say, view, ...rest }: Mapping, path: Path, findings: Findings): StepPlan | undefined {
  if (typeof say !== 'string') {
    findings.error([...path, 'say'], `expected a caption after \`say:\`, not ${describeValue(say)}`);
  } else if (typeof view !== 'string') {
    findings.error(
      [...path, 'view'],
      `expected a view, such as \`messages dhcp\`, not ${describeValue(view)}`,
    );
  } else {
    const step = readStep({ run: `say ${say.replaceAll('\n', ' ')}`, ...rest }, path, findings);
    return step && { ...step, view };
  }
  return undefined;
}

function readStep(item: unknown, path: Path, findings: Findings): StepPlan | undefined {
  if (typeof item === 'string' && item.trim().includes('\n')) {
    findings.error(path, 'a step is one line. Start each with its own `- `.');
    return undefined;
  }
  if (typeof item === 'string') return { line: item.trim(), path };
  if (!isMapping(item)) {
    findings.error(
      path,
      `expected a step, such as \`wait 10s\` or \`r1: show route\`, not ${describeValue(item)}`,
    );
    return undefined;
  }
  // Either key alone is a node's name.
  if ('say' in item && 'view' in item) return readCaption(item, path, findings);
  const [command, ...extras] = entriesOf(item).filter(([key]) => !STEP_KEYS.includes(key));
  for (const [key] of extras) {
    if (key === 'view') {
      findings.keyError([...path, key], '`view` goes under a caption, which is then written `- say: TEXT`');
      continue;
    }
    const message = nearest(key, STEP_KEYS)
      ? unknownKey(key, STEP_KEYS)
      : `a step has one command, with \`expect\` and \`within\`. Start \`${key}\` with its own \`- \`.`;
    findings.keyError([...path, key], message);
  }
  if (!command) {
    findings.error(
      path,
      'this step has no command. Put `expect` and `within` under their step, with no `- `.',
    );
    return undefined;
  }
  const [node, words] = command;
  if (typeof words !== 'string') {
    findings.error([...path, node], `expected a command after \`${node}:\`, not ${describeValue(words)}`);
    return undefined;
  }
  const [within, startAt] = ['within', 'startAt'].map((key) =>
    item[key] === undefined ? undefined : readField(duration(), item[key], [...path, key], findings),
  );
  return {
    line: node === 'run' ? words.trim() : `${node}: ${words.trim()}`,
    ...(item.expect !== undefined && { expect: item.expect }),
    ...(within !== undefined && { within }),
    ...(startAt !== undefined && { startAt }),
    path,
  };
}

/** The steps of a `script`. Those that cannot be read are reported and left out. */
export function readScript(script: unknown, path: Path, findings: Findings): StepPlan[] {
  if (script === undefined || script === null) return [];
  const items: unknown[] = Array.isArray(script) ? script : [script];
  return items.flatMap((item, index) => readStep(item, [...path, index], findings) ?? []);
}

/** A step given with -c: its line, or in braces a whole item of a script. Throws an InputError. */
export function readArgument(text: string): StepPlan {
  if (!text.trimStart().startsWith('{')) return { line: text };
  const source = parseYaml(text, '-c');
  const findings = new Findings('-c', source);
  const step = readStep(source.data, [], findings);
  if (!step || findings.errorCount > 0) return findings.stop();
  return { ...step, path: undefined };
}

export function checkSteps(
  script: readonly StepPlan[],
  faultOf: (step: StepPlan) => string | undefined,
  nodes: ReadonlySet<string>,
  findings: Findings,
): void {
  for (const step of script) {
    const fault = faultOf(step);
    if (fault === undefined) continue;
    const [first] = step.line.split(': ');
    const line = step.line.replace(': ', ' ');
    const hasStrayColon = line !== step.line && !nodes.has(first) && faultOf({ line }) === undefined;
    findings.error(step.path!, hasStrayColon ? `a lab command has no colon. Write \`${line}\`.` : fault);
  }
}
