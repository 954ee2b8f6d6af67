// An iterative resolver, after RFC 1034 §5.3.3.
import { decodeDns, type DnsMessage, type DnsRecord, encodeDns, type Question } from 'hoplab/dns';
import { type Host, ignoreHostError, joinBytes, Queue } from 'hoplab/host';

const DNS_PORT = 53;
const PATIENCE = 1000;
/** For one client's question: it ends loops of aliases, and of servers that need each other. */
const MOST_STEPS = 30;

type Result = Pick<DnsMessage, 'rcode' | 'answer' | 'authority'>;
type Budget = { steps: number };

const FAILURE: Result = { rcode: 'SERVFAIL', answer: [], authority: [] };

function isWithin(name: string, zone: string): boolean {
  return zone === '.' || name === zone || name.endsWith(`.${zone}`);
}

function parentOf(name: string): string {
  return name.slice(name.indexOf('.') + 1) || '.';
}

function pick(records: readonly DnsRecord[], name: string, type: string): DnsRecord[] {
  return records.filter((record) => record.name === name && record.type === type);
}

class Cache {
  private readonly entries = new Map<string, { result: Result; storedAt: number }>();

  constructor(private readonly host: Host) {}

  /** With the TTLs that are left. */
  get(name: string, type: string): Result | undefined {
    const entry = this.entries.get(`${name} ${type}`);
    if (!entry) return undefined;
    const age = Math.floor((this.host.clock.monotonic() - entry.storedAt) / 1000);
    const aged = (record: DnsRecord): DnsRecord => ({ ...record, ttl: record.ttl - age });
    const [answer, authority] = [entry.result.answer.map(aged), entry.result.authority.map(aged)];
    const records = [...answer, ...authority];
    if (records.length === 0 || records.some(({ ttl }) => ttl <= 0)) return undefined;
    return { rcode: entry.result.rcode, answer, authority };
  }

  set(name: string, type: string, result: Result): void {
    this.entries.set(`${name} ${type}`, { result, storedAt: this.host.clock.monotonic() });
  }
}

export default function (host: Host, { roots }: { roots: string[] }) {
  const answers = new Cache(host);
  /** Each zone's NS records and their glue, which serve only to find servers. */
  const referrals = new Cache(host);

  async function askByTcp(server: string, query: Uint8Array): Promise<DnsMessage | undefined> {
    const connection = await host.tcp.connect(server, DNS_PORT, PATIENCE);
    try {
      connection.write(joinBytes([Uint8Array.of(query.length >> 8, query.length), query]));
      const [high, low] = await host.timeout(PATIENCE, connection.readBytes(2));
      return decodeDns(await host.timeout(PATIENCE, connection.readBytes(256 * high + low)));
    } finally {
      connection.close();
    }
  }

  async function ask(server: string, question: Question): Promise<DnsMessage | undefined> {
    const id = host.random.integer(0, 65535);
    const query = encodeDns({ id, questions: [question] });
    const replies = new Queue<DnsMessage>();
    const socket = host.udp.open({
      receive({ data, address }) {
        const message = decodeDns(data);
        if (message && message.id === id && address === server) replies.push(message);
      },
    });
    socket.send(server, DNS_PORT, query);
    const reply = await replies.take(host.sleep(PATIENCE));
    socket.close();
    if (!reply?.flags.includes('tc')) return reply;
    return (await askByTcp(server, query).catch(ignoreHostError)) ?? undefined;
  }

  async function* serversOf(zone: string, budget: Budget): AsyncGenerator<string> {
    if (zone === '.') return yield* roots;
    const { answer: glue = [], authority = [] } = referrals.get(zone, 'NS') ?? {};
    for (const { data: name } of authority) {
      let addresses: readonly DnsRecord[] = pick(glue, name, 'A');
      if (addresses.length === 0) addresses = (await resolve({ name, type: 'A' }, budget)).answer;
      for (const { type, data } of addresses) if (type === 'A') yield data;
    }
  }

  /** What the servers of a zone, or of the zones below it, say about the very name. */
  async function descend(zone: string, question: Question, budget: Budget): Promise<Result> {
    const { name, type } = question;
    for await (const server of serversOf(zone, budget)) {
      if (budget.steps-- <= 0) break;
      const reply = await ask(server, question);
      if (!reply || !['NOERROR', 'NXDOMAIN'].includes(reply.rcode)) continue;
      const exact = pick(reply.answer, name, type);
      const answer = exact.length > 0 ? exact : pick(reply.answer, name, 'CNAME');
      if (answer.length > 0) return { rcode: 'NOERROR', answer, authority: [] };
      if (reply.flags.includes('aa')) {
        const authority = reply.authority.filter((soa) => soa.type === 'SOA' && isWithin(soa.name, zone));
        return { rcode: reply.rcode, answer: [], authority };
      }
      const child = reply.authority.find((record) => record.type === 'NS')?.name;
      if (!child || child === zone || !isWithin(child, zone) || !isWithin(name, child)) continue;
      const glue = reply.additional.filter((record) => isWithin(record.name, zone));
      referrals.set(child, 'NS', { rcode: 'NOERROR', answer: glue, authority: pick(reply.authority, child, 'NS') });
      return descend(child, question, budget);
    }
    return FAILURE;
  }

  async function lookUp(question: Question, budget: Budget): Promise<Result> {
    const { name, type } = question;
    const cached = answers.get(name, type);
    if (cached) return cached;
    let zone = name;
    while (zone !== '.' && !referrals.get(zone, 'NS')) zone = parentOf(zone);
    const result = await descend(zone, question, budget);
    answers.set(name, type, result);
    return result;
  }

  async function resolve(question: Question, budget: Budget): Promise<Result> {
    if (budget.steps-- <= 0) return FAILURE;
    const result = await lookUp(question, budget);
    const [alias] = pick(result.answer, question.name, 'CNAME');
    if (!alias || question.type === 'CNAME') return result;
    const rest = await resolve({ name: alias.data, type: question.type }, budget);
    return rest.rcode === 'SERVFAIL' ? FAILURE : { ...rest, answer: [alias, ...rest.answer] };
  }

  const listener = host.udp.open({
    port: DNS_PORT,
    async receive({ data, address, port }) {
      const query = decodeDns(data);
      if (!query || query.response || query.questions.length !== 1) return;
      const { id, questions } = query;
      const result = await resolve(questions[0], { steps: MOST_STEPS });
      listener.send(address, port, encodeDns({ id, response: true, flags: ['rd', 'ra'], questions, ...result }));
    },
  });
}
