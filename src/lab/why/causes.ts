// The answers that need no protocol: what any network can have wrong.
import { stepsBehindDrop } from '../../feature/fault-steps.ts';
import type { Loss } from '../../feature/feature.ts';
import { unowned } from '../../feature/near-miss.ts';
import type { Plan } from '../../feature/plan.ts';
import {
  asCause,
  type Cause,
  guess,
  type Question,
  type QuestionOf,
  symptom,
} from '../../feature/question.ts';
import type { World } from '../../feature/world.ts';
import type { Scope } from '../../sim/scope.ts';
import { rulesTranslatingTo } from '../../protocols/nat/rules.ts';
import { isVirtual } from '../../protocols/vrrp/virtual.ts';
import { NO_ROUTE } from '../../stack/events.ts';
import { observedPlan } from '../../topology/plan/observed.ts';
import { formatAddress, isIpv4, UNSPECIFIED } from '../../wire/address.ts';
import { duplicateAddresses, duplicateMacs, wrongNextHops } from './addressing.ts';
import { blameStep, isRoutingLoss, routingCauses, wrongTurn } from './astray.ts';
import { closedPort, refusingSysctls } from './endpoints.ts';
import { haltedDaemons } from './halted.ts';
import { ipv6Causes } from './ipv6.ts';
import { describeDrop, tunnelsTo } from './loss.ts';
import { deadLinks, lossyLink, silentNeighbor, unplugged } from './outages.ts';
import { lossOf, sendProbe } from './probe.ts';
import { missingRoute, needsStaticRoute, unaddressedPort } from './static-routes.ts';
import { wrongMasks } from './subnets.ts';
import { unappliedAddress, unstartedOnTheWay } from './unapplied.ts';
import { queueCauses } from './queues.ts';

type Finder = (loss: Loss, world: World, plan: Plan) => (string | Cause)[];

function unownedDestination(loss: Loss, world: World): (string | Cause)[] {
  const { destination } = loss;
  const isLost = isRoutingLoss(loss) && !world.ownerOf(destination) && !isVirtual(destination, world);
  return isLost ? [...unappliedAddress(destination, world), unowned(destination, world)] : [];
}

const OF_ANY_LOSS: readonly Finder[] = [
  duplicateAddresses,
  duplicateMacs,
  silentNeighbor,
  deadLinks,
  lossyLink,
  queueCauses,
  closedPort,
  refusingSysctls,
  unownedDestination,
  routingCauses,
];

function find(loss: Loss, world: World, others: readonly Finder[]): Cause[] {
  const plan = observedPlan(world);
  const finders: Finder[] = [wrongMasks, isIpv4(loss.destination) ? wrongNextHops : ipv6Causes, ...others];
  const onTheWire = loss.outer ? { ...loss, hops: loss.hops.with(-1, loss.outer) } : loss;
  return finders.flatMap((finder) => finder(onTheWire, world, plan)).map(asCause);
}

/** What to ask about a loss. A firewall or a NAT that the packet should never have met is not to blame. */
export function askAbout(loss: Loss, world: World): Question | Cause {
  const turn = ['firewall', 'nat'].includes(loss.drop.reason.topic) && wrongTurn(loss, world);
  return turn ? blameStep(turn, loss.destination, world) : { kind: 'loss', node: loss.drop.place, loss };
}

/** Most of these are guesses, since a routing protocol may have been meant to bring the route. */
function ofRoute(question: QuestionOf<'route'>, world: World): Cause[] {
  const { node, address } = question;
  const drop = { place: node, reason: NO_ROUTE, data: address };
  const broken = find({ leg: 'request', source: UNSPECIFIED, destination: address, hops: [], drop }, world, [
    deadLinks,
  ]);
  const suspected = broken.length > 0 ? broken : missingRoute(question, world);
  return [
    ...unstartedOnTheWay(question, world),
    ...unaddressedPort(question, world),
    ...(needsStaticRoute(question, world) ? suspected : suspected.map(guess)),
  ];
}

async function ofReach(question: QuestionOf<'reach'>, world: World, scope: Scope): Promise<Cause[]> {
  const { node, address } = question;
  const { kernel } = world.node(node);
  const loss = kernel && lossOf(await sendProbe({ world, kernel, scope }, address, question), question);
  if (!loss) return [];
  const packet = loss.leg === 'request' ? 'a packet' : 'the answer to a packet';
  const text = `${packet} from ${node} to ${formatAddress(address)} was ${describeDrop(loss.drop, world)}`;
  const next = askAbout(loss, world);
  return ['kind' in next ? { ...symptom(text, next), origins: stepsBehindDrop(loss.drop, world) } : next];
}

/** A tunnel or a NAT's forward to an address that no node has is at fault itself, wherever its packets end. */
function isMisaddressed(loss: Loss, world: World): boolean {
  const { destination, hops, leg } = loss;
  if (world.ownerOf(destination)) return false;
  const senders = hops.map(({ node }) => world.node(node));
  return (
    senders.some((node) => tunnelsTo(destination, node).length > 0) ||
    (leg === 'request' && senders.some((node) => rulesTranslatingTo(destination, 'DNAT', node).length > 0))
  );
}

export function answer(question: Question, world: World, scope: Scope): Cause[] | Promise<Cause[]> {
  if (question.kind === 'loss')
    return isMisaddressed(question.loss, world) ? [] : find(question.loss, world, OF_ANY_LOSS);
  if (question.kind === 'address') return unplugged(question, world);
  if (question.kind === 'daemon') return haltedDaemons(question, world);
  if (question.kind === 'route') return ofRoute(question, world);
  return question.kind === 'reach' ? ofReach(question, world, scope) : [];
}
