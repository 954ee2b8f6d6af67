// What a node's files say, and never took effect: FRR was not started, or a line was refused.
import { neverStarted } from '../../dialects/frr/service.ts';
import { type Cause, cause, type QuestionOf } from '../../feature/question.ts';
import { isSlip } from '../../feature/near-miss.ts';
import { FILES } from '../../feature/tables/files.ts';
import { distancesFrom, homeOf } from '../../feature/wiring.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { type Address, formatAddress, parseIp, parseIpCidr } from '../../wire/address.ts';
import { SKIPS } from '../warnings.ts';

interface Idle {
  readonly node: LiveNode;
  readonly doubts: ReturnType<typeof neverStarted>;
}

function idleRouters(world: World): Idle[] {
  const all = Array.from(world.nodes.values(), (node) => ({ node, doubts: neverStarted(node) }));
  return all.filter(({ doubts }) => doubts.length > 0);
}

function blame({ node, doubts }: Idle, consequence: string): Cause[] {
  return doubts.map(({ message, origin }) => cause(`${node.name} ${consequence}: ${message}`, origin));
}

/** The routers without their daemons on a shortest way by the cables. */
export function unstartedOnTheWay({ node: asker, address }: QuestionOf<'route'>, world: World): Cause[] {
  const idle = idleRouters(world);
  if (idle.length === 0) return [];
  const [behind, ahead] = [[asker], homeOf(address, world)].map((starts) => distancesFrom(starts, world));
  return idle
    .filter(({ node: { name } }) => behind.get(name)! + ahead.get(name)! === ahead.get(asker))
    .flatMap((router) => blame(router, 'does not run the routing protocols of its files'));
}

/** A line of FRR's files that gives an interface an address. */
const ADDRESS_LINE = /^[ \t]*ip(?:v6)?[ \t]+address[ \t]+(\S+)/gm;

function isWrittenAt({ config }: LiveNode, address: Address): boolean {
  return [...config.rows(FILES).values()]
    .flatMap(({ text }) => [...text.matchAll(ADDRESS_LINE)])
    .some(([, word]) => parseIpCidr(word)?.address === address);
}

function unstartedOwners(address: Address, world: World): Cause[] {
  return idleRouters(world)
    .filter(({ node }) => isWrittenAt(node, address))
    .flatMap((router) => blame(router, `does not have its address ${formatAddress(address)}`));
}

/** Whether a word such as `10.0.1.1/24` gives the address, or is a slip for it. A route's subnet is none. */
function isMeantFor(word: string, wanted: Address, world: World): boolean {
  const [typed, length] = word.split('/');
  if (length === undefined) return false;
  const address = parseIp(typed);
  if (address === wanted) return true;
  if (!isSlip(address === undefined ? typed : formatAddress(address), formatAddress(wanted))) return false;
  return address === undefined || (!world.ownerOf(address) && !/(\.0|::)$/.test(typed));
}

function refusedAssignments(address: Address, world: World): Cause[] {
  return [...world.observed(SKIPS).values()]
    .filter(
      ({ kind, words }) => kind === 'refused' && words?.some((word) => isMeantFor(word, address, world)),
    )
    .map(({ node, message, origin }) =>
      cause(
        `${node} does not have the address ${formatAddress(address)}, as a line was refused: ${message.trim()}`,
        origin,
      ),
    );
}

/** The lines that were to give a node an address that no node has. */
export function unappliedAddress(address: Address, world: World): Cause[] {
  return [...refusedAssignments(address, world), ...unstartedOwners(address, world)];
}
