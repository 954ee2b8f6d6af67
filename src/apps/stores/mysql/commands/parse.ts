// A statement as it is typed: `update accounts set balance=balance+5 where name='Ann Lee'`.
import { StepError } from '../../../../feature/command.ts';
import { noSuch } from '../../../../text/words.ts';
import {
  type Expression,
  FUNCTIONS,
  isValue,
  type Row,
  type Schema,
  type Statement,
} from '../tables/statement.ts';

export const OPERATIONS = ['insert', 'replace', 'update', 'delete', 'select'] as const;

const HEAD = /^\s*(\S+)\s+(?:\*\s+)?(?:(?:into|from)\s+)?([^\s;]+)/iu;
/** `column=value`, or a word between such pairs. */
const PART =
  /[\s,;]*(?:([\p{L}\p{N}_]+)\s*=\s*('[^']*'|"[^"]*"|[^\s,;'"]+(?:\s+[+-]\s*[\d.]+)?)|(set|where|and)(?=\s|$)|$)/iuy;
/** With a leading zero or more digits than a number can hold, it is text. */
const NUMBER = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
const SUM = /^([\p{L}_][\p{L}\p{N}_]*)\s*([+-])\s*(\d+(?:\.\d+)?)$/u;

function oneOf<Word extends string>(kind: string, written: string, words: readonly Word[]): Word {
  const word = words.find((each) => each === written) ?? words.find((each) => each === written.toLowerCase());
  if (word === undefined) throw new StepError(noSuch(kind, written, words));
  return word;
}

function parseExpression(written: string, { columns }: Schema): Expression {
  if (/^['"]/.test(written)) return written.slice(1, -1);
  if (NUMBER.test(written)) return Number(written);
  if (written.toLowerCase() === 'null') return null;
  if (written.endsWith('()')) return { call: oneOf('function', written.slice(0, -2), FUNCTIONS) };
  if (columns.includes(written)) return { column: written };
  const [, column, sign, amount] = SUM.exec(written) ?? [];
  // `db-1` is text, but `credt+5` is a slip.
  if (column !== undefined && (sign === '+' || /\s/.test(written) || columns.includes(column)))
    return { column: oneOf('column', column, columns), plus: Number(sign + amount) };
  if (/\s/.test(written) || written.split(/[-+*/%()]/).some((word) => columns.includes(word)))
    throw new StepError(
      `\`${written}\` is not understood. The only arithmetic is COLUMN+N and COLUMN-N. If it is text, put it in quotes.`,
    );
  return written;
}

function parseClauses(text: string, schema: Schema): Record<'set' | 'where', Record<string, Expression>> {
  const clauses = { set: {}, where: {} };
  let clause: Record<string, Expression> = clauses.set;
  for (let at = 0; at < text.length; at = PART.lastIndex) {
    PART.lastIndex = at;
    const part = PART.exec(text);
    if (!part) {
      const rule = clause === clauses.where ? ', as `where` knows only = and `and`' : '';
      throw new StepError(
        `expected COLUMN=VALUE at \`${text.slice(at).trim()}\`${rule}. Put quotes round text that has spaces.`,
      );
    }
    const [, name, value, keyword] = part;
    if (keyword?.toLowerCase() === 'where') clause = clauses.where;
    if (name === undefined) continue;
    const column = oneOf('column', name, schema.columns);
    if (Object.hasOwn(clause, column)) throw new StepError(`\`${column}\` is given twice`);
    clause[column] = parseExpression(value, schema);
  }
  if (clause === clauses.where && Object.keys(clause).length === 0)
    throw new StepError('`where` needs a COLUMN=VALUE');
  return clauses;
}

export function parseStatement(text: string, schemas: readonly Schema[]): Statement {
  const head = HEAD.exec(text);
  if (!head) throw new StepError(`expected a statement, such as \`select TABLE\`, not \`${text}\``);
  const op = oneOf('statement', head[1], OPERATIONS);
  const table = oneOf(
    'table',
    head[2],
    schemas.map(({ name }) => name),
  );
  const { set, where } = parseClauses(
    text.slice(head[0].length),
    schemas.find(({ name }) => name === table)!,
  );
  const [sets, filters] = [Object.keys(set).length > 0, Object.keys(where).length > 0];
  if (op === 'update' && !sets) throw new StepError('`update` needs a COLUMN=VALUE to set');
  if ((op === 'delete' || op === 'select') && sets) throw new StepError('write `where` before the condition');
  if ((op === 'insert' || op === 'replace') && filters) throw new StepError(`\`${op}\` takes no \`where\``);
  if (!Object.values(where).every(isValue))
    throw new StepError('`where` compares only with plain values. If you mean text, put it in quotes.');
  return { op, table, set: sets ? set : undefined, where: filters ? (where as Row) : undefined };
}
