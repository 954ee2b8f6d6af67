import {
  labCommand,
  type LabContext,
  nodeCommand,
  type NodeContext,
  StepError,
} from '../../feature/command.ts';
import { type Mapping, type Path, valueAt } from '../../feature/document.ts';
import type { Feature } from '../../feature/feature.ts';
import type { World } from '../../feature/world.ts';
import { eventsOf } from '../../sim/trace.ts';
import { factsOf, InputError } from '../../text/problem.ts';
import { noSuch } from '../../text/words.ts';
import { shareWarning } from '../../topology/mistakes/mistakes.ts';
import { parseYaml } from '../../topology/yaml/yaml.ts';
import { formatAddress, parseCidr } from '../../wire/address.ts';
import { namedSegment } from '../language/parse.ts';

const CONFIGURED = eventsOf('config')<string>('changed', (change) => change);

function yamlOf(word: string, keys: readonly string[]): unknown {
  let reason: string;
  try {
    const { data, faults } = parseYaml(word, 'the step', keys);
    if (faults.length === 0) return data;
    reason = faults[0].message;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    reason = error.problems[0].message;
  }
  throw new StepError(`\`${word}\` is not valid YAML: ${reason}`);
}

/** An address and the dotted mask after it are one word, as in `ip 10.0.1.9 255.255.255.0`. */
function withMasksJoined(words: readonly string[]): string[] {
  const joined = [...words];
  for (let at = 0; at < joined.length - 1; at++) {
    const count = /^(net)?mask$/i.test(joined[at + 1]) ? 3 : 2;
    const written = joined.slice(at, at + count).join(' ');
    // No next hop starts with 255 or 0, so such an address is meant as a mask.
    if (!/^[\d.]+ (\w+ )?(255|0)(\.\d+){3}$/.test(written)) continue;
    const cidr = parseCidr(written);
    joined.splice(at, count, cidr ? `${formatAddress(cidr.address)}/${cidr.length}` : written);
  }
  return joined;
}

/** A word of a command as the file would have it. It stays text unless its value prints back the same. */
function valueOf(word: string, keys: readonly string[]): unknown {
  if (/^[[{]/.test(word)) return yamlOf(word, keys);
  if (word === 'true' || word === 'false') return word === 'true';
  return String(Number(word)) === word ? Number(word) : word;
}

/** Where a node's keys lead. After `interface NAME`, they are those of its entry in that segment. */
function pathOf(world: World, node: string, keys: readonly string[]): Path {
  const { path, interfaces } = world.plan.nodes.get(node)!;
  if (keys[0] !== 'interface') return descend(world.plan.document, path, keys);
  const [, name = '', ...inside] = keys;
  const member = interfaces.find((each) =>
    [each.name, each.segment.name, each.wire?.name, each.wire?.alias].includes(name),
  );
  if (!member)
    throw new StepError(
      noSuch(
        'interface',
        name,
        interfaces.map((each) => each.name),
      ),
    );
  if (inside.length === 0)
    throw new StepError(
      'a setting of the interface or its value is missing. Write them as in `interface office ip 10.0.1.9`',
    );
  return descend(world.plan.document, member.path, inside);
}

/** In a list, a key is an index. */
function descend(document: Mapping, start: Path, keys: readonly string[]): Path {
  const path = [...start];
  for (const key of keys) {
    const here = valueAt(document, path);
    if (Array.isArray(here) && !(/^\d+$/.test(key) && Number(key) <= here.length)) {
      throw new StepError(
        `\`${path.at(-1)}\` is a list. Follow it with an index from 0 to ${here.length}, or set the whole list.`,
      );
    }
    path.push(Array.isArray(here) ? Number(key) : key);
  }
  return path;
}

/** The last word is taken for the value. So where the value is left out, a key stands in place of a map. */
function explained(error: unknown, keys: readonly string[], value: unknown): unknown {
  if (!(error instanceof InputError) || typeof value !== 'string') return error;
  if (!error.problems.some((problem) => factsOf(problem).lacksKeys)) return error;
  const [first, ...inner] = [...keys.slice(keys[0] === 'interface' ? 2 : 0), value];
  const setting = first === 'services' || first === 'systems' ? inner[0] : first;
  return new StepError(
    `the value is missing. \`${keys.at(-1)}\` takes a key and a value, but only \`${value}\` follows it. ` +
      `Write \`set ${keys.join(' ')} KEY VALUE\`. \`help key ${setting}\` says what they may be.`,
  );
}

async function set({ world, node, args, origin }: NodeContext): Promise<void> {
  const [first, ...rest] = [...args.list('KEY'), args.text('VALUE')];
  const words = [first, ...withMasksJoined(rest)];
  const keys = words.slice(0, -1);
  const value = valueOf(words.at(-1)!, keys);
  try {
    await world.edit(() => [{ path: pathOf(world, node.name, keys), value }], origin);
  } catch (error) {
    throw explained(error, keys, value);
  }
  world.sim.trace.emit(node.name, CONFIGURED, `set ${words.join(' ')}`);
}

async function unset({ world, node, args, origin }: NodeContext): Promise<void> {
  const keys = withMasksJoined(args.list('KEY'));
  await world.edit(({ document }) => {
    const path = pathOf(world, node.name, keys);
    if (valueAt(document, path) === undefined)
      throw new StepError(`\`${keys.join(' ')}\` is not set on ${node.name}`);
    return [{ path, value: undefined }];
  }, origin);
  world.sim.trace.emit(node.name, CONFIGURED, `unset ${keys.join(' ')}`);
}

/** Without a VALUE, the key is removed. */
async function setSystem({ world, args, origin }: LabContext): Promise<void> {
  const keys = args.list('KEY');
  const written = args.optional('VALUE');
  const value = written === undefined ? undefined : valueOf(written, keys);
  try {
    await world.edit(({ document }) => {
      const path = descend(document, ['systems'], keys);
      if (value === undefined && valueAt(document, path) === undefined)
        throw new StepError(`\`systems ${keys.join(' ')}\` is not set`);
      return [{ path, value }];
    }, origin);
  } catch (error) {
    throw explained(error, ['systems', ...keys], value);
  }
}

async function setLink({ world, args, origin }: LabContext): Promise<{ warning: string } | undefined> {
  const { name } = world.segment(args.text('NAME'));
  const written = args.list('KEY=VALUE').join(' ');
  // A value may have a space in it, as in `delay=20 ms`.
  const changes = written
    .replace(/\s*=\s*/g, '=')
    .split(/\s+(?=[^\s=]+=)/)
    .map((change) => {
      const [, key, value] = /^([^\s=]+)=(.+)$/.exec(change) ?? [];
      if (!key) throw new StepError(`expected KEY=VALUE, as in \`loss=10%\`, not \`${change}\``);
      const keys = key.split('.');
      return { keys, value: valueOf(value, keys) };
    });
  await world.edit(({ segments }) => {
    const { path } = segments.get(name)!;
    return changes.map(({ keys, value }) => ({ path: [...path, ...keys], value }));
  }, origin);
  world.sim.trace.emit(name, CONFIGURED, `set ${written}`);
  const warning = changes.map(({ keys, value }) => shareWarning(keys.join('.'), value)).find(Boolean);
  return warning === undefined ? undefined : { warning };
}

export const configuration: Feature = {
  name: 'configuration',
  commands: [
    nodeCommand({
      usage: 'set KEY... VALUE',
      summary: "change the running configuration, by the file's own keys",
      example: 'r1: set routes 10.0.2.0/24 r2',
      run: set,
    }),
    nodeCommand({
      usage: 'unset KEY...',
      summary: 'remove a key from the running configuration',
      example: 'r1: unset routes 10.0.2.0/24',
      run: unset,
    }),
    labCommand({
      usage: 'set systems KEY... VALUE',
      summary: 'change a system that spans hosts',
      example: 'set systems dns names www.example.com web',
      run: setSystem,
    }),
    labCommand({
      usage: 'unset systems KEY...',
      summary: 'remove a key from a system',
      example: 'unset systems dns names www.example.com',
      run: setSystem,
    }),
    labCommand({
      usage: 'link NAME set KEY=VALUE...',
      summary: "change a segment's properties",
      example: 'link west-east set delay=50ms loss=1%',
      rehearse: (args, plan) => namedSegment(args.text('NAME'), plan),
      run: setLink,
    }),
  ],
};
