// Turns a Kathará lab into an ordinary topology, whose nodes have `files` and `startup`.
import { basename, dirname, resolve } from 'node:path';
import { type Mapping, mappingOf, type Path } from '../../feature/document.ts';
import { IPV6_DISABLE, IPV6_FORWARD } from '../../feature/tables/ipv6-sysctls.ts';
import { addTo, groupBy } from '../../sim/group-by.ts';
import type { FileTree } from '../../text/file-tree.ts';
import { InputError, type Problem, refusal } from '../../text/problem.ts';
import { nearest, shellQuoted } from '../../text/words.ts';
import { MAX_PROBLEMS } from '../../topology/limits.ts';
import type { ForeignTopology, Place } from '../../topology/load.ts';
import { MAX_TEXT } from '../shell/limits.ts';
import { LAB_CONF, MAX_DEVICE_FILES, openLab, readTexts } from './folder.ts';
import { isTrue, type KatharaDevice, type LabConf, readLabConf, type Written } from './lab-conf.ts';
import { Hostlab } from './hostlab.ts';

const SHARED = 'shared';
const STARTUP = '.startup';
const IPV6_ADDRESS = /^[^#\n]*[\da-f]:[\da-f:]{0,40}\/\d/im;
const ROUTING_FILES = /^\/etc\/(frr|quagga|zebra)\//;
/** They ask for real interfaces, or for kinds of collision domain. */
const NOT_EMULATED = ['lab.ext', 'lab.link'];

function keyAndValue({ value }: Written): [string, string] {
  const at = value.indexOf('=');
  return at < 0 ? [value, ''] : [value.slice(0, at).trim(), value.slice(at + 1).trim()];
}

class Translation implements ForeignTopology {
  readonly file: string;
  readonly document: Mapping;
  readonly warnings: Problem[];
  readonly sources: readonly string[];
  private readonly texts: Map<string, string>;
  private readonly byFolder: ReadonlyMap<string, string[]>;
  private usesIpv6: boolean | undefined;
  private readonly places = new Map<string, Place>();
  private readonly hostlab: Hostlab;
  private placed = 0;

  constructor(
    private readonly tree: FileTree,
    private readonly conf: LabConf,
  ) {
    this.file = tree.nameOf(LAB_CONF);
    this.warnings = [...conf.problems];
    const isUsed = (path: string): boolean => {
      const owner = path.includes('/')
        ? path.split('/')[0]
        : path.endsWith(STARTUP) && basename(path, STARTUP);
      return owner === SHARED || conf.devices.has(owner || '');
    };
    const used = tree.paths.filter(isUsed);
    const own = readTexts(tree, used);
    this.hostlab = new Hostlab(own, tree.paths);
    const all = [...new Set([...used, ...this.hostlab.paths])];
    this.texts = all.length > used.length ? readTexts(tree, all) : own;
    this.sources = [LAB_CONF, ...all].map((path) => tree.nameOf(path));
    for (const [path, text] of this.texts) {
      if (text.length <= MAX_TEXT) continue;
      this.texts.delete(path);
      this.warn(path, `this file is left out, as it has more than ${MAX_TEXT} characters`);
    }
    this.byFolder = groupBy(
      [...this.texts.keys()].filter((path) => path.includes('/')),
      (path) => path.split('/')[0],
    );
    for (const path of tree.paths) if (!isUsed(path)) this.doubt(path);
    this.document = this.translate();
  }

  /** That of the longest part of the path that has one. */
  placeOf(path: Path): Place {
    for (let length = path.length; length > 0; length--) {
      const place = this.places.get(JSON.stringify(path.slice(0, length)));
      if (place) return place;
    }
    return { file: this.file, line: 1 };
  }

  private warn(path: string, message: string, more?: Pick<Problem, 'mayDiffer'>): void {
    this.warnings.push({ severity: 'warning', file: this.tree.nameOf(path), message, ...more });
  }

  private note(path: Path, line: number, file = LAB_CONF): void {
    this.places.set(JSON.stringify(path), { file: this.tree.nameOf(file), line });
  }

  /** A file that looks as if it were meant to count. */
  private doubt(path: string): void {
    const warn = (message: string): void => this.warn(path, message);
    if (NOT_EMULATED.includes(path))
      return this.warn(path, 'this file is not emulated, so results may differ', { mayDiffer: true });
    const [, name, ending] = /^([^/]+)\.startup(\.txt|\.sh)?$/i.exec(path) ?? [];
    if (name === undefined) return;
    if (ending || this.conf.devices.has(name))
      return warn(`this file is not run, because it must be called ${name}${STARTUP}`);
    const guess = nearest(name, this.conf.devices.keys());
    warn(
      `${LAB_CONF} has no device \`${name}\`, so this file is not run${guess ? `; did you mean \`${guess}\`?` : ''}`,
    );
  }

  private translate(): Mapping {
    const { about, devices } = this.conf;
    const nodes = { routers: new Map<string, unknown>(), hosts: new Map<string, unknown>() };
    for (const device of devices.values()) {
      const section = this.looksLikeRouter(device) ? 'routers' : 'hosts';
      nodes[section].set(device.name, this.node(device, [section, device.name]));
    }
    const shared = this.texts.get(SHARED + STARTUP);
    this.note(['startup'], 1, SHARED + STARTUP);
    return present([
      ['name', about.get('NAME') || basename(dirname(resolve(this.file))).replace(/\.zip$/i, '')],
      ['description', about.get('DESCRIPTION')],
      ['defaults', 'linux'],
      ['startup', shared],
      ['routers', mappingOf(nodes.routers)],
      ['hosts', mappingOf(nodes.hosts)],
      ['lans', this.lans()],
    ]);
  }

  /** Every device forwards. This only chooses how it is drawn. */
  private looksLikeRouter({ name, ports }: KatharaDevice): boolean {
    const files = this.byFolder.get(name) ?? [];
    return ports.size > 1 || files.some((path) => ROUTING_FILES.test(path.slice(name.length)));
  }

  private node({ name, line, options }: KatharaDevice, at: Path): Mapping {
    this.note(at, line);
    const chosen = (options.get('sysctl') ?? []).map((written) => {
      const [key, value] = keyAndValue(written);
      this.note([...at, 'sysctl', key], written.line);
      return [key, value] as const;
    });
    const sysctls = [...this.ipv6Switches(name, options), ...chosen];
    return present([
      ['sysctl', sysctls.length > 0 ? mappingOf(sysctls) : undefined],
      ['startup', this.startup(name, options, [...at, 'startup'])],
      ['files', this.files(name, [...at, 'files'])],
    ]);
  }

  /** Without `[ipv6]`, a device has IPv6 if any start-up file gives an IPv6 address. It then forwards. */
  private ipv6Switches(name: string, options: KatharaDevice['options']): [string, string][] {
    const givesAddress = (path: string): boolean => IPV6_ADDRESS.test(this.texts.get(path) ?? '');
    this.usesIpv6 ??= [SHARED, ...this.conf.devices.keys()].some((each) => givesAddress(each + STARTUP));
    const written = options.get('ipv6')?.at(-1)?.value;
    if (written === undefined ? this.usesIpv6 : isTrue(written))
      return [
        [IPV6_DISABLE, '0'],
        [IPV6_FORWARD, '1'],
      ];
    // Where nothing could turn it on, nothing need be said.
    return written !== undefined || this.byFolder.get(name)?.some(givesAddress) ? [[IPV6_DISABLE, '1']] : [];
  }

  /** Its variables, its own file, and then what `exec` adds. */
  private startup(name: string, options: KatharaDevice['options'], at: Path): string | string[] | undefined {
    const own = this.texts.get(name + STARTUP);
    const exported = (options.get('env') ?? []).map((written) => {
      const [variable, value] = keyAndValue(written);
      return { value: `export ${variable}=${shellQuoted(value)}`, line: written.line, file: LAB_CONF };
    });
    const parts = [
      ...exported,
      ...(own === undefined ? [] : [{ value: own, line: 1, file: name + STARTUP }]),
      ...(options.get('exec') ?? []).map((written) => ({ ...written, file: LAB_CONF })),
    ];
    for (const [index, { line, file }] of parts.entries())
      this.note(parts.length > 1 ? [...at, index] : at, line, file);
    return parts.length > 1 ? parts.map(({ value }) => value) : parts.at(0)?.value;
  }

  /** Kathará mounts `shared` as /shared. Netkit laid it over each root, as is still done with its system folders. */
  private files(name: string, at: Path): Mapping | undefined {
    const shared = this.byFolder.get(SHARED) ?? [];
    const laidOver = shared.filter((path) => /^shared\/(etc|var|usr|root)\//.test(path));
    const own = this.byFolder.get(name) ?? [];
    const sources = new Map([
      ...this.hostlab
        .namedIn([SHARED + STARTUP, name + STARTUP, ...shared, ...own])
        .filter((path) => this.texts.has(path))
        .map((path) => [`/hostlab/${path}`, path] as const),
      ...shared.map((path) => [`/${path}`, path] as const),
      ...[...laidOver, ...own].map((path) => [path.slice(path.indexOf('/')), path] as const),
    ]);
    this.placed += sources.size;
    if (this.placed > MAX_DEVICE_FILES)
      throw refusal(this.file, `its devices have more than the limit of ${MAX_DEVICE_FILES} files in all`);
    for (const [inside, path] of sources) this.note([...at, inside], 1, path);
    const files = Array.from(sources, ([inside, path]) => [inside, this.texts.get(path)] as const);
    return files.length > 0 ? mappingOf(files) : undefined;
  }

  private lans(): Mapping {
    const domains = new Map<string, { node: string; line: number; keys: Mapping }[]>();
    for (const { name: node, ports } of this.conf.devices.values()) {
      for (const [number, { domain, mac, line }] of ports) {
        const keys = present([
          ['dev', `eth${number}`],
          ['ip', 'none'],
          ['mac', mac],
        ]);
        addTo(domains, domain, { node, line, keys });
      }
    }
    const lans = Array.from(domains, ([domain, ports]) => {
      this.note(['lans', domain], ports[0].line);
      for (const [index, { line }] of ports.entries()) this.note(['lans', domain, 'members', index], line);
      const members = ports.map(({ node, keys }) => mappingOf([[node, keys]]));
      return [domain, { hub: true, members }] as const;
    });
    return mappingOf(lans);
  }
}

function present(entries: readonly (readonly [string, unknown])[]): Mapping {
  return mappingOf(entries.filter(([, value]) => value !== undefined));
}

/** Throws an InputError if `lab.conf` has errors. */
export function translateLab(tree: FileTree): ForeignTopology {
  const file = tree.nameOf(LAB_CONF);
  const text = readTexts(tree, [LAB_CONF]).get(LAB_CONF);
  if (text === undefined) throw refusal(file, 'the file is not text');
  const conf = readLabConf(text, file);
  const errors = conf.problems.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new InputError(errors.slice(0, MAX_PROBLEMS));
  return new Translation(tree, conf);
}

/** Undefined if the path is not a folder, a `lab.conf` or a zip. */
export function readKatharaLab(path: string): ForeignTopology | undefined {
  const tree = openLab(path);
  return tree && translateLab(tree);
}
