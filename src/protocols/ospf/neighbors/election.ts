// Electing the Designated Router (RFC 2328 §9.4).
import { type Address, type Ipv4, isIpv4, UNSPECIFIED } from '../../../wire/address.ts';

/** What Hellos name a router by: its address on the LAN in OSPFv2, and its ID in OSPFv3 (RFC 5340 §2.11). */
export function handleOf(id: Ipv4, address: Address): Ipv4 {
  return isIpv4(address) ? address : id;
}

/** Handles, or UNSPECIFIED. */
interface Designated {
  readonly dr: Ipv4;
  readonly bdr: Ipv4;
}

/** A router on the LAN, with those whom it declares to be DR and BDR. */
interface Candidate extends Designated {
  readonly id: Ipv4;
  readonly handle: Ipv4;
  readonly priority: number;
}

/** Steps 2 and 3. One that already claims a role keeps it, so a newcomer displaces no one. */
function vote(routers: readonly Candidate[]): Designated {
  const ranked = routers
    .filter(({ priority }) => priority > 0)
    .sort((a, b) => b.priority - a.priority || b.id - a.id);
  const others = ranked.filter(({ dr, handle }) => dr !== handle);
  const backup = others.find(({ bdr, handle }) => bdr === handle) ?? others.at(0);
  const designated = ranked.find(({ dr, handle }) => dr === handle) ?? backup;
  return { dr: designated?.handle ?? UNSPECIFIED, bdr: backup?.handle ?? UNSPECIFIED };
}

/** `neighbors` are those in state 2-Way or higher. */
export function elect(self: Candidate, neighbors: readonly Candidate[]): Designated {
  const first = vote([self, ...neighbors]);
  const { handle } = self;
  const sameRole =
    (first.dr === handle) === (self.dr === handle) && (first.bdr === handle) === (self.bdr === handle);
  // Step 4: with its own role changed it votes again, so that it is never both.
  return sameRole ? first : vote([{ ...self, ...first }, ...neighbors]);
}
