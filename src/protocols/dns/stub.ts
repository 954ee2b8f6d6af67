// The stub resolver: it asks the name servers that the node was given, as a C library does by resolv.conf.
import type { Config } from '../../feature/config.ts';
import type { LookUpContext } from '../../feature/feature.ts';
import { LookUpFailure, ResolveError } from '../../host/machine.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import { sortDestinations } from '../../stack/ipv6/selection.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Address, type Family, formatAddress, LOCALHOST, UNSPECIFIED } from '../../wire/address.ts';
import { DnsSyntaxError } from '../../wire/dns/escapes.ts';
import type { DnsMessage, Question } from '../../wire/dns/message.ts';
import { type DomainName, parseName } from '../../wire/dns/name.ts';
import { RESOLV_CONF, resolvConfIn } from './etc-files.ts';
import { Asker, SILENCE } from './exchange.ts';
import { ADDRESS_TYPES, usableFamilies } from './families.ts';
import { describeRcode } from './interpret.ts';
import { addressesIn } from './resolver.ts';
import { DEFAULT, DNS_SERVERS, DNS_STUB } from './tables.ts';

interface StubSettings {
  readonly nameServers: readonly Address[];
  readonly search: readonly string[];
  /** With this many dots, a name is first tried as it is. */
  readonly ndots: number;
  readonly timeout: Nanos;
  readonly attempts: number;
}

/** Each from resolv.conf; else from the topology; else from a lease, or from a router's advertisement. */
export function stubSettings(config: Config, kernel: Kernel): StubSettings {
  const file = resolvConfIn(config);
  const written = config.row(DNS_STUB, DEFAULT);
  // With no name server, the C library asks its own machine.
  const own = config.row(DNS_SERVERS, DEFAULT)?.program ? [LOCALHOST] : [];
  const domain = written?.searchDomain ?? kernel.searchDomain;
  return {
    nameServers:
      [file?.nameServers, written?.nameServers, [...kernel.nameServers, ...kernel.ipv6.nameServers]].find(
        (list) => list?.length,
      ) ?? own,
    search: file?.search ?? (domain ? [domain] : kernel.ipv6.searchDomains),
    ndots: file?.ndots ?? 1,
    timeout: (file?.timeout ?? 5) * SECOND,
    attempts: file?.attempts ?? 2,
  };
}

function unleasedInterface(kernel: Kernel): Kernel['interfaces'][number] | undefined {
  return kernel.interfaces.find((iface) => iface.leasing && iface.address === UNSPECIFIED);
}

export function whyNoNameServer(config: Config, kernel: Kernel): string {
  const unleased = unleasedInterface(kernel);
  const advice = config.row(DNS_STUB, DEFAULT)?.linux
    ? `it has no \`nameserver\` line in ${RESOLV_CONF}`
    : 'give it `nameServers`, by hand or by DHCP';
  const cause = unleased ? `it has no DHCP lease on ${unleased.name}` : advice;
  return `${kernel.name} has no name server configured: ${cause}`;
}

/** The names to try, in order. Throws a DnsSyntaxError. */
export function candidates(name: string, { search, ndots }: StubSettings): DomainName[] {
  const absolute = parseName(name);
  if (name.endsWith('.')) return [absolute];
  const searched = search.map((domain) => parseName(name, parseName(domain)));
  return name.split('.').length > ndots ? [absolute, ...searched] : [...searched, absolute];
}

/** The first reply that settles the matter. Throws a LookUpFailure with what each server did instead. */
async function askServers(
  { kernel, scope }: LookUpContext,
  { nameServers, timeout, attempts }: StubSettings,
  question: Question,
): Promise<[Address, DnsMessage]> {
  const asker = new Asker(kernel, scope);
  const complaints = new Map<Address, string>();
  for (let attempt = 0; attempt < attempts; attempt++) {
    for (const server of nameServers) {
      if ((complaints.get(server) ?? SILENCE) !== SILENCE) continue;
      const outcome = await asker.ask(server, question, { timeout, flags: ['rd'] });
      const complaint = outcome.ok ? complaintAbout(outcome.value.message) : outcome.reason;
      if (complaint) complaints.set(server, complaint);
      else if (outcome.ok) return [server, outcome.value.message];
    }
  }
  const causes = [...complaints].map(
    ([server, complaint]) => `the name server ${formatAddress(server)} ${complaint}`,
  );
  throw new LookUpFailure(causes.join('; '));
}

function complaintAbout(reply: DnsMessage): string | undefined {
  if (reply.rcode !== 'NOERROR' && reply.rcode !== 'NXDOMAIN') return describeRcode(reply);
  const isSettled =
    reply.answer.some(({ type }) => type === reply.questions[0].type) ||
    reply.authority.some(({ type }) => type === 'SOA');
  return isSettled || reply.flags.includes('ra')
    ? undefined
    : 'knows only part of the way, and does not offer recursion';
}

function describeDenial(
  server: Address,
  name: DomainName,
  types: readonly string[],
  { rcode, answer, authority }: DnsMessage,
): string {
  const last = answer.findLast(({ type }) => type === 'CNAME')?.data;
  const subject = last ? `${name} is an alias of ${last}, which` : name;
  const zone = authority.find(({ type }) => type === 'SOA')?.name;
  const fact = rcode === 'NXDOMAIN' ? 'does not exist' : `has no ${types.join(' or ')} record`;
  return `${formatAddress(server)} said ${rcode}: ${subject} ${fact}${zone ? ` in the zone ${zone}` : ''}`;
}

/** Asks for all types at once. A failure counts only if no other type gave an address. */
async function askTypes(
  context: LookUpContext,
  settings: StubSettings,
  name: DomainName,
  types: readonly string[],
): Promise<[Address, DnsMessage][]> {
  if (types.length === 1) return [await askServers(context, settings, { name, type: types[0] })];
  const results = await Promise.allSettled(
    types.map((type) => askServers(context, settings, { name, type })),
  );
  const replies = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const failed = results.find((result) => result.status === 'rejected');
  if (failed && replies.every(([, { answer }]) => addressesIn(answer).length === 0)) throw failed.reason;
  return replies;
}

/** The name's first address in each family, the preferred first (RFC 6724 §6). */
export async function resolveName(context: LookUpContext, name: string, family?: Family): Promise<Address[]> {
  const { kernel, config } = context;
  const settings = stubSettings(config, kernel);
  const types = (family ? [family] : usableFamilies(kernel)).map((each) => ADDRESS_TYPES[each]);
  const denials: string[] = [];
  // A lease may yet bring a name server.
  let settled = settings.nameServers.length > 0 || !unleasedInterface(kernel);
  try {
    if (settings.nameServers.length === 0) {
      const unknown = config.row(DNS_STUB, DEFAULT)?.linux ? 'not in /etc/hosts' : "no node's name";
      throw new ResolveError(`it is ${unknown}, and ${whyNoNameServer(config, kernel)}`);
    }
    for (const candidate of candidates(name, settings)) {
      const replies = await askTypes(context, settings, candidate, types);
      const addresses = replies.flatMap(([, { answer }]) => addressesIn(answer).slice(0, 1));
      if (addresses.length > 0) return sortDestinations(kernel, addresses);
      const [server, reply] = replies[0];
      denials.push(describeDenial(server, candidate, types, reply));
    }
  } catch (error) {
    if (!(error instanceof ResolveError || error instanceof DnsSyntaxError)) throw error;
    if (error instanceof LookUpFailure) settled = false;
    denials.push(error.message);
  }
  const message = `cannot resolve \`${name}\`: ${denials[0]}`;
  throw settled ? new ResolveError(message) : new LookUpFailure(message);
}
