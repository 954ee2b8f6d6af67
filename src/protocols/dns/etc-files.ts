// A node's /etc/hosts and /etc/resolv.conf, read as the C library reads them: what makes no sense is passed over.
import type { Config } from '../../feature/config.ts';
import { FILES } from '../../feature/tables/files.ts';
import { type Address, familyOf, parseIp } from '../../wire/address.ts';

export const RESOLV_CONF = '/etc/resolv.conf';
const MAX_NAME_SERVERS = 3;

interface HostEntry {
  readonly address: Address;
  /** The canonical name, and then its aliases. */
  readonly names: readonly string[];
}

interface Hosts {
  readonly entries: readonly HostEntry[];
  /** By each name, in lower case: its first entry of each family. */
  readonly byName: ReadonlyMap<string, readonly HostEntry[]>;
}

interface ResolvConf {
  readonly nameServers: readonly Address[];
  readonly search?: readonly string[];
  readonly ndots?: number;
  /** In seconds. */
  readonly timeout?: number;
  readonly attempts?: number;
}

const OPTION_LIMITS = { ndots: [0, 15], timeout: [1, 30], attempts: [1, 5] } as const;

function linesOf(text: string, comment: RegExp): string[][] {
  return text.split('\n').map((line) => line.split(comment, 1)[0].trim().split(/\s+/));
}

function parseHosts(text: string): Hosts {
  const entries = linesOf(text, /#/).flatMap(([first, ...names]) => {
    const address = parseIp(first);
    return address === undefined || names.length === 0 ? [] : { address, names };
  });
  const byName = new Map<string, HostEntry[]>();
  for (const entry of entries) {
    for (const name of entry.names.map((each) => each.toLowerCase())) {
      const known = byName.get(name) ?? [];
      if (known.every(({ address }) => familyOf(address) !== familyOf(entry.address)))
        byName.set(name, [...known, entry]);
    }
  }
  return { entries, byName };
}

function parseResolvConf(text: string): ResolvConf {
  const nameServers: Address[] = [];
  const options: Record<string, number> = {};
  let search: string[] | undefined;
  for (const [keyword, ...values] of linesOf(text, /[#;]/)) {
    if (keyword === 'nameserver') {
      const address = parseIp(values.at(0)?.split('%')[0] ?? '');
      if (address !== undefined && nameServers.length < MAX_NAME_SERVERS) nameServers.push(address);
    } else if (keyword === 'search' || keyword === 'domain') {
      search = keyword === 'search' ? values : values.slice(0, 1);
    } else if (keyword === 'options') {
      for (const [, name, digits] of values.join(' ').matchAll(/\b(ndots|timeout|attempts):(\d+)/g)) {
        const [least, most] = OPTION_LIMITS[name as keyof typeof OPTION_LIMITS];
        options[name] = Math.min(Math.max(Number(digits), least), most);
      }
    }
  }
  return { nameServers, search, ...options };
}

/** Parses a file once for each text that it has. */
function readerOf<Parsed>(
  path: string,
  parse: (text: string) => Parsed,
): (config: Config) => Parsed | undefined {
  const known = new WeakMap<object, Parsed>();
  return (config) => {
    const row = config.row(FILES, path);
    if (row && !known.has(row)) known.set(row, parse(row.text));
    return row && known.get(row);
  };
}

export const hostsIn = readerOf('/etc/hosts', parseHosts);
export const resolvConfIn = readerOf(RESOLV_CONF, parseResolvConf);
