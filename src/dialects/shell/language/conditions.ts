// `test`, `[` and `[[`.
import type { TestBinaryExpression, TestExpression } from 'unbash';
import { Refused } from '../../../feature/utility.ts';
import type { Context } from '../context.ts';
import { NodeFiles } from '../files.ts';
import { escapeRegex, Regex, translate } from '../regex.ts';
import { calculate } from './arithmetic.ts';
import { expandPattern, expandText } from './expand.ts';
import { Glob } from './glob.ts';

const UNARY = /^-[nzefdrwxsvLhbcpSt]$/;
const BINARY = /^(==?|!=|<|>|-(eq|ne|lt|le|gt|ge))$/;

function unary(operator: string, operand: string, context: Context): boolean {
  if (operator === '-n' || operator === '-z') return (operand === '') === (operator === '-z');
  if (operator === '-v') return context.state.variables.get(operand) !== undefined;
  const files = new NodeFiles(context);
  if (operator === '-d') return files.isFolder(operand);
  if (operator === '-f') return files.read(operand) !== undefined;
  if (operator === '-s') return Boolean(files.read(operand)?.text);
  return /^-[earwx]$/.test(operator) && files.exists(operand);
}

function compare(left: string, operator: string, right: string, numberOf: (text: string) => bigint): boolean {
  const [a, b] = operator.startsWith('-') ? [numberOf(left), numberOf(right)] : [left, right];
  if (a === b) return ['=', '==', '-eq', '-le', '-ge'].includes(operator);
  return (a < b ? ['!=', '-ne', '<', '-lt', '-le'] : ['!=', '-ne', '>', '-gt', '-ge']).includes(operator);
}

function integer(text: string): bigint {
  if (!/^[-+]?\d{1,19}$/.test(text.trim()))
    throw new Refused(`bash: [: ${text}: integer expression expected`, 2);
  return BigInt(text.trim());
}

/** The arguments of `test`, or those between `[` and `]`. */
export function test(args: readonly string[], context: Context): boolean {
  let next = 0;
  const take = (word: string): boolean => args[next] === word && next++ >= 0;
  function primary(): boolean {
    const [first, second = '', third] = args.slice(next, next + 3);
    if (first === undefined) throw new Refused('bash: [: argument expected', 2);
    if (third !== undefined && BINARY.test(second)) {
      next += 3;
      return compare(first, second, third, integer);
    }
    if (++next === args.length) return first !== '';
    if (first === '!') return !primary();
    if (UNARY.test(first)) return unary(first, args[next++], context);
    if (first !== '(') return first !== '';
    const value = either();
    if (!take(')')) throw new Refused("bash: [: `)' expected", 2);
    return value;
  }
  function both(): boolean {
    let value = primary();
    while (take('-a')) value = primary() && value;
    return value;
  }
  function either(): boolean {
    let value = both();
    while (take('-o')) value = both() || value;
    return value;
  }
  const value = args.length > 0 && either();
  if (next === args.length) return value;
  throw new Refused(
    `bash: [: ${args.length === 2 ? `${args[0]}: unary operator expected` : 'too many arguments'}`,
    2,
  );
}

async function binary({ left, operator, right }: TestBinaryExpression, context: Context): Promise<boolean> {
  const text = await expandText(left, context);
  if (operator === '=~') {
    const [match] = new Regex(
      translate(await expandPattern(right, context, escapeRegex), 'extended'),
      context.run.budget,
    ).matches(text);
    context.state.variables.setList('BASH_REMATCH', match?.groups ?? []);
    return match !== undefined;
  }
  if (operator.endsWith('='))
    return (
      new Glob(await expandPattern(right, context), context.run.budget).matches(text) === (operator !== '!=')
    );
  return compare(text, operator, await expandText(right, context), (number) => calculate(number, context));
}

/** What stands between `[[` and `]]`. */
export async function holds(expression: TestExpression, context: Context): Promise<boolean> {
  switch (expression.type) {
    case 'TestUnary':
      return unary(expression.operator, await expandText(expression.operand, context), context);
    case 'TestBinary':
      return binary(expression, context);
    case 'TestGroup':
      return holds(expression.expression, context);
    case 'TestNot':
      return (await holds(expression.operand, context)) === (expression.negations.length % 2 === 0);
    case 'TestLogical': {
      const deciding = expression.operator === '||';
      for (const operand of expression.operands)
        if ((await holds(operand, context)) === deciding) return deciding;
      return !deciding;
    }
  }
}
