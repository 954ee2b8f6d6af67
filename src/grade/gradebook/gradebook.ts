// Fills in a course site's own sheet. No student gets another's mark, and no mark that is there is lost.
import { addTo } from '../../sim/group-by.ts';
import { writeNewFile } from '../../text/files.ts';
import { escapeHtml } from '../../text/markup.ts';
import { printableLine } from '../../text/printable.ts';
import { refusal } from '../../text/problem.ts';
import { counted, someOf } from '../../text/words.ts';
import type { Sender } from '../handin/download.ts';
import type { Site } from '../handin/sites.ts';
import type { Mark } from '../marks.ts';
import { formatRemark } from '../reports/text.ts';
import { normalId } from '../variants.ts';
import { isGradeCentre, isWorksheet, type MarkColumn, markColumn } from './columns.ts';
import { readSheet, type Sheet } from './sheet.ts';

const ID_HEADING =
  /^(?:identifier|id|sis (?:user|login) id|user ?name|login|student id|id number|orgdefinedid|e-?mail(?: address)?)$/i;
const NAME_HEADING = /^(?:student|name|full name|first ?name|last ?name|surname)$/i;
const COMMENT_HEADING = /^(?:feedback comments|feedback to learner)$/i;
/** Where a sheet has the ID that its site's download has. Brightspace's is in no sheet. */
const SITE_HEADINGS: Record<Site, RegExp | undefined> = {
  Moodle: /^identifier$/i,
  Canvas: /^id$/i,
  Blackboard: /^user ?name$/i,
  Brightspace: undefined,
};
const NO_MARK_YET = /^(?:-?|needs (?:grading|marking).*|in progress.*)$/i;
const MOST_NAMED = 10;

interface Student {
  readonly row: string[];
  /** By heading. */
  readonly ids: ReadonlyMap<string, string>;
  readonly name: string;
}

function labelOf({ name, ids }: Student): string {
  return name || [...ids.values()][0];
}

function wordsIn(name: string): string[] {
  return (
    name
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\p{M}'’]/gu, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

/** The same for `Lee, Ann` and `Ann Lee`. */
function nameKey(name: string): string {
  return wordsIn(name).sort().join(' ');
}

/** The same for a group's name and for what Moodle makes of it in a file's name. */
function groupKey(name: string): string {
  return wordsIn(name)
    .filter((word) => word !== 'amp')
    .join('');
}

/** Either mark may be the decimal one, and the other then parts the thousands. */
function numberIn(cell: string): number {
  return Number(cell.replace(/[.,](?=.*[.,])/g, '').replace(',', '.'));
}

export class Gradebook {
  private readonly sheet: Sheet;
  private readonly column: MarkColumn;
  private readonly headings: string[];
  private readonly byId = new Map<string, Student[]>();
  private readonly byName = new Map<string, Student[]>();
  private readonly byGroup = new Map<string, Student[]>();

  /** Throws an InputError, before anything is marked. */
  constructor(
    private readonly file: string,
    column: string | undefined,
    labNames: readonly string[],
  ) {
    this.sheet = readSheet(file);
    const [first, ...rows] = this.sheet.rows;
    this.column = markColumn(file, this.sheet.rows, column, labNames);
    this.headings = first.map((heading) => heading.trim());
    if (isWorksheet(this.sheet.rows)) {
      this.headings[0] = 'Identifier';
      // With anonymous marking there are no names, and only the status and perhaps a group come before the mark.
      if (this.column.index > 2 && this.headings[1] !== 'Status') this.headings[1] = 'Full name';
    } else if (isGradeCentre(this.sheet.rows))
      this.headings.splice(0, 3, 'Last Name', 'First Name', 'Username');
    if (!this.headings.some((heading) => ID_HEADING.test(heading) || NAME_HEADING.test(heading)))
      throw refusal(file, 'no column of this sheet names the students');
    for (const row of rows) this.enrol(row);
  }

  /** All that the sheet knows a student by. */
  idsOf(sender: Sender): string[] {
    return this.owners(sender).students.flatMap(({ ids }) => [...ids.values()]);
  }

  /** Writes the file. Returns what it did, and each thing that is left for a person to do. */
  fill(
    marked: readonly { sender: Sender; mark: Mark }[],
    overwrite: boolean,
  ): { summary: string; left: string[] } {
    const found = marked.map(({ sender, mark }) => this.owners(sender, mark.student));
    const claims = new Map<Student, number>();
    for (const student of found.flatMap(({ students }) => students))
      claims.set(student, (claims.get(student) ?? 0) + 1);
    const entered: string[][] = [];
    const left = marked.flatMap(({ mark }, index) => {
      const { students, doubt } = found[index];
      const obstacle = mark.score === null ? 'it was not marked' : doubt;
      if (obstacle !== undefined) return `${mark.submission} is not entered: ${obstacle}`;
      return students.flatMap((student) => {
        const isShared = claims.get(student)! > 1;
        const reason = isShared
          ? 'another submission is for the same row'
          : this.enter(student.row, mark, overwrite);
        if (reason === undefined) entered.push(student.row);
        const member = students.length > 1 ? ` for ${labelOf(student)}` : '';
        return reason === undefined ? [] : `${mark.submission} is not entered${member}: ${reason}`;
      });
    });
    writeNewFile(this.file, this.sheet.bytes(), true);
    const absent = [...new Set([...this.byId.values(), ...this.byName.values()].flat())].filter(
      (student) => !claims.has(student),
    );
    const names = absent.map(labelOf);
    const rest = names.length === 0 ? '' : `; no submission was found for ${someOf(names, MOST_NAMED)}`;
    const isUnscaled = entered.some((row) => !(numberIn(this.column.outOf(row) ?? '') > 0));
    const scale = isUnscaled ? ", in the lab's own points, since the sheet gives no maximum" : '';
    return {
      summary: `${this.file}: entered ${counted(entered.length, 'mark')} under \`${this.sheet.rows[0][this.column.index]}\`${scale}${rest}`,
      left,
    };
  }

  private enrol(row: string[]): void {
    const cells = this.headings
      .map((heading, index) => [heading, (row[index] ?? '').trim()] as const)
      .filter(([, cell]) => cell !== '');
    // Brightspace puts `#` before an ID, and Moodle a word.
    const ids = cells
      .filter(([heading]) => ID_HEADING.test(heading))
      .map(
        ([heading, cell]) =>
          [heading, cell.replace(/^identifier$/i.test(heading) ? /^\D+(?=\d+$)/ : /^#/, '')] as const,
      );
    const name = cells
      .filter(([heading]) => NAME_HEADING.test(heading))
      .map(([, cell]) => cell)
      .join(' ');
    if (/^Points Possible$/i.test(name)) return;
    const student = { row, ids: new Map(ids), name };
    const index = (map: Map<string, Student[]>, keys: readonly string[]): void => {
      for (const key of new Set(keys)) if (key !== '') addTo(map, key, student);
    };
    index(
      this.byId,
      ids.flatMap(([, id]) => [normalId(id), normalId(id).split('@')[0]]),
    );
    // Canvas runs the words together, and Brightspace may put an ID beside them.
    index(this.byName, [
      nameKey(name),
      wordsIn(name).join(''),
      ...ids.map(([, id]) => nameKey(`${id} ${name}`)),
    ]);
    // Whatever a worksheet's language, the group is between the name and the mark.
    if (this.headings[0] === 'Identifier') index(this.byGroup, row.slice(2, this.column.index).map(groupKey));
  }

  /** The rows that get a submission's mark, or why none does. */
  private owners(sender: Sender, claimed?: string): { students: Student[]; doubt?: string } {
    const { site, name = '' } = sender;
    let students = this.find(sender, claimed);
    // Moodle numbers a group as it does a participant, so the row of that number may be anyone's.
    if (site === 'Moodle' && !students.some((student) => nameKey(student.name) === nameKey(name))) {
      const members = this.byGroup.get(groupKey(name));
      if (members) return { students: members };
      // Older releases give each member a copy, with the group's name before their own.
      const group = this.headings.indexOf('Group');
      students = students.filter(({ row }) => groupKey(name).startsWith(groupKey(row[group] ?? '')));
    }
    if (students.length === 1) return { students };
    const doubt =
      students.length === 0 ? 'no row is for this student' : 'more than one row may be for this student';
    return { students: [], doubt };
  }

  /** `claimed` is the student's own word, which counts last. */
  private find({ site, id, name }: Sender, claimed?: string): Student[] {
    const withId = (each: string | undefined): Student[] => this.byId.get(normalId(each ?? '')) ?? [];
    const named = this.byName.get(nameKey(name ?? id)) ?? [];
    if (!site) return [withId(id), named, withId(claimed)].find(({ length }) => length > 0) ?? [];
    const heading = this.headings.find((each) => SITE_HEADINGS[site]?.test(each));
    if (heading === undefined || id === name) return named.length > 0 ? named : withId(name);
    return withId(id).filter(({ ids }) => normalId(ids.get(heading) ?? '') === normalId(id));
  }

  /** Returns why not, if it does not. */
  private enter(row: string[], mark: Mark, overwrite: boolean): string | undefined {
    const { index } = this.column;
    const written = this.column.outOf(row) ?? '';
    const outOf = numberIn(written) > 0 ? numberIn(written) : mark.maxScore;
    if (mark.maxScore === 0) return 'no check was run';
    const points = Number(((mark.score! / mark.maxScore) * outOf).toFixed(2));
    const old = (row[index] ?? '').trim();
    if (!overwrite && !NO_MARK_YET.test(old) && numberIn(old) !== points)
      return `its row has \`${old}\` already. Add --force to replace that with ${points}.`;
    while (row.length <= index) row.push('');
    row[index] = /,\d\d?$/.test(written) ? String(points).replace('.', ',') : String(points);
    const comment = this.headings.findIndex((heading) => COMMENT_HEADING.test(heading));
    // It starts with a number and words, so no spreadsheet runs it. The sites show it as HTML.
    const remark = [`${mark.score} of ${mark.maxScore} points`, formatRemark(mark)]
      .filter(Boolean)
      .join('; ');
    if (comment >= 0 && /^(?:[\d.]+ of [\d.]+ points(?:; .*)?)?$/.test(row[comment] ?? ''))
      row[comment] = escapeHtml(printableLine(remark));
    return undefined;
  }
}
