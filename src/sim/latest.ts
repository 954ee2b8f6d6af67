/**
 * The latest result for each first input. While the inputs are the same objects, so is the result, which makes it
 * quick to compare too.
 */
export class Latest<Result> {
  private readonly known = new WeakMap<object, { inputs: readonly unknown[]; result: Result }>();

  /** `work` may depend on nothing but the inputs. */
  of(first: object, inputs: readonly unknown[], work: () => Result): Result {
    const known = this.known.get(first);
    if (known?.inputs.length === inputs.length && known.inputs.every((input, at) => input === inputs[at]))
      return known.result;
    const result = work();
    this.known.set(first, { inputs, result });
    return result;
  }
}
