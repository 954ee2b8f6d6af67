// NOTIFICATION (RFC 4271 §4.5), and the faults that it reports.
import { NO_BYTES } from '../bytes.ts';

export interface Notification {
  readonly code: number;
  readonly subcode: number;
  readonly data: Uint8Array;
}

/** Each fault's error code and subcode: RFC 4271 §6, RFC 6608 and RFC 4486. */
const FAULTS = {
  'connection-not-synchronized': [1, 1],
  'bad-message-length': [1, 2],
  'bad-message-type': [1, 3],
  'malformed-open': [2, 0],
  'unsupported-version': [2, 1],
  'bad-peer-as': [2, 2],
  'bad-bgp-identifier': [2, 3],
  'unsupported-optional-parameter': [2, 4],
  'unacceptable-hold-time': [2, 6],
  'unsupported-capability': [2, 7],
  'malformed-attribute-list': [3, 1],
  'unrecognized-well-known-attribute': [3, 2],
  'missing-well-known-attribute': [3, 3],
  'attribute-flags-error': [3, 4],
  'attribute-length-error': [3, 5],
  'invalid-origin': [3, 6],
  'invalid-next-hop': [3, 8],
  'optional-attribute-error': [3, 9],
  'invalid-network-field': [3, 10],
  'malformed-as-path': [3, 11],
  'hold-timer-expired': [4, 0],
  'unexpected-message-in-opensent': [5, 1],
  'unexpected-message-in-openconfirm': [5, 2],
  'unexpected-message-in-established': [5, 3],
  'too-many-prefixes': [6, 1],
  'administrative-shutdown': [6, 2],
  'peer-deconfigured': [6, 3],
  'administrative-reset': [6, 4],
  'connection-rejected': [6, 5],
  'configuration-change': [6, 6],
  'connection-collision': [6, 7],
} as const;

export type Fault = keyof typeof FAULTS;

export const OPEN_ERROR = 2;
export const CEASE = 6;

const CODE_NAMES = [
  'Unknown Error',
  'Message Header Error',
  'OPEN Message Error',
  'UPDATE Message Error',
  'Hold Timer Expired',
  'Finite State Machine Error',
  'Cease',
];

/** A decoder's refusal, with the bytes that the NOTIFICATION about it must quote. */
export interface Faulty {
  readonly ok: false;
  readonly reason: Fault;
  readonly data: Uint8Array;
}

export type Parsed<T> = { ok: true; value: T } | Faulty;

export function faulty(reason: Fault, data = NO_BYTES): Faulty {
  return { ok: false, reason, data };
}

export function notificationOf(fault: Fault, data = NO_BYTES): Notification {
  const [code, subcode] = FAULTS[fault];
  return { code, subcode, data };
}

export function faultOf({ code, subcode }: Notification): Fault | undefined {
  return (Object.keys(FAULTS) as Fault[]).find(
    (fault) => FAULTS[fault][0] === code && FAULTS[fault][1] === subcode,
  );
}

/** "OPEN Message Error (bad peer AS)". */
export function describeNotification(notification: Notification): string {
  const { code, subcode } = notification;
  const name = CODE_NAMES[code] ?? `error ${code}`;
  if (subcode === 0) return name;
  const words = faultOf(notification)
    ?.replaceAll('-', ' ')
    .replace(/\b(as|bgp)\b/, (word) => word.toUpperCase());
  return `${name} (${words ?? `subcode ${subcode}`})`;
}
