import { pack, unpack } from './data.ts';
import { HostError } from './errors.ts';
import { Host } from './host.ts';
import { Runtime } from './runtime.ts';
import { type Guest, OUTSIDE, type System } from './system.ts';

/** It sets itself up, and may return an object of methods by which the outside drives it. */
export type Program<Settings = never> = (
  host: Host,
  settings: Settings,
) => object | void | Promise<object | void>;

/** Calls a method of the object or of its class, but none that every object has. */
export function invoke(methods: object | void, name: string, args: readonly unknown[]): unknown {
  const method =
    name in Object.prototype ? undefined : (methods as Record<string, unknown> | undefined)?.[name];
  if (typeof method !== 'function') throw new HostError('no-method', `the program has no method \`${name}\``);
  return method.apply(methods, args);
}

/** Runs a program on a machine's system calls. The settings are packed. */
export function startGuest(system: System, program: Program, settings: string): Guest {
  const runtime = new Runtime(system);
  let methods: object | void;

  async function start(): Promise<void> {
    methods = await program(new Host(runtime), unpack(settings) as never);
    system.started();
  }

  runtime.on(OUTSIDE, async (id: number, name: string, args: unknown[]) => {
    try {
      system.answer(id, pack(await invoke(methods, name, args)));
    } catch (error) {
      if (error instanceof HostError) system.answer(id, error.message, error.code);
      else runtime.fail(error);
    }
  });
  start().catch((error: unknown) => runtime.fail(error));
  return {
    deliver: (handle, values) => runtime.deliver(handle, values),
    inspect(name, args) {
      // Every family's `show` asks for a status, but no program need have one.
      if (name === 'status' && !(name in (methods ?? {}))) return pack(undefined);
      const result = invoke(methods, name, unpack(args) as unknown[]);
      if (!(result instanceof Promise)) return pack(result);
      result.catch(() => undefined);
      throw new Error(`\`${name}\` is called while time stands still, so it may not be async`);
    },
  };
}
