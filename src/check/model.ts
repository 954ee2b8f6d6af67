import { type History, type Operation, type Value, writtenBy } from './history.ts';

/** What an object does when it is used by one client at a time. */
export interface Model<State, Op> {
  readonly initial: State;
  /** The next state, or `undefined` if the operation cannot give its result here. Never changes `state`. */
  step(state: State, operation: Op): State | undefined;
  /** Text that is equal exactly for equal states. The default is their JSON. */
  fingerprint?(state: State): string;
  /** Whether the operation changes no state at all. Optional; it makes the search much faster. */
  isReadOnly?(operation: Op): boolean;
}

/** One key of a store. */
export const REGISTER: Model<Value, Operation> = {
  initial: null,
  isReadOnly: (operation) => operation.kind === 'read',
  step(state, operation) {
    switch (operation.kind) {
      case 'read':
        return !operation.siblings && state === (operation.value ?? null) ? state : undefined;
      case 'cas':
        return state === (operation.expected ?? null) ? writtenBy(operation) : undefined;
      case 'append':
        return operation.value === null ? state : `${state ?? ''}${operation.value}`;
      case 'write':
      case 'delete':
        return writtenBy(operation);
    }
  },
};

function asText(value: Value | undefined): Value {
  return value === undefined || value === null || value === '' ? null : String(value);
}

function withTextValues(operation: Operation): Operation {
  const { value, expected, siblings } = operation;
  return {
    ...operation,
    value: siblings ? undefined : asText(value),
    expected: operation.kind === 'cas' ? asText(expected) : undefined,
    siblings: siblings?.map(asText),
  };
}

/** Each model restates a history as one of registers. In `kv` values are text, and empty text is nothing. */
export const MODELS = {
  register: (history: History): History => history,
  kv: (history: History): History => history.map(withTextValues),
};

export type ModelName = keyof typeof MODELS;
