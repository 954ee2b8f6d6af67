// What a forward to several servers can get wrong, although one probe comes back.
import { type Cause, cause } from '../../feature/question.ts';
import type { World } from '../../feature/world.ts';
import { RULES } from '../../protocols/firewall/tables.ts';
import { rulesTranslatingTo } from '../../protocols/nat/rules.ts';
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
  const at = request.hops.findIndex(
    ({ node }) => rulesTranslatingTo(reply.source, 'DNAT', world.node(node)).length > 0,
  );
  if (at < 0) return undefined;
  const { node } = request.hops[at];
  const server = request.deliveredTo;
  // The answer parts from the request's way at the last node that both pass behind the NAT.
  const behind = new Set([server, ...request.hops.slice(at + 1).map((hop) => hop.node)]);
  const turn = reply.hops.findLast((hop) => behind.has(hop.node));
  if (turn && turn.via !== UNSPECIFIED) {
    const [hop, whose] = turn.node === server ? ['gateway', 'its'] : ['next hop', `${server}'s`];
    return cause(
      `${turn.node}'s ${hop} ${formatAddress(turn.via)} takes ${whose} answers past ${node}, whose NAT must translate them back`,
      originOfRoute(world.node(turn.node), reply.destination, turn.via),
    );
  }
  const [{ origin }] = rulesTranslatingTo(reply.source, 'DNAT', world.node(node));
  return cause(
    `${node} forwards ${formatAddress(asked)} to ${server}, whose answers go straight to ${client}; ${node} must translate the source too, with MASQUERADE or SNAT`,
    origin,
  );
}
