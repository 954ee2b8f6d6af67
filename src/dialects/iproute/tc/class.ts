// `tc class`, for the classes of `htb`.
import { type Call, NotEmulated, Refused } from '../../../feature/utility.ts';
import { Htb, HTB_DEPTH, type HtbClass } from '../../../net/qdisc/htb.ts';
import type { Qdisc } from '../../../net/qdisc/qdisc.ts';
import type { HtbClassSettings, HtbSettings } from '../../../net/qdisc/settings.ts';
import { type Place, withHandle } from '../../../net/qdisc/tree.ts';
import type { Nanos } from '../../../sim/time.ts';
import type { Device } from '../../../stack/devices/device.ts';
import { spaced } from '../../../text/words.ts';
import { USAGE_STATUS, type Words, wrongArgument } from '../ip/words.ts';
import { KernelError } from '../kernel/errors.ts';
import { readHtbClass } from './htb.ts';
import { graft, readSelector, rootOn, type Selector } from './qdisc.ts';
import { countLines } from './show.ts';
import { type ClassId, formatClassId, formatRate, formatSize, parseClassId } from './units.ts';

const MOST_CLASSES = 1024;
/** Linux counts tokens in these. */
const TICK: Nanos = 64;

interface Request extends Selector {
  id?: ClassId;
}

interface Found {
  readonly device: Device;
  readonly settings: HtbSettings;
  readonly place: Place;
  readonly minor: number;
  readonly parent: number;
  /** Of the class, or -1 if there is none yet. */
  readonly index: number;
}

function readRequest(call: Call, words: Words): Request {
  const request: Request = {};
  for (;;) {
    if (words.take('classid')) {
      const word = words.next();
      request.id = parseClassId(word);
      if (!request.id) throw wrongArgument(word, 'invalid class ID');
    } else if (!readSelector(call, words, request)) {
      return request;
    }
  }
}

function find(call: Call, { device, parent, id }: Request): Found {
  if (!device) throw new KernelError('ENODEV');
  const above = typeof parent === 'object' ? parent : undefined;
  if (!id?.minor || (id.handle && above?.handle && id.handle !== above.handle))
    throw new KernelError('EINVAL');
  const root = rootOn(call, device);
  const owner = withHandle(root, id.handle || above?.handle || root?.handle || 0);
  if (!owner) throw new KernelError('ENOENT');
  const { settings, place } = owner;
  if (settings.kind !== 'htb') throw new NotEmulated(`\`tc class\` for \`${settings.kind}\``);
  const index = settings.classes.findIndex((each) => each?.minor === id.minor);
  return { device, settings, place, minor: id.minor, parent: above?.minor ?? 0, index };
}

/** The class and its ancestors. */
function lineOf(settings: HtbSettings, minor: number): HtbClassSettings[] {
  const found = settings.classes.find((each) => each?.minor === minor);
  return found ? [found, ...lineOf(settings, found.parent)] : [];
}

/** As in Linux, a class whose parent does not exist stands at the top. A parent loses its queue. */
function withNewClass(settings: HtbSettings, wanted: HtbClassSettings): HtbSettings {
  const ancestors = lineOf(settings, wanted.parent);
  if (ancestors.length >= HTB_DEPTH) throw new KernelError('EINVAL', 'tree is too deep');
  const classes = [...settings.classes];
  const children = settings.children.map((child, index) =>
    classes[index]?.minor === wanted.parent ? undefined : child,
  );
  const index = [...classes, undefined].indexOf(undefined);
  if (index === MOST_CLASSES) throw new Refused(`a queue has at most ${MOST_CLASSES} classes`);
  classes[index] = { ...wanted, parent: ancestors.at(0)?.minor ?? 0 };
  children[index] = undefined;
  return { ...settings, classes, children };
}

export function modifyClass(call: Call, words: Words, verb: 'add' | 'change' | 'replace'): void {
  const request = readRequest(call, words);
  const kind = words.next();
  if (kind !== 'htb') throw new NotEmulated(`\`tc class\` for \`${kind}\``);
  const { device, settings, place, minor, parent, index } = find(call, request);
  const wanted = { ...readHtbClass(words, settings), minor, parent };
  if (index < 0 && verb === 'change') throw new KernelError('ENOENT');
  if (index < 0) return graft(call, device, place, withNewClass(settings, wanted));
  if (verb === 'add') throw new KernelError('EEXIST');
  const classes = settings.classes.with(index, { ...wanted, parent: settings.classes[index]!.parent });
  graft(call, device, place, { ...settings, classes });
}

export function deleteClass(call: Call, words: Words): void {
  const { device, settings, place, minor, index } = find(call, readRequest(call, words));
  const { classes, children, filters = [] } = settings;
  if (index < 0) throw new KernelError('ENOENT');
  if (classes.some((each) => each?.parent === minor) || filters.some((each) => each.minor === minor))
    throw new KernelError('EBUSY', 'HTB class in use');
  graft(call, device, place, {
    ...settings,
    classes: classes.with(index, undefined),
    children: children.with(index, undefined),
  });
}

function htbsIn(qdisc: Qdisc): Htb[] {
  return [...(qdisc instanceof Htb ? [qdisc] : []), ...qdisc.children.flatMap(htbsIn)];
}

function headingOf(
  { settings: { handle = 0, children } }: Htb,
  { settings, index, isLeaf }: HtbClass,
): string {
  const { minor, parent, priority, assured, ceiling } = settings;
  const leaf = children[index]?.handle;
  return spaced(
    `class htb ${formatClassId({ handle, minor })}`,
    parent === 0 ? 'root' : `parent ${formatClassId({ handle, minor: parent })}`,
    leaf !== undefined && `leaf ${leaf.toString(16)}:`,
    isLeaf && `prio ${priority}`,
    `rate ${formatRate(assured.rate)} ceil ${formatRate(ceiling.rate)}`,
    `burst ${formatSize(assured.burst)} cburst ${formatSize(ceiling.burst)} `,
  );
}

function statisticsOf({ children, now }: Htb, shown: HtbClass): string[] {
  const { settings, sentBytes, sentPackets, lent, borrowed } = shown;
  const { drops, bytes, length } = children[shown.index];
  const tokens = Math.floor(shown.tokens.credit(settings.assured, now) / TICK);
  const ceilingTokens = Math.floor(shown.ceilingTokens.credit(settings.ceiling, now) / TICK);
  return [
    ...countLines({ sentBytes, sentPackets, drops, overlimits: shown.overlimits, bytes, length }),
    ` lended: ${lent} borrowed: ${borrowed} giants: 0`,
    ` tokens: ${tokens} ctokens: ${ceilingTokens}\n`,
  ];
}

export function showClasses(call: Call, words: Words, withStatistics: boolean): void {
  const { device, id } = readRequest(call, words);
  if (!words.done) throw new Refused(`What is "${words.next()}"? Try "tc class help".`, USAGE_STATUS);
  const root = device?.link.scheduler?.root;
  for (const qdisc of root ? htbsIn(root) : []) {
    for (const [minor, shown] of qdisc.classes) {
      if (id && (id.minor !== minor || (id.handle && id.handle !== qdisc.settings.handle))) continue;
      const lines = [headingOf(qdisc, shown), ...(withStatistics ? statisticsOf(qdisc, shown) : [])];
      call.print(`${lines.join('\n')}\n`);
    }
  }
}
