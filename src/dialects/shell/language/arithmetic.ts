// `$((...))`, on integers of 64 bits.
import { type ArithmeticBinary, type ArithmeticExpression, type ArithmeticUnary, parse } from 'unbash';
import { Refused } from '../../../feature/utility.ts';
import type { Context } from '../context.ts';
import { MAX_DEPTH } from '../limits.ts';
import { NAME } from './variables.ts';

function nonZero(divisor: bigint): bigint {
  if (divisor === 0n) throw new Refused('bash: division by 0');
  return divisor;
}

function power(base: bigint, exponent: bigint): bigint {
  if (exponent < 0n) throw new Refused('bash: exponent less than 0');
  if (exponent === 0n) return 1n;
  return BigInt.asIntN(64, power(base, exponent / 2n) ** 2n * (exponent % 2n === 0n ? 1n : base));
}

const OPERATORS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / nonZero(b),
  '%': (a, b) => a % nonZero(b),
  '**': power,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '<=': (a, b) => a <= b,
  '>=': (a, b) => a >= b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  ',': (_, b) => b,
};

function invalid(text: string): Refused {
  return new Refused(`bash: ${text}: syntax error in expression`);
}

function constant(text: string): bigint {
  const [, written, digits = ''] = /^(0[xX]|\d\d?#|0(?=.))?([\da-zA-Z]{1,64})$/.exec(text) ?? [];
  const base = written?.endsWith('#') ? parseInt(written) : written === '0' ? 8 : written ? 16 : 10;
  const values = Array.from(digits, (digit) => parseInt(digit, base));
  if (digits === '' || values.some(Number.isNaN)) throw invalid(text);
  return BigInt.asIntN(
    64,
    values.reduce((sum, value) => sum * BigInt(base) + BigInt(value), 0n),
  );
}

class Calculation {
  private depth = 0;

  constructor(private readonly context: Context) {}

  ofText(text: string): bigint {
    this.context.run.budget.spend(100 + 10 * text.length);
    if (text.trim() === '') return 0n;
    if (/^\d+$/.test(text)) return constant(text);
    const { commands, errors } = parse(`(( ${text} ))`);
    const command = commands[0]?.command;
    if (errors?.length || command?.type !== 'ArithmeticCommand' || !command.expression) throw invalid(text);
    if (command.expression.end < text.trimEnd().length + 3) throw invalid(text);
    if (++this.depth > MAX_DEPTH) throw new Refused(`bash: ${text}: expression recursion level exceeded`);
    const value = this.of(command.expression);
    this.depth--;
    return value;
  }

  /** An index below 0 counts from the array's end. */
  keyOf(name: string, index: string): string {
    const { associative, end = 0 } = this.context.state.variables.all.get(name) ?? {};
    if (associative) return index;
    const number = Number(this.ofText(index));
    return String(number < 0 ? number + end : number);
  }

  private of(expression: ArithmeticExpression): bigint {
    switch (expression.type) {
      case 'ArithmeticWord': {
        if (/^\d/.test(expression.value)) return constant(expression.value);
        return this.ofText(this.context.state.variables.get(...this.place(expression)) ?? '');
      }
      case 'ArithmeticGroup':
        return this.of(expression.expression);
      case 'ArithmeticTernary':
        return this.of(this.of(expression.test) === 0n ? expression.alternate : expression.consequent);
      case 'ArithmeticUnary':
        return BigInt.asIntN(64, this.unary(expression));
      case 'ArithmeticBinary':
        return BigInt.asIntN(64, BigInt(this.binary(expression)));
      default:
        throw invalid(expression.text);
    }
  }

  private unary({ operator, operand, prefix }: ArithmeticUnary): bigint {
    const value = this.of(operand);
    if (operator === '++' || operator === '--') {
      const changed = this.assign(operand, value + (operator === '++' ? 1n : -1n));
      return prefix ? changed : value;
    }
    if (operator === '!') return BigInt(value === 0n);
    if (operator === '~') return ~value;
    return operator === '-' ? -value : value;
  }

  private binary({ operator, left, right }: ArithmeticBinary): bigint | boolean {
    if (operator === '&&') return this.of(left) !== 0n && this.of(right) !== 0n;
    if (operator === '||') return this.of(left) !== 0n || this.of(right) !== 0n;
    if (operator === '=') return this.assign(left, this.of(right));
    if (operator in OPERATORS) return OPERATORS[operator](this.of(left), this.of(right));
    return this.assign(left, BigInt(OPERATORS[operator.slice(0, -1)](this.of(left), this.of(right))));
  }

  private place(expression: ArithmeticExpression): [name: string, key: string] {
    const text = expression.type === 'ArithmeticWord' ? expression.value : '';
    const [, name = '', index = '0'] = /^(\w+)(?:\[(.*)\])?$/s.exec(text) ?? [];
    if (!NAME.test(name)) throw invalid(text);
    return [name, this.keyOf(name, index)];
  }

  private assign(target: ArithmeticExpression, value: bigint): bigint {
    const [name, key] = this.place(target);
    this.context.state.variables.set(name, String(BigInt.asIntN(64, value)), key);
    return value;
  }
}

/** Its `$` words are already expanded. */
export function calculate(text: string, context: Context): bigint {
  return new Calculation(context).ofText(text);
}

/** The key in `name[index]`, where the index is already expanded. */
export function keyOf(name: string, index: string, context: Context): string {
  return new Calculation(context).keyOf(name, index);
}
