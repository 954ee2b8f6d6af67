/**
 * A failure that a correct program must expect, such as a timeout. It passes to whoever called, through RPC
 * and from outside. Any other error is taken for a bug, and stops the program.
 *
 * The host's own codes are `timeout`, `refused`, `reset`, `unreachable`, `closed`, `unknown-name`,
 * `look-up-failed`, `in-use`, `no-file`, `too-long`, `no-method`, `restarted` and `stopped`. A program may add its own.
 */
export class HostError extends Error {
  constructor(
    readonly code: string,
    message: string = code,
  ) {
    super(message);
    this.name = 'HostError';
  }
}

/** For `catch`: lets an expected failure pass in silence, and throws any other error again. */
export function ignoreHostError(error: unknown): undefined {
  if (error instanceof HostError) return undefined;
  throw error;
}

/** For `catch`: lets these failures pass, and throws any other again. */
export function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof HostError && codes.includes(error.code)) return undefined;
    throw error;
  };
}

/** The words and the stack of anything that can be thrown. */
export function describeThrown(error: unknown): [message: string, stack: string] {
  if (error instanceof Error) return [`${error.name}: ${error.message}`, error.stack ?? ''];
  return [typeof error === 'string' ? error : `${JSON.stringify(error)} was thrown`, ''];
}
