// What the filter and mangle tables do to a packet.
import { type Address, BROADCAST, type Family } from '../../wire/address.ts';
import { DHCP_CLIENT_PORT, DHCP_SERVER_PORT } from '../../wire/dhcp.ts';
import { packetPayload } from '../../wire/ip.ts';
import { PROTOCOL_UDP } from '../../wire/ipv4.ts';
import { readTcp } from '../../wire/tcp.ts';
import type { Device } from '../devices/device.ts';
import { reversed } from '../flow-table.ts';
import type { Kernel } from '../kernel.ts';
import type { Chain, ChainTable, LiveRule } from './chains.ts';
import { type Denial, DENIED } from './events.ts';
import type { TrackedPacket } from './packet.ts';
import { Ruleset } from './ruleset.ts';

/** Real clients and servers read and write these below the firewall, on packet sockets. */
function isDhcp(packet: TrackedPacket<Address>): boolean {
  if (packet.protocol !== PROTOCOL_UDP) return false;
  const port = packet.port('destination');
  if (port === DHCP_CLIENT_PORT) return packet.port('source') === DHCP_SERVER_PORT;
  return port === DHCP_SERVER_PORT && packet.address('destination') === BROADCAST;
}

export class Filter {
  /** True while it sends a reset, which is related to the packet that it rejects. */
  resetting = false;
  private readonly ruleset: Ruleset;
  private readonly input: Chain;
  private readonly forward: Chain;
  private readonly output: Chain;

  constructor(
    private readonly kernel: Kernel,
    family: Family = 4,
  ) {
    this.ruleset = Ruleset.of(kernel, family);
    [this.input, this.forward, this.output] = this.ruleset.filter.chains.values();
  }

  /** There is no `from` for the node's own packet, and no `to` for one that is for it. False if it was dropped. */
  admits(packet: TrackedPacket<Address>, from: Device | undefined, to: Device | undefined): boolean {
    const hook = from && to ? this.forward : from ? this.input : this.output;
    return this.judge(this.ruleset.filter, hook, packet, from, to);
  }

  /** The same for a chain of the mangle table, which comes before the other tables' at each hook. */
  mangles(
    name: string,
    packet: TrackedPacket<Address>,
    from: Device | undefined,
    to: Device | undefined,
  ): boolean {
    const { mangle } = this.ruleset;
    return !mangle.isUsed || this.judge(mangle, mangle.chain(name), packet, from, to);
  }

  private judge(
    table: ChainTable,
    hook: Chain,
    packet: TrackedPacket<Address>,
    from: Device | undefined,
    to: Device | undefined,
  ): boolean {
    if (!(from && to) && table.family === 4 && isDhcp(packet)) return true;
    const live = this.ruleset.walk(table, hook, packet, from, to);
    const target = live?.rule.target;
    if ((target?.kind ?? hook.policy) === 'ACCEPT') return true;
    const { state, protocol, flow, frame } = packet;
    this.kernel.drop(frame, DENIED, {
      ...this.decider(table, hook, live),
      state,
      protocol,
      flow,
      dev: (from ?? to)!.name,
    });
    if (target?.kind !== 'REJECT') return false;
    if (target.answer === 'reset') this.reset(packet);
    else this.kernel.icmp.sendError(frame, target.answer);
    return false;
  }

  private decider(
    table: ChainTable,
    hook: Chain,
    live: LiveRule | undefined,
  ): Pick<Denial, 'chain' | 'rule' | 'number' | 'origin'> {
    const named = (chain: string): string => (table.name === 'filter' ? chain : `${chain} (${table.name})`);
    if (!live) return { chain: named(hook.name), rule: undefined, number: 0, origin: hook.origin };
    const { rule, origin } = live;
    return { chain: named(rule.chain), rule, number: table.chain(rule.chain).placeOf(rule), origin };
  }

  private reset(packet: TrackedPacket<Address>): void {
    packet.restore();
    const segment = readTcp(packetPayload(packet.frame.bytes));
    if (!segment.ok) return;
    this.resetting = true;
    this.kernel.tcp.refuse(reversed(packet.flow), segment.value);
    this.resetting = false;
  }
}
