// The grammar of tcpdump's filters (pcap-filter(7)).
import { NotEmulated, Refused } from '../../feature/utility.ts';
import { type Address, bitsOf, parseMask, prefixOf } from '../../wire/address.ts';
import { ETHERNET_HEADER, etherType } from '../../wire/ethernet.ts';
import { packetProtocol } from '../../wire/ip.ts';
import { isTagged, MAX_VLAN, VLAN_TAG, vlanOf, withoutTag } from '../../wire/vlan.ts';
import { parseLinkAddress, parseSlashed, parseUnsigned } from '../iproute/values.ts';
import { PORT_NAMES } from '../iptables/names.ts';
import {
  type Direction,
  ETHERTYPES,
  hasMac,
  hasPort,
  headerOffset,
  inNetwork,
  IP_PROTOCOLS,
  isIp,
  isProtocol,
  isToGroup,
  type Test,
} from './primitives.ts';
import { isBpdu } from './stp.ts';

const MAX_TOKENS = 1000;
const TOKEN = /&&|\|\||[!<>=]=|[\da-f]*(?::[\da-f]*){2,}[\d./]*|\\?\w[\w./-]*|\S/gi;
const LACKING = ['mpls', 'rarp', 'gateway', 'inbound', 'outbound', 'protochain'];

// prettier-ignore
const CONSTANTS = new Map(Object.entries({
  tcpflags: 13, 'tcp-fin': 1, 'tcp-syn': 2, 'tcp-rst': 4, 'tcp-push': 8, 'tcp-ack': 16, 'tcp-urg': 32,
  icmptype: 0, icmpcode: 1, 'icmp-echoreply': 0, 'icmp-unreach': 3, 'icmp-redirect': 5, 'icmp-echo': 8, 'icmp-timxceed': 11,
  icmp6type: 0, icmp6code: 1, 'icmp6-echo': 128, 'icmp6-echoreply': 129, 'icmp6-routersolicit': 133, 'icmp6-routeradvert': 134,
  'icmp6-neighborsolicit': 135, 'icmp6-neighboradvert': 136, 'icmp6-redirect': 137,
}));
const PORTS = new Map(PORT_NAMES.all);

type Value = (frame: Uint8Array) => number;
type Operators<Result> = ReadonlyMap<string, (a: number, b: number) => Result>;

/** From the loosest to the tightest. */
const ARITHMETIC: readonly Operators<number>[] = [
  new Map([['|', (a, b) => a | b]]),
  new Map([['&', (a, b) => a & b]]),
  new Map([
    ['+', (a, b) => a + b],
    ['-', (a, b) => a - b],
  ]),
];
const RELATIONS: Operators<boolean> = new Map([
  ['=', (a, b) => a === b],
  ['==', (a, b) => a === b],
  ['!=', (a, b) => a !== b],
  ['<', (a, b) => a < b],
  ['<=', (a, b) => a <= b],
  ['>', (a, b) => a > b],
  ['>=', (a, b) => a >= b],
]);

function syntaxError(): Refused {
  return new Refused("tcpdump: can't parse filter expression: syntax error");
}

interface Qualifiers {
  readonly protocol?: string;
  readonly direction?: Direction;
  readonly type?: string;
}

class Parser {
  private position = 0;
  /** In `port 53 or 80`, the second number has the first one's. */
  private qualifiers: Qualifiers | undefined;
  /** All that is written after a `vlan` looks behind its tag. */
  private tags = 0;

  constructor(
    private readonly tokens: readonly string[],
    private readonly addressOf: (name: string) => Address | undefined,
  ) {}

  filter(): Test {
    const test = this.expression();
    if (this.position < this.tokens.length) throw syntaxError();
    return test;
  }

  private peek(ahead = 0): string {
    return this.tokens[this.position + ahead] ?? '';
  }

  private next(): string {
    if (this.position >= this.tokens.length) throw syntaxError();
    return this.tokens[this.position++];
  }

  private take(...words: string[]): string | undefined {
    return words.includes(this.peek()) ? this.next() : undefined;
  }

  private close<Inner>(inner: Inner, bracket: string): Inner {
    if (!this.take(bracket)) throw syntaxError();
    return inner;
  }

  private number(names: ReadonlyMap<string, number> = CONSTANTS, word = this.next()): number {
    const value = names.get(word.replace('\\', '')) ?? parseUnsigned(word);
    if (value === undefined) throw syntaxError();
    return value;
  }

  /** `and` and `or` bind equally, from the left. */
  private expression(): Test {
    let test = this.term();
    for (let word; (word = this.take('and', '&&', 'or', '||'));) {
      const [left, right] = [test, this.term()];
      test =
        word === 'and' || word === '&&'
          ? (frame) => left(frame) && right(frame)
          : (frame) => left(frame) || right(frame);
    }
    return test;
  }

  private term(): Test {
    if (this.take('not', '!')) {
      const inner = this.term();
      return (frame) => !inner(frame);
    }
    if (this.peek(1) === '[' || this.peek() === 'len' || this.opensValue())
      return this.behindTags(this.relation());
    if (this.take('(')) return this.close(this.expression(), ')');
    return this.take('vlan') ? this.vlan() : this.behindTags(this.primitive());
  }

  private vlan(): Test {
    const id = /^\d/.test(this.peek()) ? this.number() : undefined;
    if (id !== undefined && id > MAX_VLAN + 1)
      throw new Refused(`tcpdump: VLAN tag ${id} greater than maximum ${MAX_VLAN + 1}`);
    const test = this.behindTags((frame) => isTagged(frame) && (id === undefined || vlanOf(frame) === id));
    this.tags++;
    return test;
  }

  private behindTags(test: Test, tags = this.tags): Test {
    if (tags === 0) return test;
    const inner = this.behindTags(test, tags - 1);
    return (frame) => frame.length >= ETHERNET_HEADER + VLAN_TAG && inner(withoutTag(frame));
  }

  /** Whether a parenthesis comes that holds a number, as what follows its partner shows. */
  private opensValue(): boolean {
    let [ahead, depth] = [0, 0];
    do depth += Number(this.peek(ahead) === '(') - Number(this.peek(ahead++) === ')');
    while (depth > 0 && this.peek(ahead) !== '');
    return ahead > 1 && [RELATIONS, ...ARITHMETIC].some((operators) => operators.has(this.peek(ahead)));
  }

  private relation(): Test {
    const [left, holds] = [this.value(), RELATIONS.get(this.next())];
    if (!holds) throw syntaxError();
    const right = this.value();
    return (frame) => !Number.isNaN(left(frame) + right(frame)) && holds(left(frame), right(frame));
  }

  /** A value is NaN for a frame that lacks its bytes. */
  private value(level = 0): Value {
    if (level === ARITHMETIC.length) return this.operand();
    let value = this.value(level + 1);
    while (ARITHMETIC[level].has(this.peek())) {
      const [left, operate, right] = [value, ARITHMETIC[level].get(this.next())!, this.value(level + 1)];
      value = (frame) => {
        const [a, b] = [left(frame), right(frame)];
        return Number.isNaN(a + b) ? Number.NaN : operate(a, b) >>> 0;
      };
    }
    return value;
  }

  private operand(): Value {
    if (this.take('(')) return this.close(this.value(), ')');
    if (this.take('len')) return (frame) => frame.length;
    const protocol = this.protocol();
    if (protocol === undefined) {
      const constant = this.number();
      return () => constant;
    }
    this.close(protocol, '[');
    const offset = this.value();
    const size = this.close(this.take(':') ? this.number() : 1, ']');
    if (![1, 2, 4].includes(size)) throw new Refused('tcpdump: data size must be 1, 2, or 4');
    return (frame) => {
      const at = (headerOffset(protocol, frame) ?? Number.NaN) + offset(frame);
      return at + size <= frame.length
        ? frame.subarray(at, at + size).reduce((sum, byte) => sum * 256 + byte, 0)
        : Number.NaN;
    };
  }

  private protocol(): string | undefined {
    return this.take('ether', ...ETHERTYPES.keys(), ...IP_PROTOCOLS.keys());
  }

  private direction(): Direction | undefined {
    const first = this.take('src', 'dst') as Direction | undefined;
    if (!first || !['and', 'or'].includes(this.peek()) || !['src', 'dst'].includes(this.peek(1)))
      return first;
    return [this.next(), this.next()][0] === 'and' ? 'both' : 'either';
  }

  private primitive(): Test {
    if (LACKING.includes(this.peek())) throw new NotEmulated(`the filter \`${this.peek()}\``);
    if (this.take('stp')) return isBpdu;
    const bound = this.take('less', 'greater');
    if (bound) {
      const length = this.number();
      return (frame) => (bound === 'less' ? frame.length <= length : frame.length >= length);
    }
    const [protocol, direction] = [this.protocol(), this.direction()];
    const type = this.take('host', 'net', 'port', 'portrange', 'proto', 'broadcast', 'multicast');
    if (protocol && !direction && !type) return isProtocol(protocol);
    if (direction || type) this.qualifiers = { protocol, direction, type };
    if (!this.qualifiers) throw syntaxError();
    const [isOfProtocol, test] = [isProtocol(this.qualifiers.protocol), this.qualified(this.qualifiers)];
    return (frame) => isOfProtocol(frame) && test(frame);
  }

  private qualified({ protocol, direction = 'either', type = 'host' }: Qualifiers): Test {
    if (type === 'broadcast' || type === 'multicast') return isToGroup(type, protocol);
    if (type === 'proto') {
      const number = this.number(protocol === 'ether' ? ETHERTYPES : IP_PROTOCOLS);
      return (frame) =>
        protocol === 'ether' ? etherType(frame) === number : isIp(frame) && packetProtocol(frame) === number;
    }
    const word = this.next();
    if (type.startsWith('port')) {
      const [first, last = first] = word.split('-').map((port) => this.number(PORTS, port));
      return hasPort(direction, first, last);
    }
    if (protocol === 'ether') {
      const mac = parseLinkAddress(word);
      if (mac === undefined) throw new Refused(`tcpdump: unknown ether host '${word}'`);
      return hasMac(direction, mac);
    }
    const { address = this.addressOf(word), length } = parseSlashed(word) ?? {};
    if (address === undefined)
      throw new Refused(`tcpdump: unknown ${type === 'net' ? 'network' : 'host'} '${word}'`);
    const implied = /^[\d.]+$/.test(word) ? 8 * word.split('.').length : bitsOf(address);
    const bits = this.take('mask') ? parseMask(this.next()) : (length ?? implied);
    if (bits === undefined) throw syntaxError();
    return inNetwork(direction, prefixOf(address, bits));
  }
}

export function compileFilter(text: string, addressOf: (name: string) => Address | undefined): Test {
  const tokens = text.match(TOKEN) ?? [];
  if (tokens.length > MAX_TOKENS) throw new Refused(`tcpdump: a filter may have at most ${MAX_TOKENS} words`);
  return tokens.length === 0 ? () => true : new Parser(tokens, addressOf).filter();
}
