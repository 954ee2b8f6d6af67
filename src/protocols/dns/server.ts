// A name server: it finds the view for each query, sees whether the client may ask, and answers.
import type { Daemon, DaemonContext } from '../../feature/feature.ts';
import type { Nanos } from '../../sim/time.ts';
import { type Address, type Family, familyOf, formatAddress } from '../../wire/address.ts';
import {
  type DnsFlag,
  type DnsMessage,
  EDNS_UDP_SIZE,
  EXTENDED_ERROR,
  NO_RECORDS,
  OPCODE_NOTIFY,
  OPCODE_QUERY,
} from '../../wire/dns/message.ts';
import type { DnsRecord } from '../../wire/dns/record.ts';
import { type AddressMatch, allows } from './address-match.ts';
import { failure, type Reply } from './authority.ts';
import { listen, type Request } from './listener.ts';
import type { Resolver } from './resolver.ts';
import { Rotation } from './rotation.ts';
import { View, type ViewConfig } from './view.ts';
import type { Zone } from './zone.ts';

/** Of a transfer's messages. Names further in than this could not be pointed to. */
const TRANSFER_MESSAGE = 16_000;
/** No record takes more on the wire than this, beside the length of its name and data as text. */
const RECORD_OVERHEAD = 28;

export interface ServerConfig {
  /** Of its own addresses. */
  readonly listenOn?: AddressMatch;
  readonly listenOnIpv6?: AddressMatch;
  readonly views: readonly ViewConfig[];
}

function bare(rcode: string): Reply {
  return { ...NO_RECORDS, rcode };
}

function prohibited(what: string, client: Address): Reply {
  return failure('REFUSED', EXTENDED_ERROR.prohibited, `${what} ${formatAddress(client)}`);
}

function* inBatches(zone: Zone): Generator<DnsRecord[]> {
  let batch: DnsRecord[] = [];
  let size = 0;
  for (const record of zone.records()) {
    const cost = record.name.length + record.data.length + RECORD_OVERHEAD;
    if (size + cost > TRANSFER_MESSAGE && batch.length > 0) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(record);
    size += cost;
  }
  yield [...batch, zone.soa];
}

function messageOf(query: DnsMessage, reply: Reply, recurses: boolean): DnsMessage {
  const { id, opcode, questions } = query;
  const { rcode, answer, authority, additional, error } = reply;
  const flags: DnsFlag[] = [];
  if (reply.authoritative) flags.push('aa');
  if (query.flags.includes('rd')) flags.push('rd');
  if (recurses) flags.push('ra');
  const edns = query.edns && { size: EDNS_UDP_SIZE, version: 0, error };
  const echoed = questions.length === 1 ? questions : [];
  return {
    id,
    response: true,
    opcode,
    flags,
    rcode,
    questions: echoed,
    answer,
    authority,
    additional,
    edns,
  };
}

function* transferOf(query: DnsMessage, zone: Zone, recurses: boolean): Generator<DnsMessage> {
  for (const answer of inBatches(zone))
    yield messageOf(query, { ...bare('NOERROR'), authoritative: true, answer }, recurses);
}

/** A notice only makes a secondary ask its own primaries sooner, so it may come from any address. */
function takeNotice({ secondaries }: View, origin: string): Reply {
  const secondary = secondaries.get(origin);
  secondary?.takeNotice();
  return secondary ? { ...bare('NOERROR'), authoritative: true } : bare('NOTAUTH');
}

/** Undefined if the resolver has to ask others. */
function answerAtOnce({ query, source }: Request, view: View, resolver?: Resolver): Reply | undefined {
  const [question] = query.questions;
  const own = view.authority.answer(question);
  const recurse = query.flags.includes('rd');
  if (!resolver) {
    const isBarred = view.resolver && recurse && own.rcode === 'REFUSED';
    return isBarred ? prohibited('it does not allow recursion to', source) : own;
  }
  const isComplete = own.authority.at(0)?.type === 'SOA' || own.answer.at(-1)?.type === question.type;
  // A secondary without a copy can still ask the primary, but a primary has no one to ask.
  const isBroken = own.rcode === 'SERVFAIL' && !view.secondaries.has(view.authority.originFor(question)!);
  if (isComplete || isBroken) return own;
  if (recurse) return resolver.recall(question);
  return own.rcode === 'REFUSED' ? (resolver.recall(question) ?? own) : own;
}

export class NameServer implements Daemon<ServerConfig> {
  views: readonly View[] = [];
  /** How many replies it has sent, by rcode. */
  readonly replies = new Map<string, number>();
  private listenOn: Partial<Record<Family, AddressMatch>> = {};
  private readonly rotation = new Rotation();

  constructor(
    private readonly context: DaemonContext,
    config: ServerConfig,
  ) {
    listen(context, {
      listensOn: (address) => allows(this.listenOn[familyOf(address)], address, context.kernel),
      serve: (request) => this.serve(request),
    });
    this.reconfigure(config);
  }

  get resolvers(): Resolver[] {
    return this.views.flatMap(({ resolver }) => resolver ?? []);
  }

  reconfigure({ listenOn, listenOnIpv6, views }: ServerConfig): void {
    const before = this.views;
    this.listenOn = { 4: listenOn, 6: listenOnIpv6 };
    this.views = views.map((config) => {
      const view =
        before.find((old) => old.config.name === config.name) ??
        new View({ ...this.context, scope: this.context.scope.child() }, config);
      view.reconfigure(config);
      return view;
    });
    for (const view of before) if (!this.views.includes(view)) view.context.scope.close();
  }

  /** The zone transfers that may yet happen, now that routes have been still since then. */
  awaited(since: Nanos): string | undefined {
    return this.views.map((view) => view.awaited(since)).find(Boolean);
  }

  private serve(request: Request): void {
    const { query, source, destination } = request;
    const { kernel } = this.context;
    const view = this.views.find(
      ({ config }) =>
        allows(config.clients, source, kernel) && allows(config.destinations, destination, kernel),
    );
    const resolver = view && allows(view.config.allowRecursion, source, kernel) ? view.resolver : undefined;
    const recurses = resolver !== undefined;
    const send = (reply: Reply): void => {
      this.replies.set(reply.rcode, (this.replies.get(reply.rcode) ?? 0) + 1);
      request.respond([messageOf(query, { ...reply, answer: this.rotation.next(reply.answer) }, recurses)]);
    };
    if (query.edns && query.edns.version > 0) return send(bare('BADVERS'));
    if (query.opcode !== OPCODE_QUERY && query.opcode !== OPCODE_NOTIFY) return send(bare('NOTIMP'));
    if (query.questions.length !== 1) return send(bare('FORMERR'));
    const [question] = query.questions;
    if (question.class !== undefined && question.class !== 'ANY') return send(bare('REFUSED'));
    if (!view) return send(prohibited('it has no view for', source));
    if (query.opcode === OPCODE_NOTIFY) return send(takeNotice(view, question.name));
    if (!this.mayQuery(request, view)) return send(prohibited('its allow-query leaves out', source));
    if (question.type === 'AXFR' || question.type === 'IXFR') {
      const zone = view.authority.zones.get(question.name);
      if (!zone)
        return send(failure('NOTAUTH', EXTENDED_ERROR.notAuthoritative, `it has no zone ${question.name}`));
      if (!allows(view.zones.get(question.name)!.allowTransfer, source, kernel))
        return send(prohibited('it does not allow transfers to', source));
      if (request.transport !== 'tcp') return send(bare('NOTIMP'));
      return request.respond(transferOf(query, zone, recurses));
    }
    const reply = answerAtOnce(request, view, resolver);
    if (reply) return send(reply);
    void resolver!.resolve(question).then(send);
    kernel.sim.yieldToPromises();
  }

  private mayQuery({ query, source }: Request, { authority, zones, config }: View): boolean {
    const origin = authority.originFor(query.questions[0]);
    const own = origin === undefined ? undefined : zones.get(origin)!.allowQuery;
    return allows(own ?? config.allowQuery, source, this.context.kernel);
  }
}
