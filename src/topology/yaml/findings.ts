import type { Path } from '../../feature/document.ts';
import type { Report } from '../../feature/plan.ts';
import { type Facts, InputError, type Problem, withFacts } from '../../text/problem.ts';
import { counted } from '../../text/words.ts';
import { MAX_PROBLEMS } from '../limits.ts';
import { withTypingHint } from './syntax.ts';
import type { YamlFile } from './yaml.ts';

function inFileOrder(problems: Iterable<Problem>, file: string): Problem[] {
  const elsewhere = (problem: Problem): number => Number(problem.file !== file);
  return [...problems].sort(
    (a, b) =>
      elsewhere(a) - elsewhere(b) ||
      (a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0) : 0),
  );
}

/** All that is wrong with one document, each with its place. */
export class Findings implements Report {
  /** By their text, since a fault behind an anchor is met once for each alias. */
  private readonly found = { error: new Map<string, Problem>(), warning: new Map<string, Problem>() };
  private unlistedWarnings = 0;
  /** Repeats included. */
  errorCount = 0;

  /** Without `source` or `placeOf`, the document is in no file, and its problems have no place. */
  constructor(
    private readonly file: string,
    private readonly source?: YamlFile,
    private readonly placeOf?: (path: Path) => Pick<Problem, 'file' | 'line'>,
  ) {
    for (const { offset, message } of source?.faults ?? []) {
      this.add({ severity: 'error', message, file, ...source?.positions.lineAndColumn(offset) });
    }
  }

  error(path: Path, message: string, facts: Facts = {}): void {
    this.add(
      withFacts({ severity: 'error', message: withTypingHint(message), ...this.place(path, false) }, facts),
    );
  }

  /** An error in the path's last key itself, not in its value. */
  keyError(path: Path, message: string): void {
    this.add({ severity: 'error', message: withTypingHint(message), ...this.place(path, true) });
  }

  warn(path: Path, message: string, more?: Pick<Problem, 'mayDiffer'>): void {
    this.add({ severity: 'warning', message, ...this.place(path, false), ...more });
  }

  add(problem: Problem): void {
    if (problem.severity === 'error') this.errorCount++;
    const list = this.found[problem.severity === 'error' ? 'error' : 'warning'];
    if (list.size < MAX_PROBLEMS) list.set(JSON.stringify(problem), problem);
    else if (problem.severity !== 'error') this.unlistedWarnings++;
    else this.stop(`stopped after ${MAX_PROBLEMS} errors`);
  }

  addWithin(path: Path, { severity, message, line }: Problem): void {
    const place = this.place(path, false);
    const { source } = this;
    if (line === undefined) return this.add({ severity, message, ...place });
    // Only a `|` block has its lines as the file has them.
    if (source?.positions.isLiteralBlock(source.positions.offsetOf(source.data, path, false))) {
      return this.add({ severity, message, file: place.file, line: place.line! + line - 1 });
    }
    this.add({ severity, message: `in its line ${line}: ${message}`, ...place });
  }

  /** Adds the problems of an InputError that the work throws, such as those of another file. */
  gather(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const problem of error.problems) this.add(problem);
    }
  }

  /** Throws the errors found so far. */
  stop(lastWord?: string): never {
    const errors = inFileOrder(this.found.error.values(), this.file);
    if (lastWord) errors.push({ severity: 'error', file: this.file, message: lastWord });
    throw new InputError(errors);
  }

  warnings(): Problem[] {
    const warnings = inFileOrder(this.found.warning.values(), this.file);
    if (this.unlistedWarnings === 0) return warnings;
    const message = `and ${counted(this.unlistedWarnings, 'more warning')}`;
    return [...warnings, { severity: 'warning', file: this.file, message }];
  }

  private place(path: Path, atKey: boolean): Pick<Problem, 'file' | 'line' | 'column'> {
    if (!this.source) return this.placeOf?.(path) ?? {};
    const { data, positions } = this.source;
    return { file: this.file, ...positions.lineAndColumn(positions.offsetOf(data, path, atKey)) };
  }
}
