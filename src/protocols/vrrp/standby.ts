// For `why`: the routers that could have taken over a virtual address, had they been set up to.
import { isRouter, memberNamed } from '../../feature/plan.ts';
import { type Cause, cause, foremost, unlessHalted } from '../../feature/question.ts';
import { FILES } from '../../feature/tables/files.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import { KEEPALIVED_CONF, type RouterRow, VIRTUAL_ROUTERS } from './tables.ts';

interface Sharer {
  readonly node: LiveNode;
  readonly row: RouterRow;
}

function lapseOf({ name, config }: LiveNode, dev: string, id: number): Cause | undefined {
  const rows = [...config.rows(VIRTUAL_ROUTERS)];
  const [key, twin] = rows.find(([, row]) => row.dev === dev && row.id === id) ?? [];
  if (twin) {
    const addresses = twin.addresses.map(({ address }) => formatAddress(address)).join(' and ');
    return cause(`${name}'s virtual router ${id} has ${addresses}`, config.originOf(VIRTUAL_ROUTERS, key!));
  }
  if (rows.length > 0 || !config.row(FILES, KEEPALIVED_CONF)) return undefined;
  const text = `${name} has a keepalived.conf, but keepalived does not run`;
  return unlessHalted(cause(text, config.originOf(FILES, KEEPALIVED_CONF)), 'vrrp', [name]);
}

/** A virtual router with one member was meant to have another, so then any router beside it is suspect. */
export function missingStandbys(address: Address, sharers: readonly Sharer[], world: World): Cause[] {
  const [{ node: first, row }] = sharers;
  const segment = memberNamed(first.plan, row.dev)?.segment;
  const outcome = `so it does not take over the virtual address ${formatAddress(address)}`;
  const others = (segment?.members ?? []).filter(({ node }) =>
    sharers.every((sharer) => sharer.node.name !== node.name),
  );
  const lapses = others.flatMap(({ node, name }) => lapseOf(world.node(node.name), name, row.id) ?? []);
  const strangers = others
    .filter(({ node }) => sharers.length === 1 && isRouter(node) && node.interfaces.length > 1)
    .map(({ node }) => cause(`${node.name} is no member of the VRRP router ${row.id} on ${segment!.name}`));
  return (lapses.length > 0 ? lapses : strangers).map((each) =>
    foremost({ ...each, text: `${each.text}, ${outcome}` }),
  );
}
