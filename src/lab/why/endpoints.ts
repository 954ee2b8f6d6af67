// Causes in a node that a packet did get to: nothing listens, or a sysctl turns it away.
import type { Loss } from '../../feature/feature.ts';
import { isRouter } from '../../feature/plan.ts';
import { type Cause, cause, guess, type Role, unlessHalted } from '../../feature/question.ts';
import { IP_FORWARD, SYSCTLS } from '../../feature/tables/sysctls.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { ECHO_IGNORED, NOT_A_ROUTER, PORT_CLOSED, REVERSE_PATH } from '../../stack/events.ts';
import { formatAddress } from '../../wire/address.ts';
import { dataOf } from './loss.ts';

const MOST_PORTS = 6;
const ROLES = new Map<number, Role>([
  [53, 'dns'],
  [80, 'web'],
  [8080, 'web'],
]);

export function closedPort({ drop, leg }: Loss, world: World): (string | Cause)[] {
  const closed = dataOf(drop, PORT_CLOSED);
  const node = world.nodes.get(drop.place);
  if (!closed || !node?.kernel || leg === 'reply') return [];
  const { tcp, udp } = node.kernel;
  const ports = closed.protocol === 'TCP' ? tcp.listeningPorts() : udp.sockets().map(({ port }) => port);
  const open = [...new Set(ports)].sort((a, b) => a - b);
  const title = `${node.name} runs no service on ${closed.protocol} port ${closed.port}`;
  if (open.includes(closed.port))
    return [
      `${node.name} listens on ${closed.protocol} port ${closed.port}, but only at another address or interface`,
    ];
  if (node.obstacles.length > 0) return [`${title}: ${node.obstacles.join('; ')}`];
  const others =
    open.length > 0
      ? `it listens only on ${open.slice(0, MOST_PORTS).join(', ')}`
      : `it listens on no ${closed.protocol} port`;
  const mayForward = isRouter(node.plan) && node.plan.interfaces.length > 1;
  const missing = mayForward
    ? guess(`${title}, and no NAT forwards that port; ${others}`)
    : `${title}; ${others}`;
  const role = ROLES.get(closed.port);
  return [role ? unlessHalted(missing, role, [node.name]) : missing];
}

export function bySysctl({ config }: LiveNode, name: string, text: string): Cause[] {
  const keys = [...config.rows(SYSCTLS)].flatMap(([key]) => (key.endsWith(name) ? key : []));
  return [cause(text, ...keys.map((key) => config.originOf(SYSCTLS, key, 'value')))];
}

export function refusingSysctls({ drop }: Loss, world: World): Cause[] {
  const node = world.nodes.get(drop.place);
  if (!node) return [];
  const { name, plan } = node;
  const setting =
    plan.kind === 'switch' && !isRouter(plan)
      ? 'a switch needs `routing: true`'
      : `its sysctl ${IP_FORWARD} is 0`;
  if (drop.reason === NOT_A_ROUTER && (isRouter(plan) || plan.interfaces.length > 1))
    return bySysctl(node, IP_FORWARD, `${name} does not forward: ${setting}`);
  if (drop.reason === ECHO_IGNORED)
    return bySysctl(
      node,
      'icmp_echo_ignore_all',
      `${name} answers no ping: its sysctl net.ipv4.icmp_echo_ignore_all is set`,
    );
  const reverse = dataOf(drop, REVERSE_PATH);
  if (!reverse) return [];
  const { source, dev, back } = reverse;
  const [filter] = bySysctl(
    node,
    'rp_filter',
    `${name}'s sysctl rp_filter wants its route to ${formatAddress(source)} to leave by ${dev}`,
  );
  return [
    back ? filter : { ...filter, because: [{ kind: 'route', node: name, address: source, shortest: 0 }] },
  ];
}
