// A lab's key.yaml: the values that only its answers use. They stay out of lab.yaml, which students can read.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listOf, mapOf, text } from '../feature/fields.ts';
import { readLines } from './folders.ts';
import type { LabSource } from './source.ts';
import { placeholderName, type Variant } from './variants.ts';
import { readYaml } from './yaml-file.ts';

const KEY_FILE = 'key.yaml';
const ROWS = listOf(mapOf(placeholderName(), text()));

/** The variant, and the values of each row that agrees with it. */
export function withAnswers({ folder }: LabSource, variant: Variant): Variant {
  const file = join(folder, KEY_FILE);
  if (!existsSync(file)) return variant;
  const agrees = (row: Variant): boolean =>
    [...row].every(([name, value]) => (variant.get(name) ?? value) === value);
  const rows = readYaml(ROWS, readLines(file), file).value.filter(agrees);
  return new Map([variant, ...rows].flatMap((values) => [...values]));
}
