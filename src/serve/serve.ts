import { StepError } from '../feature/command.ts';
import type { Lab } from '../lab/lab.ts';
import { InputError } from '../text/problem.ts';
import { parseIp } from '../wire/address.ts';
import { defaultEntry, type Forward, openForward } from './forward.ts';
import { openOutside, type Outside } from './outside.ts';
import { RealTime } from './real-time.ts';

export interface ServeOptions {
  readonly forwards?: readonly Forward[];
  /** The node at which forwarded traffic enters. */
  readonly from?: string;
  readonly outsides?: readonly Outside[];
}

interface Served {
  readonly time: RealTime;
  /** As they were asked for, with the ports that were taken. */
  readonly forwards: (Forward & { readonly from: string })[];
  readonly outsides: Outside[];
}

async function open(lab: Lab, { forwards = [], outsides = [], from }: ServeOptions): Promise<Served> {
  const { world } = lab;
  const served: Served = { time: new RealTime(lab), forwards: [], outsides: [] };
  for (const { target } of forwards) if (parseIp(target) === undefined) world.node(target);
  // No one wants to sit through the protocols' timers; but real peers must be met in real time.
  if (outsides.length === 0) await lab.run('wait converged');
  for (const outside of outsides)
    served.outsides.push({ ...outside, port: await openOutside(served.time, outside) });
  for (const forward of forwards) {
    const entry = from === undefined ? defaultEntry(world, forward.target) : world.node(from);
    served.forwards.push({
      ...forward,
      from: entry.name,
      port: await openForward(served.time, entry, forward),
    });
  }
  return served;
}

/** Opens the real ports. `time.run()` then serves them until the lab is closed. */
export async function serve(lab: Lab, options: ServeOptions): Promise<Served> {
  try {
    return await open(lab, options);
  } catch (error) {
    lab.close();
    throw error instanceof StepError ? new InputError(error.message) : error;
  }
}
