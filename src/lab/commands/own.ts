import type { World } from '../../feature/world.ts';
import type { Emulation } from '../emulation.ts';

/** The lab's own commands, unlike other features', may boot nodes and ask about steps. */
export function emulationOf(world: World): Emulation {
  return world as Emulation;
}
