import type { Field } from '../../src/wire/dissect/layer.ts';

/** Every field of these trees, each parent before its children. */
export function flattenFields(fields: readonly Field[]): Field[] {
  return fields.flatMap((field) => [field, ...flattenFields(field.children ?? [])]);
}
