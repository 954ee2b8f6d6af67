import { StepError, type StepResult } from '../../feature/command.ts';
import type { World } from '../../feature/world.ts';
import type { Emulation } from '../emulation.ts';

/** The lab's own commands, unlike other features', may boot nodes and ask about steps. */
export function emulationOf(world: World): Emulation {
  return world as Emulation;
}

/** Runs a step inside another, which fails if it does. Returns its result on each node. */
export async function performAll(world: World, line: string): Promise<StepResult[]> {
  const results = await world.perform(line);
  const failed = results.find(({ ok }) => !ok);
  if (failed) throw new StepError(`${line}: ${failed.error}`);
  return results;
}

/** The same, for its first result alone. */
export async function performOrFail(world: World, line: string): Promise<unknown> {
  return (await performAll(world, line))[0]?.result;
}
