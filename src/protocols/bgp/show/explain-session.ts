// For `why`: who is at the other end of a session, and why the session is down.
import { carrierStep, crashOf } from '../../../feature/fault-steps.ts';
import { suspectsFor } from '../../../feature/near-miss.ts';
import { type Cause, cause, type Question, symptom } from '../../../feature/question.ts';
import { cite, originOfRow } from '../../../feature/reasoning.ts';
import type { LiveNode, World } from '../../../feature/world.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { type Address, formatAddress } from '../../../wire/address.ts';
import { BGP_PORT } from '../../../wire/bgp/message.ts';
import { describeFailure, isLasting } from '../sessions/failure.ts';
import type { Session } from '../sessions/session.ts';
import { BGP_NEIGHBORS, BGP_PROCESS, PROCESS } from '../config/tables.ts';
import { BGP } from '../speaker.ts';

function nodesOn(iface: Device | undefined, world: World): LiveNode[] {
  const members = (iface?.port && world.plan.segments.get(iface.port.segment.name)?.members) ?? [];
  return members.map(({ node }) => world.node(node.name));
}

/** Several nodes may have the address, so one on the same segment comes first. */
export function ownerNear(world: World, address: Address, iface: Device | undefined): LiveNode | undefined {
  return nodesOn(iface, world).find(({ kernel }) => kernel?.owns(address)) ?? world.ownerOf(address);
}

export function neighborOf(
  { config: { name, address, unnumbered }, iface, speaker }: Session,
  world: World,
): LiveNode | undefined {
  const others = unnumbered ? nodesOn(iface, world).filter(({ kernel }) => kernel !== speaker.kernel) : [];
  return world.nodes.get(name) ?? (others.length === 1 ? others[0] : ownerNear(world, address, iface));
}

/** The other end of a session. */
export function counterpartOf(session: Session, neighbor: LiveNode): Session | undefined {
  const {
    speaker: { kernel },
    localAddress,
  } = session;
  const toHere = neighbor
    .daemon(BGP)
    ?.sessions.filter(
      ({ config, iface }) =>
        config.name === kernel.name ||
        kernel.owns(config.address) ||
        (config.unnumbered && iface?.port?.segment === session.iface?.port?.segment),
    );
  return toHere?.find(({ config }) => config.address === localAddress) ?? toHere?.at(0);
}

/** What neither end can see by itself. */
function mismatchOf(session: Session, back: Session): string | undefined {
  const [here, there] = [session, back].map(({ speaker }) => speaker.kernel.name);
  if (session.config.external !== back.config.external) {
    const [foreign, other] = session.config.external ? [here, there] : [there, here];
    return `the remote AS that ${foreign} has for ${other} makes it eBGP, but for ${other} it is iBGP`;
  }
  if (session.config.password !== back.config.password) return 'their passwords differ';
  if (session.config.passive && back.config.passive) return 'both are passive, so neither calls';
  if (session.state === 'Idle' || back.state === 'Idle') return undefined;
  if (session.localAddress === back.config.address || back.localAddress === session.config.address)
    return undefined;
  return `${here} calls from ${formatAddress(session.localAddress)}, but ${there} expects ${formatAddress(back.config.address)}. One of them needs an update source`;
}

export function sessionDown(
  session: Session,
  neighbor: LiveNode,
  back: Session | undefined,
  world: World,
): Cause {
  const here = session.speaker.kernel.name;
  const { name } = neighbor;
  const title = `the BGP session between ${here} and ${name} is down (${session.state})`;
  const origins = [session, back].map(
    (each) =>
      each && originOfRow(world.node(each.speaker.kernel.name).config, BGP_NEIGHBORS, each.config.key),
  );
  if (!neighbor.kernel) return crashOf(world, name, `${title}: ${name} has crashed`);
  if (!neighbor.daemon(BGP)) return cause(`${title}: ${name} does not run BGP`);
  if (!back)
    return cause(`${title}: ${name} does not list ${here} as a neighbour${strangersOf(neighbor, world)}`);
  const mismatch = mismatchOf(session, back);
  if (mismatch) return cause(`${title}: ${mismatch}`, ...origins);
  // The end that objected knows both values.
  const objected = back.refusesCalls && !session.refusesCalls;
  const isBack = back.failure && (objected || !session.failure || session.failure.cause === 'received');
  const { failure } = isBack ? back : session;
  const because = [session, back].flatMap(beneath);
  if (!failure) return symptom(`${title}: it has not come up yet`, ...because);
  const text = `${title}; ${isBack ? `${name} says of ${here}` : `${here} says of ${name}`}: ${describeFailure(failure)}`;
  const step =
    'dev' in failure && failure.dev !== undefined
      ? carrierStep(world, isBack ? name : here, failure.dev)
      : undefined;
  if (because.length > 0) return { ...cause(text, step), because };
  return cause(text, origins[isBack ? 1 : 0], step);
}

/** A neighbour at an address that no node has is likely the missing one, mistyped. */
function strangersOf(node: LiveNode, world: World): string {
  const stranger = node
    .daemon(BGP)!
    .sessions.find((session) => !session.config.unnumbered && !neighborOf(session, world));
  if (!stranger) return cite(node.config.originOf(BGP_PROCESS, PROCESS));
  const { name, key, address } = stranger.config;
  return `; it lists ${name}${cite(node.config.originOf(BGP_NEIGHBORS, key))}, which no node has${suspectsFor(address, world)}`;
}

/** What to ask of the network under a session that does not come up. */
function beneath({ speaker, config, failure, localAddress }: Session): Question[] {
  const { address, unnumbered } = config;
  const node = speaker.kernel.name;
  if (unnumbered) return [];
  if (failure?.cause === 'no-route') return [{ kind: 'route', node, address, shortest: 1 }];
  const isUnheard =
    !failure || failure.cause === 'silence' || (failure.cause === 'tcp' && !isLasting(failure));
  const source = speaker.kernel.owns(localAddress) ? localAddress : undefined;
  return isUnheard ? [{ kind: 'reach', node, address, source, protocol: 'tcp', port: BGP_PORT }] : [];
}
