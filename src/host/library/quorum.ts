import { HostError } from '../guest/errors.ts';

/** The fewest of `count` such that any two sets of that size share a member. */
export function majority(count: number): number {
  return Math.floor(count / 2) + 1;
}

/**
 * The first `needed` answers that count, in the order of their arrival; the other calls go on. A call that throws
 * a HostError, or whose answer `counts` refuses, does not count. Throws a HostError `no-quorum` as soon as too few
 * calls are left.
 */
export function quorum<Answer>(
  calls: readonly (Answer | Promise<Answer>)[],
  needed: number,
  counts: (answer: Answer) => boolean = () => true,
): Promise<Answer[]> {
  return new Promise((resolve, reject) => {
    const answers: Answer[] = [];
    let failures = 0;

    function decide(): void {
      if (answers.length === needed) resolve([...answers]);
      else if (failures === Math.max(0, calls.length - needed + 1)) {
        const message = `${needed} of ${calls.length} must agree, and ${failures} failed`;
        reject(new HostError('no-quorum', message));
      }
    }

    function onAnswer(answer: Answer): void {
      if (counts(answer)) answers.push(answer);
      else failures++;
      decide();
    }

    function onError(error: unknown): void {
      // A bug must stop the program, even if the quorum was reached without this call.
      if (!(error instanceof HostError)) throw error;
      failures++;
      decide();
    }

    for (const call of calls) void Promise.resolve(call).then(onAnswer, onError);
    decide();
  });
}
