// From keepalived.conf's `vrrp_instance` blocks to virtual routers, as keepalived.conf(5) describes them.
import { type Edit, setRow } from '../../feature/config.ts';
import type { Call, Skip } from '../../feature/utility.ts';
import {
  ROUTER_DEFAULTS,
  routerKey,
  type RouterRow,
  type Tracked,
  VIRTUAL_ROUTERS,
  type VirtualAddress,
} from '../../protocols/vrrp/tables.ts';
import { parseAddress, parseCidr } from '../../wire/address.ts';
import { PASSWORD_SIZE } from '../../wire/vrrp.ts';
import type { Statement } from './blocks.ts';

/** Mail, logging, the daemon's own process, and how often a gratuitous ARP is repeated. */
const HARMLESS =
  /^(state|debug|router_id|(vrrp_)?(garp|gna)_.*|smtp_.*|notification_email.*|(vrrp_)?skip_check_adv_addr|vmac_xmit_base|enable_script_security|script_user|max_auto_priority|log_.*)$/;

type Fields = Partial<RouterRow>;

function valueIn(words: readonly string[], keyword: string): string | undefined {
  return words.includes(keyword) ? words[words.indexOf(keyword) + 1] : undefined;
}

/** keepalived also tracks the device of each virtual address, since it could not add the address there. */
function withAddressDevices(instance: Statement, tracked: readonly Tracked[] = []): Tracked[] {
  const devices = instance.block
    .filter(({ words }) => words[0] === 'virtual_ipaddress')
    .flatMap(({ block }) => block)
    .filter(({ words }) => !words.includes('no_track'))
    .flatMap(({ words }) => valueIn(words, 'dev') ?? [])
    .filter((dev) => !tracked.some((each) => each.dev === dev));
  return [...tracked, ...devices.map((dev) => ({ dev, weight: 0 }))];
}

export class InstanceReader {
  private defaults: Fields = { version: 2 };

  constructor(private readonly call: Call) {}

  /** Undefined if keepalived would not start. */
  read(statements: readonly Statement[]): Edit[] | undefined {
    const instances: Statement[] = [];
    for (const statement of statements) {
      if (statement.words[0] === 'vrrp_instance') instances.push(statement);
      else if (statement.words[0] === 'global_defs') statement.block.forEach((each) => this.global(each));
      else this.leaveOut(statement);
    }
    const edits = instances.map((instance) => this.instance(instance));
    return edits.includes(undefined) ? undefined : (edits as Edit[]);
  }

  private skip({ origin }: Statement, kind: Skip['kind'], message: string, halts?: string): undefined {
    this.call.skip({ origin, kind, message, halts });
    return undefined;
  }

  private leaveOut(statement: Statement): undefined {
    const [keyword] = statement.words;
    return HARMLESS.test(keyword)
      ? undefined
      : this.skip(statement, 'lacking', `keepalived's \`${keyword}\` is not emulated`);
  }

  private number(statement: Statement, least: number, most: number, scale = 1): number | undefined {
    const [keyword, word] = statement.words;
    const value = Math.round(Number(word) * scale);
    if (value >= least && value <= most) return value;
    return this.skip(statement, 'refused', `\`${keyword}\` must be from ${least / scale} to ${most / scale}`);
  }

  private version(statement: Statement): Fields {
    return { version: this.number(statement, 2, 3) === 3 ? 3 : 2 };
  }

  private global(statement: Statement): void {
    const [keyword] = statement.words;
    if (keyword === 'vrrp_version') Object.assign(this.defaults, this.version(statement));
    else if (keyword === 'vrrp_strict') Object.assign(this.defaults, { accept: false });
    else this.leaveOut(statement);
  }

  private address(statement: Statement): VirtualAddress | undefined {
    const [word] = statement.words;
    const cidr = parseCidr(word.includes('/') ? word : `${word}/32`);
    if (cidr) return { ...cidr, dev: valueIn(statement.words, 'dev') };
    return word.includes(':')
      ? this.skip(statement, 'lacking', 'IPv6 is not emulated')
      : this.skip(statement, 'refused', `VRRP parsed invalid IP ${word}`);
  }

  private tracked({ words }: Statement): Tracked {
    return { dev: words[0], weight: Math.trunc(Number(valueIn(words, 'weight'))) || 0 };
  }

  private password(statement: Statement): Fields | undefined {
    const words = statement.block.flatMap((each) => each.words);
    if (valueIn(words, 'auth_type') === 'AH')
      return this.skip(statement, 'lacking', "keepalived's `auth_type AH` is not emulated");
    const secret = valueIn(words, 'auth_pass');
    return { password: secret && Buffer.from(secret).toString('latin1', 0, PASSWORD_SIZE) };
  }

  private option(statement: Statement): Fields | undefined {
    const { words, block } = statement;
    switch (words[0]) {
      case 'interface':
        return { dev: words[1] };
      case 'virtual_router_id':
        return { id: this.number(statement, 1, 255) };
      case 'priority':
        return { priority: this.number(statement, 1, 255) ?? ROUTER_DEFAULTS.priority };
      case 'advert_int':
        return { centiseconds: this.number(statement, 1, 4095, 100) ?? ROUTER_DEFAULTS.centiseconds };
      case 'version':
        return this.version(statement);
      case 'preempt':
      case 'nopreempt':
        return { preempt: words[0] === 'preempt' };
      case 'accept':
      case 'no_accept':
        return { accept: words[0] === 'accept' };
      case 'use_vmac':
        return { mac: 'virtual' };
      case 'authentication':
        return this.password(statement);
      case 'virtual_ipaddress':
        return { addresses: block.flatMap((each) => this.address(each) ?? []) };
      case 'track_interface':
        return { tracked: block.map((each) => this.tracked(each)) };
      case 'unicast_peer':
        return { peers: block.flatMap((each) => this.address(each)?.address ?? []) };
      case 'unicast_src_ip':
        return this.call.kernel.interfaces.some(({ address }) => address === parseAddress(words[1] ?? ''))
          ? undefined
          : this.leaveOut(statement);
      default:
        return this.leaveOut(statement);
    }
  }

  private instance(statement: Statement): Edit | undefined {
    const [, instance = ''] = statement.words;
    const fields: Fields = { ...this.defaults };
    for (const each of statement.block) Object.assign(fields, this.option(each));
    Object.assign(fields, { tracked: withAddressDevices(statement, fields.tracked) });
    const { dev, id } = fields;
    const fail = (fault: string): undefined =>
      this.skip(statement, 'refused', `(${instance}) ${fault}, so keepalived does not start`, 'keepalived');
    if (id === undefined) return fail('the virtual router id must be set');
    if (dev === undefined || !this.call.kernel.interface(dev))
      return fail(`interface ${dev ?? 'is not set, or'} does not exist`);
    const row: RouterRow = { ...ROUTER_DEFAULTS, addresses: [], mac: 'own', ...fields, dev, id, instance };
    if (row.addresses.length === 0) return fail('no VIP is specified');
    // `nopreempt` holds only for one that starts as a backup, and version 2 counts in whole seconds.
    const startsAsMaster = statement.block.some(({ words }) => words[0] === 'state' && words[1] === 'MASTER');
    const centiseconds =
      row.version === 2 ? Math.max(1, Math.round(row.centiseconds / 100)) * 100 : row.centiseconds;
    const preempt = row.preempt || startsAsMaster;
    return setRow(VIRTUAL_ROUTERS, routerKey(row), { ...row, centiseconds, preempt }, statement.origin);
  }
}
