import { labCommand, nodeCommand } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { answer } from '../help/answer.ts';
import { entriesOf } from '../help/entries.ts';
import { formatHelp } from '../help/format.ts';

export const help: Feature = {
  name: 'help',
  commands: [
    labCommand({
      usage: 'help [TOPIC...]',
      summary: "the topics, the commands of one, a command's result, or a topology's key",
      example: 'help ospf',
      run: ({ world, args }) => answer(args.list('TOPIC'), world.features, entriesOf(world.features)),
      format: formatHelp,
    }),
    labCommand({
      usage: 'say TEXT...',
      summary: 'print a remark, to guide the reader of a script',
      example: 'say Now the link fails.',
      run: ({ args }) => args.list('TEXT').join(' '),
      format: (text) => text,
    }),
    nodeCommand({
      usage: 'help [TOPIC...]',
      summary: 'the same, of the commands that the node can run',
      example: 'r1: help routing',
      run: ({ world, node, args }) =>
        answer(
          args.list('TOPIC'),
          world.features,
          entriesOf(world.features, (command) => command.on === 'node' && !command.unavailable?.(node)),
        ),
      format: formatHelp,
    }),
  ],
};
