import { type Nanos, SECOND } from '../../sim/time.ts';
import { nthColor, type Style } from '../../text/grid.ts';

export const BOLD: Style = { bold: true };
export const BORDER: Style = { color: 241 };
export const ACCENT: Style = { color: 39, bold: true };
export const SELECTED: Style = { color: 39, bold: true, inverse: true };
export const GOOD: Style = { color: 35 };
export const BAD: Style = { color: 203, bold: true };
export const NOTICE: Style = { color: 178, bold: true };

const PROTOCOLS = ['ICMP', 'ARP', 'OSPF', 'BGP', 'DNS', 'TCP', 'UDP', 'DHCP', 'PIM', 'IGMP', 'HTTP'];

/** The same for a protocol wherever it is shown. */
export function protocolStyle(protocol: string): Style {
  const known = PROTOCOLS.indexOf(protocol);
  return nthColor(known >= 0 ? known : Buffer.from(protocol).reduce((sum, byte) => sum + byte, 0));
}

export function formatTime(time: Nanos): string {
  return `${(time / SECOND).toFixed(6)}s`;
}
