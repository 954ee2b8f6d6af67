// What programs tell those who watch from outside.
import { formatDuration, type Nanos } from '../sim/time.ts';
import { eventsOf, type EventType, type Sample } from '../sim/trace.ts';
import { unpack } from './guest/data.ts';

const event = eventsOf('program');

interface Emitted {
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

/** A user's own file has no other name than `program`. */
export function theProgram(name: string): string {
  return name === 'program' ? 'the program' : `the program ${name}`;
}

export const PROGRAM_FAILED = event<{ program: string; message: string }>(
  'failed',
  ({ program, message }) => `${theProgram(program)} failed: ${message}`,
  'failure',
);
export const PROGRAM_LOGGED = event<{ program: string; text: string }>(
  'log',
  ({ program, text }) => `${program}: ${text}`,
);
export const CLOCK_STEPPED = event<Nanos>(
  'clock-stepped',
  (amount) => `steps its clock by ${formatDuration(amount)}`,
);

/** `host.emit('plot', { term: 3 })` adds a point to the program's chart `term`. */
function plotted({ program, name, packed }: Emitted): Sample[] {
  if (name !== 'plot') return [];
  return Object.entries(unpack(packed) ?? {})
    .filter((entry): entry is [string, number] => typeof entry[1] === 'number')
    .map(([key, value]) => ({ chart: `${program}: ${key}`, value }));
}

export const PROGRAM_EMITTED: EventType<Emitted> = {
  ...event<Emitted>('emitted', ({ program, name, packed }) => `${program}: ${name} ${packed}`, 'detail'),
  samples: plotted,
};
export const MESSAGE = event<MessageNote>(
  'message',
  ({ program, sent, peer, type }) =>
    `${program}: ${sent ? `sent ${type} to` : `received ${type} from`} ${peer}`,
  'detail',
);
