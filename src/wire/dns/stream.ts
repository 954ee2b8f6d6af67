// DNS over TCP: each message follows its length in two bytes (RFC 1035 §4.2.2).
import { concatenate, NO_BYTES, read16 } from '../bytes.ts';

const LENGTH_FIELD = 2;

export function withLength(message: Uint8Array): Uint8Array {
  return concatenate([Uint8Array.of(message.length >> 8, message.length), message]);
}

/** Cuts a stream into its messages. */
export class DnsStream {
  private rest = NO_BYTES;

  /** The messages that these bytes complete. */
  push(bytes: Uint8Array): Uint8Array[] {
    const messages: Uint8Array[] = [];
    this.rest = concatenate([this.rest, bytes]);
    while (this.rest.length >= LENGTH_FIELD) {
      const end = LENGTH_FIELD + read16(this.rest, 0);
      if (this.rest.length < end) break;
      messages.push(this.rest.subarray(LENGTH_FIELD, end));
      this.rest = this.rest.subarray(end);
    }
    return messages;
  }
}
