// A student's running lab, as the tests of a marking file see it.
import type { KatharaDevice, LabConf } from '../../dialects/kathara/lab-conf.ts';
import type { StepResult } from '../../feature/command.ts';
import type { Lab } from '../../lab/lab.ts';
import { shellQuoted } from '../../text/words.ts';
import type { Files } from '../folders.ts';

/** The test needs what hoplab lacks. */
export class NotRun extends Error {}

/** The work does not pass. `explain` is a step that shows more. */
export class Unmet extends Error {
  constructor(
    message: string,
    readonly explain?: string,
  ) {
    super(message);
  }
}

export function demand(holds: unknown, message: string, explain?: string): asserts holds {
  if (!holds) throw new Unmet(message, explain);
}

interface Printed {
  readonly output: string;
  readonly errors: string;
  readonly status: number;
}

const STATUS_MARK = '\u2400';

export class Probe {
  /** What has been looked at, since many tests read the same table. */
  private readonly seen = new Map<string, Promise<unknown>>();

  constructor(
    private readonly lab: Lab,
    readonly files: Files,
    private readonly conf: LabConf,
  ) {}

  device(name: string): KatharaDevice {
    const device = this.conf.devices.get(name);
    demand(device, `lab.conf has no device \`${name}\``);
    return device;
  }

  async step(device: string, command: string): Promise<StepResult> {
    const [result] = await this.lab.run(`${this.device(device).name}: ${command}`);
    if (result.notDone !== undefined) throw new NotRun(result.notDone);
    return result;
  }

  /** The result of a command of ours that changes nothing. */
  show<Result>(device: string, command: string): Promise<Result> {
    return this.once(`${device}: ${command}`, async () => {
      const { ok, error, result } = await this.step(device, command);
      demand(ok, error ?? '');
      return result as Result;
    });
  }

  /** A line of shell. */
  async run(device: string, line: string): Promise<Printed> {
    // Only a step that fails keeps its output apart from its errors.
    const { result, error = '' } = await this.step(
      device,
      `sh bash -c ${shellQuoted(line)}; echo "${STATUS_MARK}$?"; false`,
    );
    const [output, status = '1'] = ((result as { output?: string } | null)?.output ?? '').split(STATUS_MARK);
    return { output, errors: error === 'exit status 1' ? '' : error, status: Number(status) };
  }

  /** The output of a line of shell that changes nothing, and must succeed. */
  read(device: string, line: string): Promise<string> {
    return this.once(`${device}: sh ${line}`, async () => {
      const { output, errors, status } = await this.run(device, line);
      demand(status === 0, `\`${line}\` fails on ${device}: ${(errors || output).trim()}`);
      return output;
    });
  }

  async json<Result>(device: string, line: string): Promise<Result> {
    return JSON.parse((await this.read(device, line)) || '[]') as Result;
  }

  /** Throws NotRun for an IPv6 address, if the node has no IPv6. */
  async needFamilyOf(device: string, address: string): Promise<void> {
    if (/^[\da-f]*:[\da-f]*:/i.test(address)) await this.read(device, 'ip -6 route');
  }

  private once<Result>(key: string, make: () => Promise<Result>): Promise<Result> {
    if (!this.seen.has(key)) this.seen.set(key, make());
    return this.seen.get(key) as Promise<Result>;
  }
}
