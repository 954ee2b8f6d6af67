import type { Origin } from '../../feature/config.ts';
import type { LiveNode } from '../../feature/world.ts';
import type { Translation } from '../../stack/netfilter/rule.ts';
import { type Address, isIpv4 } from '../../wire/address.ts';
import { originOfRule, RULES } from '../firewall/tables.ts';

/** The node's rules that may give a packet this destination (DNAT) or this source (SNAT). */
export function rulesTranslatingTo(
  address: Address,
  kind: 'DNAT' | 'SNAT',
  { config }: LiveNode,
): (Pick<Translation, 'ports'> & { origin: Origin | undefined })[] {
  if (!isIpv4(address)) return [];
  return [...config.rows(RULES)].flatMap(([key, { target }]) => {
    if (target.kind !== kind || !target.addresses) return [];
    const { first, last } = target.addresses;
    return first <= address && address <= last
      ? { ports: target.ports, origin: originOfRule(config, key) }
      : [];
  });
}
