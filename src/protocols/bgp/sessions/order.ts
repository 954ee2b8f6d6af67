// A speaker's sessions in the order of their neighbours' addresses, which breaks the last tie between paths.
import { firstWhere } from '../../../sim/search.ts';
import { type Address, compareAddresses } from '../../../wire/address.ts';
import type { Session } from './session.ts';

/** It keeps each session's `place`. Those with one address are in the order in which they are listed. */
export class SessionOrder {
  /** By place. */
  readonly addresses: Address[];
  private readonly sessions: Session[];
  private readonly listed: ReadonlyMap<Session, number>;

  constructor(sessions: readonly Session[]) {
    this.listed = new Map(sessions.map((session, index) => [session, index]));
    this.sessions = sessions.toSorted((a, b) => this.compare(a, b));
    this.addresses = this.sessions.map(({ config }) => config.address);
    this.number(0, sessions.length - 1);
  }

  withAddress(address: Address): Session[] {
    const { addresses } = this;
    const first = firstWhere(addresses.length, (at) => compareAddresses(addresses[at], address) >= 0);
    const end = firstWhere(addresses.length, (at) => compareAddresses(addresses[at], address) > 0);
    return this.sessions.slice(first, end);
  }

  /** For an unnumbered session that has found its neighbour's address. */
  move(session: Session): void {
    const { sessions, addresses } = this;
    const from = session.place;
    sessions.splice(from, 1);
    addresses.splice(from, 1);
    const to = firstWhere(sessions.length, (at) => this.compare(sessions[at], session) > 0);
    sessions.splice(to, 0, session);
    addresses.splice(to, 0, session.config.address);
    this.number(Math.min(from, to), Math.max(from, to));
  }

  private compare(a: Session, b: Session): number {
    return compareAddresses(a.config.address, b.config.address) || this.listed.get(a)! - this.listed.get(b)!;
  }

  private number(first: number, last: number): void {
    for (let place = first; place <= last; place++) this.sessions[place].place = place;
  }
}
