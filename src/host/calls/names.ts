import { messageOf } from '../../text/words.ts';
import type { Address } from '../../wire/address.ts';
import { LookUpFailure } from '../machine.ts';
import type { Mailbox } from '../mailbox.ts';
import { textOf } from './arguments.ts';

function codeOf(error: unknown): string {
  return error instanceof LookUpFailure ? 'look-up-failed' : 'unknown-name';
}

/** Calls `found` at once for a name in the hosts file, and else when DNS has answered. */
export function withAddress(
  { machine, scope }: Mailbox,
  peer: string,
  found: (address: Address) => void,
  failed?: (code: string, message: string) => void,
): void {
  const address = machine.names.known(textOf('a peer', peer));
  if (!scope.open) return;
  if (address !== undefined) return found(address);
  // In an event of its own, since how many microtasks a look-up takes must not decide what comes first.
  scope.after('look-up', 0, () => {
    scope.sim.yieldToPromises();
    machine.names.resolve(peer).then(
      (resolved) => scope.open && found(resolved),
      (error: unknown) => scope.open && failed?.(codeOf(error), messageOf(error)),
    );
  });
}
