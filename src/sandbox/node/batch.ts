// Crossing the wall costs more than most handlers do, so a script's turn crosses it once each way. Both sides use this file.

/** What comes out. */
export interface Batch {
  /** Words that each end in a space: `ID=DELAY` sets a timer, and `ID` alone cancels it. */
  timers: string;
  output: string;
  errors: string;
}

export function packBatch({ timers, output, errors }: Batch): string {
  return `${output.length};${timers};${output}${errors}`;
}

export function unpackBatch(text: string): Batch {
  const timersAt = text.indexOf(';') + 1;
  const outputAt = text.indexOf(';', timersAt) + 1;
  const errorsAt = outputAt + Number(text.slice(0, timersAt - 1));
  return {
    timers: text.slice(timersAt, outputAt - 1),
    output: text.slice(outputAt, errorsAt),
    errors: text.slice(errorsAt),
  };
}
