// One request to one node, for a person who tries a node by hand and for a lab that needs an exact order of events.
import { labCommand, type LabContext, StepError } from '../../feature/command.ts';
import type { Observer } from '../../feature/world.ts';
import { formatDuration } from '../../sim/time.ts';
import { noSuch } from '../../text/words.ts';
import { parseJson, toJson } from './json.ts';
import { DEFAULTS, MAX_CLIENTS } from './options.ts';
import { bodyOf, type Message } from './protocol.ts';
import { cluster } from './run/cluster.ts';
import { RpcError } from './workloads/rpc.ts';

/** A client has one request open at a time, so each of these has a client that nothing else uses. */
const asked: Observer<{ count: number }> = () => ({ count: 0 });

/** A value that is JSON is data, and any other is text. */
function fieldOf(word: string): [string, unknown] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (!key) throw new StepError(`\`${word}\` is not a field. Write KEY=VALUE, as in delta=3`);
  try {
    return [key, JSON.parse(value)];
  } catch {
    return [key, value];
  }
}

async function run({ world, args }: LabContext): Promise<Record<string, unknown>> {
  const nodes = world.observed(cluster);
  const { ids } = nodes.directory;
  const node = args.text('ID');
  if (!ids.includes(node)) throw new StepError(noSuch('node', node, ids));
  const body = { ...Object.fromEntries(args.list('FIELD').map(fieldOf)), type: args.text('TYPE') };
  await nodes.start();
  const client = `c${ids.length + MAX_CLIENTS + world.observed(asked).count++}`;
  const { reply } = await nodes.exchange(client, node, body, DEFAULTS.timeout).catch((error: unknown) => {
    throw error instanceof RpcError ? new StepError(error.message) : error;
  });
  if (reply === undefined)
    throw new StepError(`${node} did not answer \`${body.type}\` in ${formatDuration(DEFAULTS.timeout)}`);
  return bodyOf(parseJson(reply) as Message);
}

export const ask = labCommand({
  usage: 'ask maelstrom ID TYPE [FIELD...]',
  summary: "send one request to one of Maelstrom's nodes, and give the body of its reply",
  example: 'ask maelstrom n0 echo echo=hello',
  run,
  format: toJson,
});
