// What can be set on a bridge, on its ports and on a subinterface. The defaults are Linux's.
import { MAC_AGEING } from '../../net/mac-table.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { LinkSettings } from '../../stack/devices/link.ts';
import type { Mac } from '../../wire/ethernet.ts';
import { DEFAULT_VLAN, NO_VLAN } from '../../wire/vlan.ts';

export interface BridgeSettings extends LinkSettings {
  readonly kind: 'bridge';
  readonly stp: boolean;
  /** Whether its spanning tree is the rapid one. */
  readonly rapid: boolean;
  readonly priority: number;
  readonly hello: Nanos;
  readonly maxAge: Nanos;
  readonly forwardDelay: Nanos;
  /** With 0 it learns nothing, and is a hub. */
  readonly ageing: Nanos;
  /** Without this it pays no heed to tags. */
  readonly vlanFiltering: boolean;
  /** The VLAN of a port that has been given none, or NO_VLAN. */
  readonly defaultVlan: number;
  /** Bit n lets frames for 01:80:c2:00:00:0n through. */
  readonly groupMask: number;
}

export const BRIDGE_DEFAULTS: BridgeSettings = {
  kind: 'bridge',
  stp: false,
  rapid: false,
  priority: 0x8000,
  hello: 2 * SECOND,
  maxAge: 20 * SECOND,
  forwardDelay: 15 * SECOND,
  ageing: MAC_AGEING,
  vlanFiltering: false,
  defaultVlan: DEFAULT_VLAN,
  groupMask: 0,
};

export interface Membership {
  /** The VLAN of the frames that arrive with no tag, or NO_VLAN if they are refused. */
  readonly pvid: number;
  /** The VLANs whose frames leave with no tag, and with one. */
  readonly untagged: readonly number[];
  readonly tagged: readonly number[];
}

export function accessTo(vlan: number): Membership {
  return { pvid: vlan, untagged: vlan === NO_VLAN ? [] : [vlan], tagged: [] };
}

export interface FixedMac {
  /** The port that it is behind. */
  readonly dev: string;
  readonly mac: Mac;
  readonly vlan: number;
  /** Its frames are for the bridge's own node. */
  readonly local: boolean;
}

export interface PortSettings {
  readonly cost?: number;
  /** 0 to 63, as Linux counts it. */
  readonly priority?: number;
  /** No switch is expected behind it, so the rapid spanning tree lets it forward at once. */
  readonly edge?: boolean;
  /** It may have several switches behind it, so the consent of one proves nothing. */
  readonly shared?: boolean;
  /** A BPDU disables it. */
  readonly guard?: boolean;
  readonly learning?: boolean;
  readonly flood?: boolean;
  /** Frames may leave by it that came in by it. */
  readonly hairpin?: boolean;
  /** It exchanges no frames with other isolated ports. */
  readonly isolated?: boolean;
  readonly vlans?: Membership;
}

export const DEFAULT_PORT_PRIORITY = 32;

export interface VlanSettings extends LinkSettings {
  readonly kind: 'vlan';
  readonly parent: string;
  readonly id: number;
}

export function isBridge(link: LinkSettings): link is BridgeSettings {
  return link.kind === 'bridge';
}

export function isVlan(link: LinkSettings): link is VlanSettings {
  return link.kind === 'vlan';
}
