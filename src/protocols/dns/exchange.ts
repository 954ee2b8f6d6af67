// One question to one server, for the stub, the resolver, a secondary and dig.
import type { Random } from '../../sim/random.ts';
import type { Scope } from '../../sim/scope.ts';
import { type Nanos, SECOND } from '../../sim/time.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { type Address, formatAddress } from '../../wire/address.ts';
import { type Decoded, decoded, malformed } from '../../wire/bytes.ts';
import {
  decodeDns,
  DNS_PORT,
  type DnsFlag,
  type DnsMessage,
  EDNS_UDP_SIZE,
  encodeDns,
  NO_RECORDS,
  OPCODE_QUERY,
  type Question,
} from '../../wire/dns/message.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import { DnsStream, withLength } from '../../wire/dns/stream.ts';

/** How long a TCP connection may bring nothing. */
export const TCP_IDLE: Nanos = 10 * SECOND;
export const SILENCE = 'did not answer';

export interface AskOptions {
  /** For the reply over UDP. */
  readonly timeout: Nanos;
  readonly flags?: readonly DnsFlag[];
  readonly opcode?: number;
  readonly tcp?: boolean;
  readonly edns?: boolean;
  /** Takes a truncated reply as it is, and does not ask again over TCP. */
  readonly keepTruncated?: boolean;
}

interface Received {
  readonly message: DnsMessage;
  readonly transport: 'udp' | 'tcp';
  readonly size: number;
}

/** A reason completes "10.0.0.53 ...". */
type Outcome = Decoded<Received>;

/** One stream for all of a node's queries, so that no two commands draw the same IDs. */
const streams = new WeakMap<Kernel, Random>();

export function randomOf(kernel: Kernel): Random {
  if (!streams.has(kernel)) streams.set(kernel, kernel.random('dns'));
  return streams.get(kernel)!;
}

/** Only an error may leave the question out (RFC 5452 §9.1). */
function isReplyTo(query: DnsMessage, reply: DnsMessage): boolean {
  if (!reply.response || reply.id !== query.id) return false;
  const echoed = reply.questions.at(0);
  if (!echoed) return reply.rcode !== 'NOERROR' && reply.rcode !== 'NXDOMAIN';
  return echoed.name === query.questions[0].name && echoed.type === query.questions[0].type;
}

/** A transfer starts with the SOA, and ends with it (RFC 5936 §2.2). */
function isWhole(records: readonly DnsRecord[]): boolean {
  return records.at(0)?.type !== 'SOA' || (records.length > 1 && records.at(-1)!.type === 'SOA');
}

type Finish = (outcome: Outcome) => void;

export class Asker {
  constructor(
    private readonly kernel: Kernel,
    private readonly scope: Scope,
  ) {}

  /** Each query has a random ID and a random port of its own (RFC 5452 §9.2). */
  async ask(server: Address, question: Question, options: AskOptions): Promise<Outcome> {
    const query: DnsMessage = {
      ...NO_RECORDS,
      id: randomOf(this.kernel).integer(0, 0xffff),
      response: false,
      opcode: options.opcode ?? OPCODE_QUERY,
      flags: options.flags ?? [],
      rcode: 'NOERROR',
      questions: [question],
      edns: options.edns === false ? undefined : { size: EDNS_UDP_SIZE, version: 0 },
    };
    if (!options.tcp && question.type !== 'AXFR') {
      const outcome = await this.attempt((scope, finish) =>
        this.overUdp(scope, server, query, options, finish),
      );
      if (!outcome.ok || !outcome.value.message.flags.includes('tc') || options.keepTruncated) return outcome;
    }
    return this.attempt((scope, finish) => this.overTcp(scope, server, query, finish));
  }

  private attempt(begin: (scope: Scope, finish: Finish) => void): Promise<Outcome> {
    const scope = this.scope.child();
    return this.scope.wait<Outcome>((finish) => begin(scope, finish)).finally(() => scope.close());
  }

  private overUdp(
    scope: Scope,
    server: Address,
    query: DnsMessage,
    options: AskOptions,
    finish: Finish,
  ): void {
    const timer = scope.after('dns query', options.timeout, () => finish(malformed(SILENCE)));
    scope.onClose(() => timer.stop());
    const socket = this.kernel.udp.bind(scope, {
      receive({ source, sourcePort, payload }) {
        if (source !== server || sourcePort !== DNS_PORT) return;
        const reply = decodeDns(payload);
        if (!reply.ok || !isReplyTo(query, reply.value)) return;
        finish(decoded({ message: reply.value, transport: 'udp', size: payload.length }));
      },
      error({ kind, from }) {
        if (kind === 'port unreachable') finish(malformed('runs no name server (port unreachable)'));
        else finish(malformed(`cannot be reached (${kind}, says ${formatAddress(from)})`));
      },
    });
    const failure = socket.send(server, DNS_PORT, encodeDns(query));
    if (failure) finish(malformed(`cannot be reached (${failure})`));
  }

  private overTcp(scope: Scope, server: Address, query: DnsMessage, finish: Finish): void {
    const timer = scope.after('dns query', TCP_IDLE, () => finish(malformed(`${SILENCE} over TCP`)));
    scope.onClose(() => timer.stop());
    const connection = this.kernel.tcp.connect(scope, { address: server, port: DNS_PORT });
    const stream = new DnsStream();
    const answer: DnsRecord[] = [];
    let first: DnsMessage | undefined;
    let size = 0;
    let outcome: Outcome | undefined;
    const take = (bytes: Uint8Array): void => {
      const reply = decodeDns(bytes);
      // The later messages of a transfer need not repeat the question.
      if (!reply.ok || (first ? reply.value.id !== query.id : !isReplyTo(query, reply.value))) {
        return finish(malformed('sent something else than the reply over TCP'));
      }
      first ??= reply.value;
      size += bytes.length;
      answer.push(...reply.value.answer);
      if (query.questions[0].type === 'AXFR' && !isWhole(answer)) return;
      outcome = decoded({ message: { ...first, answer }, transport: 'tcp', size });
      connection.end();
    };
    connection.handlers = {
      data(bytes) {
        timer.restart(TCP_IDLE);
        for (const message of stream.push(bytes)) take(message);
      },
      end: () => connection.end(),
      // Waiting for the close lets the connection end in good order, and not with a reset.
      closed: (error) =>
        finish(outcome ?? malformed(`gave no reply over TCP (${error ?? 'connection closed'})`)),
    };
    connection.write(withLength(encodeDns(query)));
  }
}
