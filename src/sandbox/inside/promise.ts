// QuickJS does not tell of a rejection that nothing handles, so programs are compiled to use this Promise, in their
// async functions too. It takes as many turns as a native one (ECMA-262 §27.2), so events keep their order.
// Members are declared and not fields, since QuickJS sets fields in a function of their own.

type Callback = ((value: unknown) => unknown) | null | undefined;
type Executor = (resolve: (value: unknown) => void, reject: (reason: unknown) => void) => unknown;

interface Job {
  /** `source` is the promise that the job waited for. */
  run(source: Watched): void;
}

// Symbols, since a program may give a promise a `state` or a `value` of its own, or forget an `await`.
const STATE = Symbol('state');
const VALUE = Symbol('value');
const WAITING = Symbol('waiting');

/** Each job is followed by its source. */
let queue: (Job | Watched)[] = [];
/** Those that had no handler when they were rejected. */
const rejected: Watched[] = [];

/** The executor of a promise that is settled from within this file. */
function later(): void {}

export class Watched {
  declare [STATE]: 'pending' | 'fulfilled' | 'rejected';
  declare [VALUE]: unknown;
  /** Undefined for as long as nothing has handled it. */
  declare [WAITING]: Job[] | undefined;

  constructor(executor: Executor) {
    this[STATE] = 'pending';
    if (executor === later) return;
    if (typeof executor !== 'function') throw new TypeError('a Promise needs a function');
    execute(this, executor);
  }

  static resolve(value?: unknown): Watched {
    if (this === Watched) return promiseOf(value);
    return value instanceof Watched && value.constructor === this ? value : new this((give) => give(value));
  }

  // oxlint-disable-next-line unicorn/no-thenable
  then(onFulfilled?: Callback, onRejected?: Callback): Watched {
    if (this.constructor !== Watched) return thenOfSubclass(this, onFulfilled, onRejected);
    const result = new Watched(later);
    subscribe(this, new Reaction(result, onFulfilled, onRejected));
    return result;
  }

  catch(onRejected?: Callback): Watched {
    return this.then(undefined, onRejected);
  }

  finally(action?: (() => unknown) | null): Watched {
    if (typeof action !== 'function') return this.then();
    return this.then(
      (value) => promiseOf(action()).then(() => value),
      (reason) =>
        promiseOf(action()).then(() => {
          throw reason;
        }),
    );
  }
}

// `all`, `race`, `reject` and the rest work with any such class.
Object.setPrototypeOf(Watched, Promise);
Object.setPrototypeOf(Watched.prototype, Promise.prototype);
Object.defineProperty(Watched, 'name', { value: 'Promise' });

/** §27.2.4.7.1. A subclass may have its own `then`, so it is followed like any other thenable. */
function promiseOf(value: unknown): Watched {
  if (value instanceof Watched && value.constructor === Watched) return value;
  const promise = new Watched(later);
  resolve(promise, value);
  return promise;
}

/** The result is made by the subclass's own constructor (§27.2.5.4). */
function thenOfSubclass(promise: Watched, onFulfilled: Callback, onRejected: Callback): Watched {
  const Species = (promise.constructor as { [Symbol.species]?: typeof Watched })[Symbol.species] ?? Watched;
  return new Species((give, refuse) =>
    subscribe(promise, {
      run({ [STATE]: state, [VALUE]: value }) {
        const [callback, passOn] = state === 'fulfilled' ? [onFulfilled, give] : [onRejected, refuse];
        try {
          if (typeof callback === 'function') give(callback(value));
          else passOn(value);
        } catch (error) {
          refuse(error);
        }
      },
    }),
  );
}

function settle(promise: Watched, state: 'fulfilled' | 'rejected', value: unknown): void {
  promise[STATE] = state;
  promise[VALUE] = value;
  const waiting = promise[WAITING];
  if (waiting === undefined) {
    if (state === 'rejected') rejected.push(promise);
    return;
  }
  for (let index = 0; index < waiting.length; index++) queue.push(waiting[index], promise);
  waiting.length = 0;
}

function subscribe(promise: Watched, job: Job): void {
  const waiting = (promise[WAITING] ??= []);
  if (promise[STATE] === 'pending') waiting.push(job);
  else queue.push(job, promise);
}

/** Fulfils a promise, or makes it follow a value that has a `then`. */
function resolve(promise: Watched, value: unknown): void {
  if (value === null || (typeof value !== 'object' && typeof value !== 'function'))
    return settle(promise, 'fulfilled', value);
  try {
    if (value === promise) throw new TypeError('a promise cannot be resolved with itself');
    const { then } = value as { then?: unknown };
    if (typeof then !== 'function') return settle(promise, 'fulfilled', value);
    queue.push({ run: () => execute(promise, (then as Executor).bind(value)) }, promise);
  } catch (error) {
    settle(promise, 'rejected', error);
  }
}

/** Of the two functions that the executor is given, only the first call counts. */
function execute(promise: Watched, executor: Executor): void {
  let isDecided = false;
  const reject = (reason: unknown): void => {
    if (isDecided) return;
    isDecided = true;
    settle(promise, 'rejected', reason);
  };
  try {
    executor((value) => {
      if (isDecided) return;
      isDecided = true;
      resolve(promise, value);
    }, reject);
  } catch (error) {
    reject(error);
  }
}

/** One call of `then`. */
class Reaction implements Job {
  declare private readonly result: Watched;
  declare private readonly onFulfilled: Callback;
  declare private readonly onRejected: Callback;

  constructor(result: Watched, onFulfilled: Callback, onRejected: Callback) {
    this.result = result;
    this.onFulfilled = onFulfilled;
    this.onRejected = onRejected;
  }

  run({ [STATE]: state, [VALUE]: value }: Watched): void {
    const callback = state === 'fulfilled' ? this.onFulfilled : this.onRejected;
    try {
      if (typeof callback === 'function') resolve(this.result, callback(value));
      else if (state === 'fulfilled') resolve(this.result, value);
      else settle(this.result, 'rejected', value);
    } catch (error) {
      settle(this.result, 'rejected', error);
    }
  }
}

/** One call of an async function, which was compiled to a generator that yields what it awaits. */
class Task implements Job {
  declare private readonly result: Watched;
  declare private readonly steps: Generator;

  constructor(result: Watched, steps: Generator) {
    this.result = result;
    this.steps = steps;
  }

  run({ [STATE]: state, [VALUE]: value }: Watched): void {
    try {
      const step = state === 'rejected' ? this.steps.throw(value) : this.steps.next(value);
      if (step.done) resolve(this.result, step.value);
      else subscribe(promiseOf(step.value), this);
    } catch (error) {
      settle(this.result, 'rejected', error);
    }
  }
}

/** Takes the place of the compiler's helper. See ../lower-async.ts. */
export function callAsync(
  self: unknown,
  args: unknown[] | null,
  body: (...args: unknown[]) => Generator,
): Watched {
  const result = new Watched(later);
  try {
    new Task(result, body.apply(self, args!)).run(result);
  } catch (error) {
    settle(result, 'rejected', error);
  }
  return result;
}

/** Runs jobs until none is left, and tells of each rejection that nothing then handles. */
export function runJobs(onUnhandled: (reason: unknown) => void): void {
  while (queue.length > 0 || rejected.length > 0) {
    while (queue.length > 0) {
      const jobs = queue;
      queue = [];
      for (let index = 0; index < jobs.length; index += 2)
        (jobs[index] as Job).run(jobs[index + 1] as Watched);
    }
    if (rejected.length === 0) return;
    for (const promise of rejected.splice(0)) if (!promise[WAITING]) onUnhandled(promise[VALUE]);
  }
}
