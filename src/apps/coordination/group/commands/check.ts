import { type LabContext, readWords, StepError } from '../../../../feature/command.ts';
import { oneOf } from '../../../../feature/fields.ts';
import {
  judgeProperties,
  propertyCheck,
  type PropertyVerdict,
  unknownVerdict,
} from '../../../workload/properties.ts';
import { applies, promisedBy, PROPERTIES, PROPERTY_NAMES, type PropertyName } from '../check/properties.ts';
import { historyOf, type Recorder } from '../check/recorder.ts';

function chosenProperties(words: readonly string[], history: Recorder): PropertyName[] {
  if (words.length === 0) return promisedBy(history.group).filter((name) => applies(name, history));
  return words.flatMap((word) => {
    const name = readWords(oneOf([...PROPERTY_NAMES, 'all']), word);
    if (name === 'all') return PROPERTY_NAMES.filter((each) => applies(each, history));
    if (!applies(name, history)) throw new StepError(`nothing has happened that \`${name}\` could judge`);
    return name;
  });
}

function judge({ world, args }: LabContext): PropertyVerdict {
  const history = historyOf(world);
  const names = chosenProperties(args.list('PROPERTY'), history);
  if (history.messages.size === 0)
    return unknownVerdict('nothing has been sent. Run `workload group` or `group send` first');
  const found = Object.fromEntries(names.map((name) => [name, PROPERTIES[name](history)]));
  const delivered = history.lives.some(({ deliveries }) => deliveries.length > 0);
  return judgeProperties(found, !delivered && 'nothing has been delivered');
}

export const checkCommand = propertyCheck({
  usage: 'check group [PROPERTY...]',
  summary: `judge the group's deliveries by what it promises, or by ${PROPERTY_NAMES.join(', ')} or all`,
  example: 'check group causal total',
  run: judge,
});
