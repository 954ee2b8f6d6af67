// What a forward to several servers can get wrong, although one probe comes back.
import { type Cause, cause } from '../../feature/question.ts';
import type { World } from '../../feature/world.ts';
import { originOfRule, RULES } from '../../protocols/firewall/tables.ts';
import { testsOf } from '../../stack/netfilter/rule.ts';
import { type Address, formatAddress, UNSPECIFIED } from '../../wire/address.ts';
import type { Leg } from './follow.ts';
import { originOfRoute } from './loss.ts';

const MOST_TURNS = 32;
/** A server that gets one connection in four is then missed once in a hundred times. */
const RANDOM_TURNS = 16;

/** How many connections it takes for the balancers on the request's way to try each of their servers. */
export function turnsOf(request: Leg, asked: Address, world: World): number {
  if (request.destination === asked) return 1;
  const turns = request.hops
    .flatMap(({ node }) => [...world.node(node).config.rows(RULES).values()])
    .filter(({ table }) => table === 'nat')
    .flatMap(testsOf)
    .map((test) => (test.kind === 'nth' ? test.every : test.kind === 'random' ? RANDOM_TURNS : 1));
  return Math.min(MOST_TURNS, Math.max(1, ...turns));
}

/** A client ignores an answer that does not come from the address that it called. */
export function untranslatedReply(request: Leg, reply: Leg, asked: Address, world: World): Cause | undefined {
  const client = request.hops.at(0)?.node;
  const isBack = (reply.deliveredTo ?? reply.drop?.place) === client;
  if (!isBack || request.destination === asked || reply.source !== request.destination) return undefined;
  const [found] = request.hops.flatMap(({ node }) => {
    const { config } = world.node(node);
    return [...config.rows(RULES)]
      .filter(([, { target }]) => target.kind === 'DNAT' && target.addresses?.first === reply.source)
      .map(([key]) => ({ node, origin: originOfRule(config, key) }));
  });
  if (!found) return undefined;
  const { node, origin } = found;
  const [server, first] = [request.deliveredTo, reply.hops[0]];
  const forward = `${node} forwards ${formatAddress(asked)} to ${server}`;
  if (first.via === UNSPECIFIED)
    return cause(
      `${forward}, which answers its neighbour ${client} directly; ${node} must translate the source too, with MASQUERADE or SNAT`,
      origin,
    );
  return cause(
    `${server}'s gateway ${formatAddress(first.via)} takes its answers past ${node}, whose NAT must translate them back`,
    originOfRoute(world.node(first.node), reply.destination, first.via),
  );
}
