import type { Table } from '../feature/config.ts';

/** What a router is told of an interface, beyond what the kernel knows. */
interface InterfaceNotes {
  readonly description?: string;
  /** In Mbit/s. Quagga's is in kbit/s, but so is its reference bandwidth, and OSPF's costs come out the same. */
  readonly bandwidth?: number;
  readonly shutdown?: boolean;
}

/** By the device's name. */
export const INTERFACE_NOTES: Table<InterfaceNotes> = { name: 'interface notes' };
