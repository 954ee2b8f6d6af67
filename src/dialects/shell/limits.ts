import { HOUR, MINUTE, type Nanos } from '../../sim/time.ts';

/** Of one startup script or one step, with all that it starts. */
const MAX_COMMANDS = 200_000;
/** The same for the characters that it expands, matches, reads and writes. */
const MAX_WORK = 100_000_000;
/** Of a file, a variable, a pipe or a step's output. */
export const MAX_TEXT = 4 * 1024 * 1024;
/** That one word may expand to. */
const MAX_WORDS = 100_000;
/** Of functions, scripts and substitutions within each other. */
export const MAX_DEPTH = 100;
export const MAX_FILES = 10_000;
export const MAX_JOBS = 1000;
export const LONGEST_STEP: Nanos = HOUR;
/** How long after a boot `wait converged` waits for a startup. */
export const LONGEST_STARTUP: Nanos = 5 * MINUTE;

/** It ends the whole script. */
export class PastLimit extends Error {}

export function checkLength(length: number, what: string): void {
  if (length > MAX_TEXT) throw new PastLimit(`${what} has at most ${MAX_TEXT} characters`);
}

export function checkWords(count: number): void {
  if (count > MAX_WORDS) throw new PastLimit(`a command has at most ${MAX_WORDS} words`);
}

/** What a script may still do. */
export class Budget {
  private commands = 0;
  private work = 0;

  countCommand(): void {
    if (++this.commands > MAX_COMMANDS)
      throw new PastLimit(
        `the script was stopped after ${MAX_COMMANDS} commands. Look for a loop that never ends`,
      );
  }

  spend(characters: number): void {
    this.work += characters;
    if (this.work > MAX_WORK)
      throw new PastLimit(
        `the script was stopped after handling ${MAX_WORK} characters of text. Look for a loop that copies a long variable or file each time round`,
      );
  }
}

/** The exit status of a program that `timeout` has ended. */
export const TIMED_OUT = 124;
