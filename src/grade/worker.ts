// The worker thread behind `grade`. A pool serves one job, so its first task's lab is that of them all.
import { Marker, type Submission } from './marking.ts';
import type { Mark } from './marks.ts';
import type { LabSource } from './source.ts';

export interface GradeTask {
  readonly source: LabSource;
  readonly only: readonly string[] | undefined;
  readonly submission: Submission;
  /** A folder that the main thread removes, since a worker that is stopped cannot. */
  readonly scratch: string;
}

let marker: Marker | undefined;

export default function markSubmission({ source, only, submission, scratch }: GradeTask): Promise<Mark> {
  marker ??= new Marker(source, only);
  return marker.mark(submission, scratch);
}
