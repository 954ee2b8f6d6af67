import { StepError } from '../../feature/command.ts';
import type { World } from '../../feature/world.ts';
import type { Emulation } from '../emulation.ts';

/** The lab's own commands, unlike other features', may boot nodes and ask about steps. */
export function emulationOf(world: World): Emulation {
  return world as Emulation;
}

/** Runs a step inside another, which fails if it does. Returns its first result. */
export async function performOrFail(world: World, line: string): Promise<unknown> {
  const results = await world.perform(line);
  const failed = results.find(({ ok }) => !ok);
  if (failed) throw new StepError(`${line}: ${failed.error}`);
  return results[0]?.result;
}
