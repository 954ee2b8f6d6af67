// The keys of a topology in words, from the same settings that validate a file.
import type * as z from 'zod';
import type { Feature } from '../../feature/feature.ts';
import { type Field, SCALARS } from '../../feature/fields.ts';
import type { Setting } from '../../feature/setting.ts';
import { addTo } from '../../sim/group-by.ts';
import { formatDuration, MILLISECOND } from '../../sim/time.ts';
import { fieldOf, type Part, PART_NAMES, STRUCTURE, vocabularyOf } from '../../topology/yaml/vocabulary.ts';
import { either, listOf, mapOf, type Outline, type OutlinedKey, plain } from './outline.ts';

export interface TopologyKey extends Outline {
  readonly name: string;
  /** Where it may be written. */
  readonly places: readonly string[];
  readonly summary: string;
}

type Schema = z.core.$ZodType;

function definitionOf(schema: Schema): z.core.$ZodTypes['_zod']['def'] {
  return (schema as z.core.$ZodTypes)._zod.def;
}

/** A step that only reshapes a value. A scalar is a transform too. */
function isReshaping(schema: Schema): boolean {
  return definitionOf(schema).type === 'transform' && !SCALARS.get(schema);
}

/** A default is kept as it is after parsing. This finds what a user would write to get it. */
function spellingOf(value: unknown, field: Field<unknown>): string | undefined {
  if (typeof value === 'string' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'number') return undefined;
  const spellings = [String(value), formatDuration(value), formatDuration(value * MILLISECOND)];
  return spellings.find((written) => field.safeParse(written).data === value);
}

function keyOf([name, schema]: [string, Schema]): OutlinedKey {
  const field = schema as Field<unknown>;
  const absent = field.safeParse(undefined);
  const spelling = spellingOf(absent.data, field);
  const remark = absent.success ? spelling && `By default ${spelling}.` : 'Required.';
  return { name, ...outlineOf(schema), remark };
}

function outlineOf(schema: Schema): Outline {
  const definition = definitionOf(schema);
  if ('innerType' in definition) return outlineOf(definition.innerType);
  if (definition.type === 'pipe')
    return outlineOf(isReshaping(definition.in) ? definition.out : definition.in);
  if (definition.type === 'union') return either(definition.options.map(outlineOf));
  if (definition.type === 'object')
    return { holds: 'a map', keys: Object.entries(definition.shape).map(keyOf) };
  if (definition.type === 'array') return listOf(outlineOf(definition.element));
  if (definition.type === 'map') {
    const [withoutExample] = outlineOf(definition.keyType).holds.split(', such as');
    return mapOf(withoutExample, outlineOf(definition.valueType));
  }
  if (definition.type === 'enum') return plain(`one of ${Object.keys(definition.entries).join(', ')}`);
  if (definition.type === 'record') return plain('a map');
  // Only a section that can be switched on and off has a literal.
  return plain(
    definition.type === 'literal' ? 'true or false' : (SCALARS.get(schema)?.expected ?? 'any value'),
  );
}

/** The names of the keys, by where they may be written. */
export function keyNames(features: readonly Feature[]): { place: string; names: string[] }[] {
  return Object.entries(vocabularyOf(features)).map(([part, settings]) => ({
    place: PART_NAMES[part as Part],
    names: [...STRUCTURE[part as Part], ...settings.keys()].sort(),
  }));
}

/** The keys with this name, which is in lower case. */
export function keysCalled(asked: string, features: readonly Feature[]): TopologyKey[] {
  const placesOf = new Map<Setting, string[]>();
  for (const [part, settings] of Object.entries(vocabularyOf(features))) {
    for (const setting of settings.values()) {
      if (setting.key.toLowerCase() === asked) addTo(placesOf, setting, PART_NAMES[part as Part]);
    }
  }
  return [...placesOf].map(([setting, places]) => ({
    name: setting.key,
    places,
    summary: setting.summary,
    ...outlineOf(fieldOf(setting)),
  }));
}
