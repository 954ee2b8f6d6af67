// Loads a master file by BIND's rules, which are stricter than the format's.
import type { NodeFile } from '../../../feature/tables/files.ts';
import { readMasterFile } from '../../../protocols/dns/master-file.ts';
import { Zone } from '../../../protocols/dns/zone.ts';
import { InputError } from '../../../text/problem.ts';
import { DnsSyntaxError } from '../../../wire/dns/escapes.ts';
import { type DomainName, isWithin } from '../../../wire/dns/name.ts';
import type { DnsRecord } from '../../../wire/dns/record.ts';
import { Fault } from '../statements.ts';

const HOST_NAME = /^(\*\.)?([a-z\d]([a-z\d-]*[a-z\d])?\.)*$|^\.$/;

interface ZoneFile {
  readonly zone: Zone;
  /** With any, it is not served. */
  readonly errors: readonly Fault[];
  readonly warnings: readonly Fault[];
}

interface ZoneRules {
  readonly open: (name: string) => NodeFile | undefined;
  /** Whether the names of hosts may have only letters, digits and hyphens. */
  readonly checksNames?: boolean;
  /** A file of root hints is no whole zone. */
  readonly isHints?: boolean;
}

function lackOf(zone: Zone): string | undefined {
  if (!zone.soa) return 'has 0 SOA records';
  const servers = zone.recordsAt(zone.origin, 'NS');
  if (servers.length === 0) return 'has no NS records';
  const isInside = ({ data }: DnsRecord): boolean =>
    isWithin(data, zone.origin) && zone.find(data, 'A', () => false).kind !== 'referral';
  const lost = servers.find((server) => isInside(server) && zone.addressesFor([server]).length === 0);
  return lost && `NS '${lost.data.slice(0, -1)}' has no address records (A or AAAA)`;
}

export function readZoneFile(
  origin: DomainName,
  file: NodeFile,
  { open, checksNames, isHints }: ZoneRules,
): ZoneFile {
  const zone = new Zone(origin);
  const files = new Map([[file.path, file]]);
  const problems = readMasterFile(
    { text: file.text, file: file.path },
    {
      origin,
      likeBind: true,
      accept(record) {
        const { name, type } = record;
        if (!isWithin(name, origin)) return `ignoring out-of-zone data (${name.slice(0, -1)})`;
        if (checksNames && ['A', 'AAAA', 'MX'].includes(type) && !HOST_NAME.test(name))
          throw new DnsSyntaxError(`${name.slice(0, -1)}: bad owner name (check-names)`);
        return zone.add(record);
      },
      read(name) {
        const included = open(name);
        if (!included) throw new InputError(`$INCLUDE ${name}: file not found`);
        files.set(name, included);
        return included.text;
      },
    },
  );
  const faults = (wanted: string): Fault[] =>
    problems
      .filter(({ severity }) => severity === wanted)
      .map((each) => new Fault({ file: files.get(each.file!)!, line: each.line ?? 1 }, each.message));
  const errors = faults('error');
  const lack = errors.length > 0 || isHints ? undefined : lackOf(zone);
  if (lack) errors.push(new Fault({ file, line: 1 }, `zone ${origin.slice(0, -1) || '.'}/IN: ${lack}`));
  return { zone, errors, warnings: faults('warning') };
}
