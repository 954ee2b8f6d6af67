import { MacTable } from '../../net/mac-table.ts';
import type { Simulator } from '../../sim/simulator.ts';
import type { Nanos } from '../../sim/time.ts';
import type { Mac } from '../../wire/ethernet.ts';
import { NO_VLAN } from '../../wire/vlan.ts';
import type { BridgePort } from './port.ts';
import type { FixedMac } from './settings.ts';

interface DatabaseEntry {
  readonly mac: Mac;
  readonly vlan: number;
  readonly port: BridgePort;
  readonly kind: 'learned' | 'static' | 'local';
  /** Since it was last heard, if it was learned. */
  readonly age?: Nanos;
}

/** A bridge's filtering database: the addresses that it was given, and those that it has learned in each VLAN. */
export class Database<Port extends BridgePort> {
  private readonly learned = new Map<number, MacTable<Port>>();
  private readonly fixed = new Map<Mac, (DatabaseEntry & { port: Port; given: FixedMac })[]>();

  constructor(
    private readonly sim: Simulator,
    private ageing: Nanos,
  ) {}

  setAgeing(ageing: Nanos): void {
    this.ageing = ageing;
    for (const table of this.learned.values()) table.setAgeing(ageing);
  }

  /** Takes the ports' own addresses, and those that they were given. */
  fix(ports: readonly Port[]): void {
    this.fixed.clear();
    for (const port of ports) {
      this.addFixed(port, { dev: port.name, mac: port.device.mac, vlan: NO_VLAN, local: true });
      for (const given of port.macs.values()) this.addFixed(port, given);
    }
  }

  addFixed(port: Port, given: FixedMac): void {
    const { mac, vlan, local } = given;
    const entry = { mac, vlan, port, kind: local ? 'local' : 'static', given } as const;
    this.fixed.set(mac, [...(this.fixed.get(mac) ?? []), entry]);
  }

  removeFixed(given: FixedMac): void {
    const others = this.fixed.get(given.mac)?.filter((entry) => entry.given !== given) ?? [];
    if (others.length > 0) this.fixed.set(given.mac, others);
    else this.fixed.delete(given.mac);
  }

  fixedEntry(mac: Mac, vlan: number): (DatabaseEntry & { port: Port }) | undefined {
    return this.fixed.get(mac)?.find((entry) => entry.vlan === vlan || entry.vlan === NO_VLAN);
  }

  table(vlan: number): MacTable<Port> {
    let table = this.learned.get(vlan);
    if (!table) {
      this.learned.set(vlan, (table = new MacTable(this.sim)));
      table.setAgeing(this.ageing);
    }
    return table;
  }

  forgetPort(port: Port): void {
    for (const table of this.learned.values()) table.forgetPort(port);
  }

  forgetAll(): void {
    this.learned.clear();
  }

  entries(): DatabaseEntry[] {
    const learned = [...this.learned].flatMap(([vlan, table]) =>
      table
        .entries()
        .filter(([mac]) => !this.fixedEntry(mac, vlan))
        .map(([mac, { port, seenAt }]) => ({
          mac,
          vlan,
          port,
          kind: 'learned' as const,
          age: this.sim.now - seenAt,
        })),
    );
    return [...learned, ...[...this.fixed.values()].flat()];
  }
}
