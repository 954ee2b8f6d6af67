import type { Scope, Timer } from '../../sim/scope.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Ipv6, Ipv6Prefix } from '../../wire/ipv6-address.ts';
import { type Assigned, subnetOf } from '../devices/device.ts';

/**
 * RFC 4862 §2 and RFC 4429. An address is `tentative` or `optimistic` while the node asks whether another has it,
 * and `duplicate` if one does.
 */
type AddressState = 'tentative' | 'optimistic' | 'preferred' | 'deprecated' | 'duplicate';

/** One of an interface's IPv6 addresses. Only the interface changes it. */
export class OwnAddress implements Assigned<Ipv6> {
  readonly address: Ipv6;
  readonly length: number;
  readonly subnet: Ipv6Prefix;
  readonly unrouted: boolean | undefined;
  readonly nodad: boolean | undefined;
  standing: Exclude<AddressState, 'deprecated'> = 'tentative';
  preferredUntil: Nanos = Infinity;
  /** Runs while duplicates are being looked for. */
  check: Timer | undefined = undefined;
  /** Runs if it is not valid for ever. */
  expiry: Timer | undefined = undefined;

  constructor(
    { address, length, unrouted, nodad }: Assigned<Ipv6>,
    /** `automatic` is the link-local address that the MAC address gives. */
    readonly origin: 'automatic' | 'given' | 'slaac',
    /** Closes when the address goes. */
    readonly scope: Scope,
  ) {
    this.address = address;
    this.length = length;
    this.subnet = subnetOf({ address, length });
    this.unrouted = unrouted;
    this.nodad = nodad;
  }

  get state(): AddressState {
    const isOld = this.scope.sim.now >= this.preferredUntil;
    return isOld && this.standing === 'preferred' ? 'deprecated' : this.standing;
  }

  /** Whether packets may be sent from it and to it. */
  get usable(): boolean {
    return this.standing === 'preferred' || this.standing === 'optimistic';
  }

  /** Infinity for ever. */
  get validFor(): Nanos {
    return this.expiry?.remaining ?? Infinity;
  }
}
