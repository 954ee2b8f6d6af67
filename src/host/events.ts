// What programs tell those who watch from outside.
import { eventsOf } from '../sim/trace.ts';

const event = eventsOf('program');

export interface Emitted {
  readonly program: string;
  readonly name: string;
  /** Read it with `unpack`. */
  readonly packed: string;
}

export interface MessageNote {
  readonly program: string;
  readonly sent: boolean;
  readonly peer: string;
  readonly type: string;
  /** The same at the sender and at the receiver. */
  readonly id: string;
  /** As it is on the wire. */
  readonly packed: string;
}

export const PROGRAM_FAILED = event<{ program: string; message: string }>(
  'failed',
  ({ program, message }) => `the program ${program} failed: ${message}`,
  'failure',
);
export const PROGRAM_LOGGED = event<{ program: string; text: string }>(
  'log',
  ({ program, text }) => `${program}: ${text}`,
);
export const PROGRAM_EMITTED = event<Emitted>(
  'emitted',
  ({ program, name, packed }) => `${program}: ${name} ${packed}`,
  'detail',
);
export const MESSAGE = event<MessageNote>(
  'message',
  ({ program, sent, peer, type }) =>
    `${program}: ${sent ? `sent ${type} to` : `received ${type} from`} ${peer}`,
  'detail',
);
