// From a neighbour's name to the addresses of the sessions with it, and to the AS to expect.
import { facing, ipv6AddressOfNode } from '../../../feature/peers.ts';
import { globalAddressOf, hasIpv4, hasIpv6, type NodePlan, routerIdOf } from '../../../feature/plan.ts';
import { type Address, UNSPECIFIED } from '../../../wire/address.ts';
import { BGP_SETTING, inherited, type NeighborSettings } from './settings.ts';

/** The two ends of a session. */
interface Endpoints {
  readonly address: Address;
  readonly localAddress: Address;
  /** The interface that both are on, unless the session is between loopbacks or over several hops. */
  readonly dev: string | undefined;
}

/** Over IPv4 if both have it there. */
function sharedSegments(node: NodePlan, other: NodePlan): Endpoints[] {
  return facing(node, other).flatMap((ours) => {
    const theirs = ours.segment.members.find((member) => member.node === other)!;
    const byIpv4 = ours.address !== undefined && theirs.address !== undefined;
    const [localAddress, address] = [ours, theirs].map((member) =>
      byIpv4 ? member.address : globalAddressOf(member),
    );
    return address === undefined || localAddress === undefined
      ? []
      : { address, localAddress, dev: ours.name };
  });
}

/** Its address for a session that does not depend on one link. */
function identityOf(node: NodePlan, byIpv6: boolean): Address {
  return byIpv6 ? (ipv6AddressOfNode(node, undefined) ?? UNSPECIFIED) : routerIdOf(node);
}

/**
 * Goes by the ASes that the two are really in, not by `remoteAsn`. Both ends then choose the same addresses,
 * and a wrong `remoteAsn` shows in the OPEN, as it should.
 */
export function endpointsBetween(node: NodePlan, other: NodePlan, neighbor: NeighborSettings): Endpoints[] {
  const ours = BGP_SETTING.of(node)!;
  if (inherited(ours, neighbor, 'unnumbered'))
    return facing(node, other).map(({ name }) => ({
      address: UNSPECIFIED,
      localAddress: UNSPECIFIED,
      dev: name,
    }));
  const shared = sharedSegments(node, other);
  const mayBeFar =
    ours.asn === BGP_SETTING.of(other)?.asn ||
    (inherited(ours, neighbor, 'multihop') ?? 1) > 1 ||
    inherited(ours, neighbor, 'connectedCheck') === false;
  if (!mayBeFar) return shared;
  const byIpv6 = [node, other].some((each) => hasIpv6(each) && !hasIpv4(each));
  const haveLoopbacks = [node, other].every(
    (each) => (byIpv6 ? each.ipv6Loopbacks : each.loopbacks).length > 0,
  );
  if (!haveLoopbacks && shared.length > 0) return shared;
  return [{ address: identityOf(other, byIpv6), localAddress: identityOf(node, byIpv6), dev: undefined }];
}

/** Outside its confederation, a router is known by the confederation's number. 0 if it runs no BGP. */
export function asnSeenBy(node: NodePlan, other: NodePlan): number {
  const { asn = 0, confederation } = BGP_SETTING.of(other) ?? {};
  const isInside = confederation?.id === BGP_SETTING.of(node)!.confederation?.id;
  return isInside ? asn : (confederation?.id ?? asn);
}
