import {
  NO_RECORDS,
  type ExtendedError,
  EXTENDED_ERROR,
  type Question,
  type Sections,
} from '../../wire/dns/message.ts';
import { ancestry, type DomainName, parentOf } from '../../wire/dns/name.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import type { Finding, Zone } from './zone.ts';

/** What a server has to say to a question. */
export interface Reply extends Sections {
  readonly rcode: string;
  readonly authoritative?: boolean;
  readonly error?: ExtendedError;
}

export function failure(rcode: string, code: number, text: string): Reply {
  return { ...NO_RECORDS, rcode, error: { code, text } };
}

/** A chain of CNAMEs, and what was found at its end. Its last name decides the rcode (RFC 6604 §3). */
export function replyOf(chain: readonly DnsRecord[], { kind, records }: Finding): Reply {
  if (kind === 'answer') return { ...NO_RECORDS, rcode: 'NOERROR', answer: [...chain, ...records] };
  return { rcode: kind === 'NXDOMAIN' ? kind : 'NOERROR', answer: chain, authority: records, additional: [] };
}

/** A longer chain is cut short, as a loop is. */
const MAX_CHAIN = 100;

/** The zones that a server holds, and the answers that it gives from them alone (RFC 1034 §4.3.2). */
export class Authority {
  /** A secondary's zone is undefined until it is transferred, and again when it expires. */
  readonly zones = new Map<DomainName, Zone | undefined>();

  /** The origin of the nearest zone that holds the name. */
  originFor({ name, type }: Question): DomainName | undefined {
    const nearest = (start: DomainName): DomainName | undefined =>
      ancestry(start).find((each) => this.zones.has(each));
    return (type === 'DS' ? nearest(parentOf(name)) : undefined) ?? nearest(name);
  }

  zoneFor(question: Question): Zone | undefined {
    const origin = this.originFor(question);
    return origin === undefined ? undefined : this.zones.get(origin);
  }

  answer(question: Question): Reply {
    const { type } = question;
    let zone = this.zoneFor(question);
    if (!zone) return this.refuse(question);
    const chain: DnsRecord[] = [];
    for (let { name } = question; zone && chain.length < MAX_CHAIN; zone = this.zoneFor({ name, type })) {
      let finding = zone.find(name, type);
      // A zone's origin exists, even if its parent, which answers for DS, has no delegation for it.
      if (finding.kind === 'NXDOMAIN' && this.zones.has(name)) finding = { ...finding, kind: 'NODATA' };
      if (finding.kind !== 'alias') {
        const authoritative = finding.kind !== 'referral' || chain.length > 0;
        return { ...replyOf(chain, finding), authoritative, additional: zone.addressesFor(finding.records) };
      }
      chain.push(finding.records[0]);
      name = finding.records[0].data;
      if (chain.some((link) => link.name === name)) break;
    }
    return { ...NO_RECORDS, rcode: 'NOERROR', authoritative: true, answer: chain };
  }

  private refuse(question: Question): Reply {
    const origin = this.originFor(question);
    return origin === undefined
      ? failure('REFUSED', EXTENDED_ERROR.notAuthoritative, `it has no zone for ${question.name}`)
      : failure('SERVFAIL', EXTENDED_ERROR.notReady, `it has no current copy of ${origin} from its primary`);
  }
}
