import { HostError } from 'hoplab/host';

/** For `catch`: lets these failures pass as undefined, and throws any other again. */
export function ignoring(...codes: string[]) {
  return (error: unknown): undefined => {
    if (error instanceof HostError && codes.includes(error.code)) return undefined;
    throw error;
  };
}

/** Tries until the connection holds. Mind that the action may take effect more than once. */
export async function retrying<Result>(action: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await action();
    } catch (error) {
      ignoring('connection-loss', 'not-connected')(error);
    }
  }
}
