import { eventsOf } from '../../sim/trace.ts';
import { counted } from '../../text/words.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import type { Question } from '../../wire/dns/message.ts';
import type { DomainName } from '../../wire/dns/name.ts';

const event = eventsOf('dns');

export const ASKED = event<{ question: Question; server: Address; zone: DomainName }>(
  'asked',
  ({ question, server, zone }) =>
    `asks ${formatAddress(server)}, of ${zone}, for ${question.name} ${question.type}`,
  'detail',
);
export const RESOLVED = event<{ question: Question; rcode: string; queries: number }>(
  'resolved',
  ({ question, rcode, queries }) =>
    `${question.name} ${question.type}: ${rcode} after ${counted(queries, 'query', 'queries')}`,
);
export const RESOLUTION_FAILED = event<{ question: Question; cause: string }>(
  'failed',
  ({ question, cause }) => `cannot resolve ${question.name} ${question.type}: ${cause}`,
  'warning',
);
export const ZONE_TRANSFERRED = event<{ origin: DomainName; serial: number; records: number; from: Address }>(
  'transferred',
  ({ origin, serial, records, from }) =>
    `has serial ${serial} of ${origin} from ${formatAddress(from)}, with ${counted(records, 'record')}`,
);
export const REFRESH_FAILED = event<{ origin: DomainName; cause: string }>(
  'refresh-failed',
  ({ origin, cause }) => `cannot refresh ${origin}: ${cause}`,
  'warning',
);
export const ZONE_EXPIRED = event<DomainName>(
  'expired',
  (origin) => `its copy of ${origin} has expired, since no primary answered`,
  'warning',
);
export const SERIAL_UNCHANGED = event<DomainName>(
  'serial-unchanged',
  (origin) => `${origin} changed but its serial did not grow, so its secondaries will not follow`,
  'warning',
);
