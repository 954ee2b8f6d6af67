import type { Assignment } from 'unbash';
import type { Context } from '../context.ts';
import { expandKey, expandNewValue, expandText, expandWords } from './expand.ts';
import { parseWord } from './source.ts';

/** In characters: about the memory that an item of an array takes. */
const ITEM_COST = 100;

/** Carries out `a=b`, `a+=b`, `a[i]=b` or `a=(b c)`. `prepare` runs between working out the value and storing it. */
export async function assign(assignment: Assignment, context: Context, prepare?: () => void): Promise<void> {
  const { name, value, append, index } = assignment;
  const { variables } = context.state;
  const { budget } = context.run;
  budget.spend(20 * variables.costToChange(name));
  if (value.type === 'Word') {
    const key = index && (await expandKey(name, index, context));
    const text = await (index || append ? expandText(value, context) : expandNewValue(name, value, context));
    prepare?.();
    return variables.set(name, append ? (variables.get(name, key) ?? '') + text : text, key);
  }
  const items: { key?: string; text: string }[] = [];
  for (const element of value.elements) {
    const [key, text] = (/^\[([^\]]+)\]=(.*)$/s.exec(element.text) ?? []).slice(1).map(parseWord);
    if (key)
      items.push({ key: await expandText(key, context), text: text ? await expandText(text, context) : '' });
    else for (const item of await expandWords([element], context)) items.push({ text: item });
  }
  prepare?.();
  budget.spend(ITEM_COST * items.length);
  if (!append) variables.setList(name, []);
  for (const { key, text } of items) {
    if (key === undefined) variables.append(name, text);
    else variables.set(name, text, key);
  }
}
