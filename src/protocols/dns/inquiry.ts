// Asking name servers as dig, host and nslookup do: any reply is a result.
import type { Scope } from '../../sim/scope.ts';
import { MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import {
  type DnsFlag,
  type DnsMessage,
  NO_RECORDS,
  type Question,
  type Sections,
} from '../../wire/dns/message.ts';
import { type DomainName, isWithin, ROOT } from '../../wire/dns/name.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import { Asker, type AskOptions, SILENCE } from './exchange.ts';
import { ADDRESS_TYPES, usableFamilies } from './families.ts';
import { addressesIn } from './resolver.ts';

/** Stands for the rcode when no server replied. */
export const NO_REPLY = 'NOREPLY';

export interface Inquiry extends Pick<AskOptions, 'tcp' | 'edns' | 'keepTruncated'> {
  readonly kernel: Kernel;
  readonly scope: Scope;
  readonly timeout?: Nanos;
  readonly tries?: number;
  /** Is told of each try: its reply, or what the server did instead. */
  readonly heard?: (server: Address, outcome: DnsMessage | string) => void;
}

export interface DigReply extends Sections {
  /** Such as `NOERROR`. It is `NOREPLY` if no server replied. */
  readonly rcode: string;
  readonly flags: readonly DnsFlag[];
  /** Why no reply came, or the reason that the server gave for its rcode. */
  readonly error?: string;
  readonly server?: string;
  readonly transport?: 'udp' | 'tcp';
  readonly size?: number;
  readonly milliseconds?: number;
}

export interface DigResult extends DigReply {
  /** With `+trace`: every reply on the way, the last of which is the result itself. */
  readonly trace?: readonly DigReply[];
}

function noReply(error: string): DigReply {
  return { rcode: NO_REPLY, flags: [], ...NO_RECORDS, error };
}

/** The first reply from any of the servers, whatever it says. */
export async function ask(
  inquiry: Inquiry,
  servers: readonly Address[],
  question: Question,
  recurse: boolean,
): Promise<DigReply> {
  const { kernel, scope, timeout = 5 * SECOND, tries = 3, heard, ...options } = inquiry;
  const asker = new Asker(kernel, scope);
  const complaints = new Map<Address, string>();
  for (let attempt = 0; attempt < tries; attempt++) {
    for (const server of servers.filter((each) => (complaints.get(each) ?? SILENCE) === SILENCE)) {
      const start = kernel.sim.now;
      const outcome = await asker.ask(server, question, {
        ...options,
        timeout,
        flags: recurse ? ['rd'] : [],
      });
      heard?.(server, outcome.ok ? outcome.value.message : outcome.reason);
      if (!outcome.ok) {
        complaints.set(server, outcome.reason);
        continue;
      }
      const { message, transport, size } = outcome.value;
      const { rcode, flags, answer, authority, additional, edns } = message;
      const how = {
        server: formatAddress(server),
        transport,
        size,
        milliseconds: (kernel.sim.now - start) / MILLISECOND,
      };
      return { rcode, flags, answer, authority, additional, error: edns?.error?.text || undefined, ...how };
    }
  }
  return noReply(
    [...complaints].map(([server, complaint]) => `${formatAddress(server)} ${complaint}`).join('; '),
  );
}

/** Asks the resolver who serves the root, then follows the referrals down itself. */
export async function trace(
  inquiry: Inquiry,
  resolvers: readonly Address[],
  question: Question,
): Promise<DigResult> {
  const replies = [await ask(inquiry, resolvers, { name: ROOT, type: 'NS' }, true)];
  const type = ADDRESS_TYPES[usableFamilies(inquiry.kernel).at(-1)!];
  const isNs = (record: DnsRecord): boolean => record.type === 'NS';
  let hosts = replies[0].answer.filter(isNs);
  while (hosts.length > 0) {
    const zone: DomainName = hosts[0].name;
    const glue = replies.at(-1)!.additional;
    const servers: Address[] = [];
    for (const { data: name } of hosts) {
      const given = addressesIn(glue.filter((record) => record.name === name && record.type === type));
      servers.push(
        ...(given.length > 0
          ? given
          : addressesIn((await ask(inquiry, resolvers, { name, type }, true)).answer)),
      );
    }
    const reply =
      servers.length > 0
        ? await ask(inquiry, servers, question, false)
        : noReply(`no server of ${zone} has an address`);
    replies.push(reply);
    const leadsDown = ({ name }: DnsRecord): boolean => name !== zone && isWithin(name, zone);
    hosts = reply.flags.includes('aa') ? [] : reply.authority.filter(isNs).filter(leadsDown);
  }
  return { ...replies.at(-1)!, trace: replies };
}
