// iproute2's `ip`: its options, and the way to each object's verbs.
import { DEVICES } from '../../../feature/tables/devices.ts';
import { type Call, NotEmulated, Refused, type Utility } from '../../../feature/utility.ts';
import { address } from './address.ts';
import { link } from './link.ts';
import { neighbor } from './neighbor.ts';
import type { IpObject, Options } from './request.ts';
import { route } from './route.ts';
import { tunnel } from './tunnel.ts';
import { expand, USAGE_STATUS, Words } from './words.ts';

const OBJECTS: Readonly<Record<string, IpObject | undefined>> = { address, route, link, neighbor, tunnel };

/** All of iproute2's, in the order that settles abbreviations. */
// prettier-ignore
const OBJECT_NAMES = [
  'address', 'addrlabel', 'maddress', 'route', 'rule', 'neighbor', 'neighbour', 'ntable', 'link', 'l2tp', 'fou', 'ila',
  'macsec', 'tunnel', 'tunl', 'tuntap', 'tap', 'token', 'tcp_metrics', 'monitor', 'xfrm', 'mroute', 'mrule', 'netns',
  'netconf', 'vrf', 'sr', 'nexthop', 'mptcp', 'ioam', 'help', 'stats',
];

// prettier-ignore
const OPTION_NAMES = [
  'loops', 'family', '4', '6', '0', 'human-readable', 'iec', 'stats', 'statistics', 'details', 'resolve', 'oneline',
  'timestamp', 'Version', 'force', 'batch', 'brief', 'json', 'pretty', 'color', 'help', 'netns', 'Numeric', 'all',
] as const;

const USAGE = `Usage: ip [ OPTIONS ] OBJECT { COMMAND | help }
       ip [ -force ] -batch filename
where  OBJECT := { address | link | neighbor | route | tunnel }
       OPTIONS := { -s[tatistics] | -d[etails] | -j[son] | -p[retty] | -4 | -6 | -0 |
                    -br[ief] | -o[neline] | -c[olor] }`;

interface Invocation extends Options {
  batch?: string;
  force?: boolean;
}

function familyNamed(name: string): Options['family'] {
  if (name === 'inet' || name === 'inet6' || name === 'link') return name;
  throw new NotEmulated(`\`ip -family ${name}\``);
}

function readOptions(words: Words): Invocation {
  const options: Invocation = {};
  while (words.peek()?.startsWith('-')) {
    const word = words.next();
    const name = expand(word.replace(/^--?|=(?:always|auto|never)$/g, ''), OPTION_NAMES);
    if (name === undefined) throw new Refused(`Option "${word}" is unknown, try "ip -help".`, USAGE_STATUS);
    if (name === 'help') throw new Refused(USAGE, USAGE_STATUS);
    if (name === 'netns' || name === 'Version') throw new NotEmulated(`\`ip -${name}\``);
    if (name === 'family') options.family = familyNamed(words.next());
    else if (name === '4' || name === '6' || name === '0')
      options.family = familyNamed({ 4: 'inet', 6: 'inet6', 0: 'link' }[name]);
    else if (name === 'batch') options.batch = words.next();
    else if (name === 'loops') words.next();
    else Object.assign(options, { [name === 'statistics' ? 'stats' : name]: true });
  }
  return options;
}

function objectNamed(word: string): [name: string | undefined, object: IpObject | undefined] {
  const name = expand(word, OBJECT_NAMES)?.replace('neighbour', 'neighbor').replace('tunl', 'tunnel');
  return [name, name === undefined ? undefined : OBJECTS[name]];
}

function runCommand(call: Call, words: Words, options: Options): void {
  if (options.family === 'inet' || options.family === 'inet6')
    words.family = options.family === 'inet' ? 4 : 6;
  const word = words.done ? 'help' : words.next();
  const [name, object] = objectNamed(word);
  if (name === undefined) throw new Refused(`Object "${word}" is unknown, try "ip help".`);
  if (name === 'help') throw new Refused(USAGE, USAGE_STATUS);
  if (!object) throw new NotEmulated(`\`ip ${name}\``);
  const written = words.done ? 'show' : words.next();
  const verb = expand(written, [...Object.keys(object.verbs), 'help']);
  if (verb === 'help') throw new Refused(object.usage, USAGE_STATUS);
  if (verb === undefined)
    throw new Refused(`Command "${written}" is unknown, try "ip ${name} help".`, USAGE_STATUS);
  object.verbs[verb]({ call, words, options });
}

function runBatch(call: Call, path: string, options: Invocation): number {
  const file = path === '-' ? { text: call.input, originOf: () => call.origin } : call.readFile(path);
  if (!file) throw new Refused(`Cannot open file "${path}" for reading: No such file or directory`);
  let status = 0;
  for (const [index, line] of file.text.split('\n').entries()) {
    const words = line.split('#')[0].match(/\S+/g);
    if (!words) continue;
    const origin = file.originOf(index + 1);
    try {
      runCommand(Object.create(call, { origin: { value: origin } }) as Call, new Words(words), options);
    } catch (error) {
      if (error instanceof NotEmulated) {
        call.skip({ origin, kind: 'lacking', message: `${error.message} is not emulated` });
        continue;
      }
      if (!(error instanceof Refused)) throw error;
      const message = `${error.message}\nCommand failed ${path}:${index + 1}`;
      if (!options.force) throw new Refused(message);
      call.skip({ origin, kind: 'refused', message, words });
      status = 1;
    }
  }
  return status;
}

export const ip: Utility = {
  names: ['ip'],
  summary: 'show and change addresses, links, routes and neighbours',
  example: 'r1: ip route add 10.0.2.0/24 via 10.0.0.2',
  onlyConfigures: true,
  run(call) {
    const words = new Words(call.args);
    const options = readOptions(words);
    return options.batch === undefined
      ? runCommand(call, words, options)
      : runBatch(call, options.batch, options);
  },
  complete(args, { config }) {
    const [object, verb] = args.filter((word) => !word.startsWith('-'));
    if (object === undefined) return Object.keys(OBJECTS);
    if (verb === undefined) return Object.keys(objectNamed(object)[1]?.verbs ?? {});
    const devices = [...config.rows(DEVICES).keys()];
    return args.at(-1) === 'dev' ? devices : ['dev', 'via', 'up', 'down', 'default', ...devices];
  },
};
