// The master files that a topology names, each read once however often the lab is reconfigured.
import type { Path } from '../../feature/document.ts';
import type { PlanFiles, Report } from '../../feature/plan.ts';
import { InputError, type Problem } from '../../text/problem.ts';
import type { Address } from '../../wire/address.ts';
import { type DomainName, isWithin, ROOT } from '../../wire/dns/name.ts';
import { readMasterFile } from './master-file.ts';
import { addressesIn } from './resolver.ts';
import { Zone } from './zone.ts';

interface LoadedZone {
  readonly zone: Zone;
  /** One with no file is about the source itself; its line, if any, counts from the start of inline text. */
  readonly problems: Problem[];
}

const loaded = new WeakMap<PlanFiles, Map<string, LoadedZone>>();

/** `source` is a path, or with a newline in it the text itself. */
function read(files: PlanFiles, origin: DomainName, source: string): LoadedZone {
  const zone = new Zone(origin);
  try {
    const file = source.includes('\n') ? { text: source } : { text: files.read(source), file: source };
    const options = { origin, accept: zone.add.bind(zone), read: (name: string) => files.read(name) };
    return { zone, problems: readMasterFile(file, options) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const hint = /\sSOA\s/i.test(source) ? '; inline text needs its line breaks, so start it with `|`' : '';
    return { zone, problems: [{ severity: 'error', message: error.message + hint }] };
  }
}

function hasErrors({ problems }: LoadedZone): boolean {
  return problems.some(({ severity }) => severity === 'error');
}

function checkWhole(result: LoadedZone): LoadedZone {
  const { zone, problems } = result;
  if (hasErrors(result)) return result;
  if (!zone.soa)
    return { zone, problems: [{ severity: 'error', message: `the zone ${zone.origin} has no SOA record` }] };
  const warn = (message: string): unknown => problems.push({ severity: 'warning', message });
  if (zone.recordsAt(zone.origin, 'NS').length === 0) warn(`the zone ${zone.origin} has no NS record`);
  const hiding = new Set<DomainName>();
  for (const { name, type, data } of zone.records()) {
    const dname = zone.redirectionOf(name);
    if (dname && !hiding.has(dname.name)) {
      hiding.add(dname.name);
      warn(`${name} is never served, as the DNAME of ${dname.name} redirects all that is below it`);
    }
    if (
      type !== 'NS' ||
      !isWithin(data, name) ||
      zone.addressesFor([{ name, type, data, ttl: 0 }]).length > 0
    )
      continue;
    warn(
      `${data} serves ${name} from inside it, so it needs an A record here${name === zone.origin ? '' : ' as glue'}`,
    );
  }
  return result;
}

export function loadZone(files: PlanFiles, origin: DomainName, source: string): LoadedZone {
  const known = loaded.get(files) ?? new Map<string, LoadedZone>();
  loaded.set(files, known);
  const key = `${origin} ${source}`;
  if (!known.has(key)) known.set(key, checkWhole(read(files, origin, source)));
  return known.get(key)!;
}

/** A hints file is a master file of the root's NS records and their addresses. */
export function loadRootHints(files: PlanFiles, source: string): { roots: Address[]; problems: Problem[] } {
  const { zone, problems } = read(files, ROOT, source);
  const roots = addressesIn(zone.addressesFor(zone.recordsAt(ROOT, 'NS')));
  if (roots.length > 0 || problems.length > 0) return { roots, problems };
  return {
    roots,
    problems: [{ severity: 'error', message: 'root hints need an NS record for `.`, and its A record' }],
  };
}

/** `path` leads to the source in the topology. */
export function reportProblems(problems: readonly Problem[], path: Path, report: Report): void {
  for (const problem of problems) {
    if (problem.file === undefined) report.addWithin(path, problem);
    else report.add(problem);
  }
}
