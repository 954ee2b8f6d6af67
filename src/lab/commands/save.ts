import { withTypedLines } from '../../dialects/shell/journal.ts';
import { labCommand, nodeCommand, type NodeContext } from '../../feature/command.ts';
import { type Mapping, mappingOf, valueAt, withValue } from '../../feature/document.ts';
import type { Feature } from '../../feature/feature.ts';
import type { Plan } from '../../feature/plan.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { pinnedDocument, pinnedPath, toYaml, writingYaml } from '../../topology/running.ts';
import { formatSaved, relocated, saveTopology } from '../saved.ts';

const runningDocuments = new WeakMap<Plan, Mapping>();

/** The network as it now is, with every address written out, and no script. */
function runningDocument({ plan, nodes }: World, of: Iterable<LiveNode> = nodes.values()): Mapping {
  const document = runningDocuments.get(plan) ?? withValue(pinnedDocument(plan), ['script'], undefined);
  runningDocuments.set(plan, document);
  return [...of].reduce(withTypedLines, document);
}

function nodeConfiguration({ world, node }: NodeContext): Mapping {
  const document = runningDocument(world, [node]);
  const interfaces = node.plan.interfaces.flatMap(({ wire }) =>
    wire ? [[wire.name, valueAt(document, [...wire.path, 'members', node.name])] as const] : [],
  );
  return withValue(
    (valueAt(document, pinnedPath(node.plan)) ?? {}) as Mapping,
    ['interface'],
    mappingOf(interfaces),
  );
}

export const saving: Feature = {
  name: 'saving',
  commands: [
    nodeCommand({
      usage: 'show config',
      summary: "the node's running configuration",
      run: nodeConfiguration,
      format: (config) => toYaml(config).trimEnd(),
    }),
    labCommand({
      usage: 'show config',
      summary: 'the running configuration, as a topology',
      run: ({ world }) => runningDocument(world),
      format: writingYaml,
    }),
    labCommand({
      usage: 'save FILE [--force]',
      summary: 'write the running configuration as a topology',
      example: 'save mine.yaml',
      run({ world, args }) {
        const file = args.text('FILE');
        const text = toYaml(relocated(runningDocument(world), world.plan, file));
        return saveTopology(file, text, args.has('--force'), (...what) => world.writeFile(...what));
      },
      format: formatSaved,
    }),
  ],
};
