// `lab.conf`: a lab's devices, the collision domains that their ports are on, and their options.
import { addTo } from '../../sim/group-by.ts';
import type { Problem } from '../../text/problem.ts';
import { nearest } from '../../text/words.ts';
import { parseMac } from '../../wire/ethernet.ts';

export interface Written {
  readonly value: string;
  readonly line: number;
}

interface KatharaPort {
  readonly domain: string;
  readonly mac: string | undefined;
  readonly line: number;
}

export interface KatharaDevice {
  readonly name: string;
  readonly line: number;
  /** By their numbers: 0 is eth0. */
  readonly ports: Map<number, KatharaPort>;
  readonly options: Map<string, Written[]>;
}

export interface LabConf {
  /** `NAME` for `LAB_NAME`, and so on. */
  readonly about: Map<string, string>;
  readonly devices: Map<string, KatharaDevice>;
  readonly problems: Problem[];
}

const EMULATED = ['sysctl', 'exec', 'env', 'ipv6', 'image', 'bridged'];
/** They set up a container or a terminal, or Netkit's virtual machine. */
// prettier-ignore
const WITHOUT_EFFECT = [
  'mem', 'cpus', 'port', 'shell', 'num_terms', 'ulimit', 'privileged', 'volume', 'entrypoint', 'args',
  'M', 'con0', 'con1', 'append', 'kernel', 'k', 'model-fs', 'm', 'filesystem', 'f', 'hostlab', 'hostwd', 'xterm',
];
const RESERVED_NAMES = ['shared', '_test'];

const DEVICE_LINE = /^([\w.-]+)\s*\[\s*([\w-]+)\s*\]\s*=\s*(.*)$/;
const LAB_LINE = /^(LAB_\w+|machines)\s*=\s*(.*)$/;

/** Without its quotes, or a comment after it. */
function valueOf(written: string): string | undefined {
  const [, , quoted] = /^(["'])(.*?)\1\s*(?:#.*)?$/.exec(written) ?? [];
  if (quoted !== undefined) return quoted;
  return /^["'“”‘’]/.test(written) ? undefined : written.replace(/\s#.*/, '').trim();
}

class LabConfReader implements LabConf {
  readonly about = new Map<string, string>();
  readonly devices = new Map<string, KatharaDevice>();
  readonly problems: Problem[] = [];

  constructor(private readonly file: string) {}

  read(text: string, line: number): void {
    if (text === '' || text.startsWith('#')) return;
    const [, key, about] = LAB_LINE.exec(text) ?? [];
    if (key === 'machines') {
      for (const name of valueOf(about)?.match(/[\w.-]+/g) ?? []) this.device(name, line);
      return;
    }
    if (key)
      return void this.about.set(key.slice('LAB_'.length), valueOf(about) ?? about.replaceAll('"', ''));
    const [, name, option, written] = DEVICE_LINE.exec(text) ?? [];
    if (!name)
      return this.report(
        'error',
        line,
        `expected DEVICE[PORT]=DOMAIN or DEVICE[OPTION]=VALUE, not \`${text}\``,
      );
    const value = valueOf(written);
    if (!value)
      return this.report(
        'error',
        line,
        `expected a value, bare or in plain quotes, after \`${name}[${option}]=\``,
      );
    const device = this.device(name, line);
    const [, port] = /^(?:eth)?(\d{1,4})$/.exec(option) ?? [];
    if (port) this.addPort(device, Number(port), value, line);
    else this.addOption(device, option, value, line);
  }

  finish(): void {
    if (this.devices.size === 0) this.report('error', 1, 'the lab has no devices');
    for (const { name, ports } of this.devices.values()) {
      const [number, port] = [...ports].find(([each]) => each > 0 && !ports.has(each - 1)) ?? [];
      if (!port) continue;
      this.report(
        'warning',
        port.line,
        `${name} has eth${number} but no eth${number! - 1}, which Kathará would refuse`,
      );
    }
  }

  private device(name: string, line: number): KatharaDevice {
    if (RESERVED_NAMES.includes(name))
      this.report('error', line, `\`${name}\` is reserved, and cannot name a device`);
    if (!this.devices.has(name)) this.devices.set(name, { name, line, ports: new Map(), options: new Map() });
    return this.devices.get(name)!;
  }

  private addPort({ name, ports }: KatharaDevice, number: number, value: string, line: number): void {
    const isTap = value.startsWith('tap,');
    const [domain, mac, ...rest] = isTap ? [`tap_${name}`] : value.split('/');
    const twin = ports.get(number);
    if (isTap)
      this.report(
        'warning',
        line,
        `a tap to the real machine is not emulated, so eth${number} leads nowhere`,
      );
    if (!/^[\p{L}\p{N}_.-]+$/u.test(domain)) {
      this.report('error', line, `\`${domain}\` cannot name a collision domain. Use letters, digits and _`);
    } else if (rest.length > 0 || (mac !== undefined && parseMac(mac) === undefined)) {
      this.report(
        'error',
        line,
        `expected DOMAIN or DOMAIN/MAC, as in A/02:00:00:00:00:01, not \`${value}\``,
      );
    } else if (twin && twin.domain !== domain) {
      this.report(
        'error',
        line,
        `eth${number} of ${name} is already on \`${twin.domain}\`, by line ${twin.line}`,
      );
    } else {
      ports.set(number, { domain, mac, line });
    }
  }

  private addOption({ name, options }: KatharaDevice, option: string, value: string, line: number): void {
    if (option === 'bridged' && isTrue(value)) {
      const message = `${name} gets no port to the real network, so results may differ`;
      this.problems.push({ severity: 'warning', message, file: this.file, line, mayDiffer: true });
    }
    if (option === 'sysctl' && !/^[\w./-]+\s*=\s*\S/.test(value)) {
      return this.report('error', line, `expected KEY=VALUE, as in net.ipv4.ip_forward=0, not \`${value}\``);
    }
    if (EMULATED.includes(option)) {
      addTo(options, option, { value, line });
    } else if (!WITHOUT_EFFECT.includes(option)) {
      const guess = nearest(option, EMULATED);
      this.report(
        'warning',
        line,
        `no option \`${option}\`${guess ? `; did you mean \`${guess}\`?` : ', so it is skipped'}`,
      );
    }
  }

  private report(severity: Problem['severity'], line: number, message: string): void {
    this.problems.push({ severity, message, file: this.file, line });
  }
}

export function isTrue(value: string): boolean {
  return /^(true|t|yes|y|1|on)$/i.test(value);
}

export function readLabConf(text: string, file: string): LabConf {
  const reader = new LabConfReader(file);
  for (const [index, line] of text.split('\n').entries()) reader.read(line.trim(), index + 1);
  reader.finish();
  return reader;
}
