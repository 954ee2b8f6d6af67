// Another design: one cache of record sets, one socket for all queries, and all of a zone's servers asked at once.
import { decodeDns, type DnsMessage, type DnsRecord, encodeDns } from 'hoplab/dns';
import { type Host, ignoreHostError, joinBytes, Queue } from 'hoplab/host';

type Outcome = { rcode: DnsMessage['rcode']; answer: DnsRecord[]; authority?: DnsRecord[] };

const under = (name: string, zone: string) => zone === '.' || `.${name}`.endsWith(`.${zone}`);

export default function (host: Host, { roots }: { roots: string[] }) {
  const cache = new Map<string, Outcome & { until: number }>();
  const open = new Map<string, Queue<[DnsMessage, string]>>();
  const seconds = () => host.clock.monotonic() / 1000;
  const socket = host.udp.open({
    receive({ data, address }) {
      const reply = decodeDns(data);
      if (reply && reply.rcode !== 'REFUSED') open.get(`${address} ${reply.id}`)?.push([reply, address]);
    },
  });

  function recall(name: string, type: string): Outcome | undefined {
    const kept = cache.get(`${name} ${type}`);
    const ttl = Math.ceil((kept?.until ?? 0) - seconds());
    if (!kept || ttl <= 0) return undefined;
    const aged = (records: DnsRecord[] = []) => records.map((record) => ({ ...record, ttl }));
    return { rcode: kept.rcode, answer: aged(kept.answer), authority: aged(kept.authority) };
  }

  function remember(records: DnsRecord[]): void {
    for (const { name, type, ttl } of records) {
      const answer = records.filter((record) => record.name === name && record.type === type);
      cache.set(`${name} ${type}`, { rcode: 'NOERROR', answer, until: seconds() + ttl });
    }
  }

  async function exchange(servers: string[], name: string, type: string): Promise<DnsMessage | undefined> {
    const id = host.random.integer(0, 65535);
    const query = encodeDns({ id, questions: [{ name, type }] });
    const replies = new Queue<[DnsMessage, string]>();
    for (const server of servers) {
      open.set(`${server} ${id}`, replies);
      socket.send(server, 53, query);
    }
    const [reply, server] = (await replies.take(host.sleep(2000))) ?? [];
    for (const each of servers) open.delete(`${each} ${id}`);
    if (!reply?.flags.includes('tc')) return reply;
    const stream = await host.tcp.connect(server!, 53, 1000);
    stream.write(joinBytes([Uint8Array.of(query.length >> 8, query.length), query]));
    const [high, low] = await stream.readBytes(2);
    const whole = decodeDns(await stream.readBytes(256 * high + low));
    stream.close();
    return whole;
  }

  async function closest(name: string, work: { left: number }): Promise<[zone: string, servers: string[]]> {
    if (name === '') return ['.', roots];
    const servers: string[] = [];
    for (const { data } of recall(name, 'NS')?.answer ?? [])
      servers.push(...(await resolve(data, 'A', work)).answer.filter(({ type }) => type === 'A').map((a) => a.data));
    return servers.length > 0 ? [name, servers] : closest(name.slice(name.indexOf('.') + 1), work);
  }

  async function resolve(name: string, type: string, work: { left: number }): Promise<Outcome> {
    while (work.left-- > 0) {
      const known = recall(name, type);
      if (known) return known;
      const [alias] = recall(name, 'CNAME')?.answer ?? [];
      if (alias) {
        const { rcode, answer, authority } = await resolve(alias.data, type, work);
        return { rcode, answer: rcode === 'SERVFAIL' ? [] : [alias, ...answer], authority };
      }
      const [zone, servers] = await closest(name, work);
      const reply = await exchange(servers, name, type).catch(ignoreHostError);
      if (!reply) break;
      const answer = reply.answer.filter((record) => record.name === name);
      const soa = reply.authority.find((record) => record.type === 'SOA');
      const cut = reply.authority.filter((ns) => ns.type === 'NS' && ns.name !== zone && under(ns.name, zone) && under(name, ns.name));
      if (answer.length > 0) remember(answer);
      else if (soa) cache.set(`${name} ${type}`, { rcode: reply.rcode, answer: [], authority: [soa], until: seconds() + soa.ttl });
      else if (cut.length > 0) remember([...cut, ...reply.additional.filter((glue) => under(glue.name, zone))]);
      else break;
    }
    return { rcode: 'SERVFAIL', answer: [] };
  }

  const listener = host.udp.open({
    port: 53,
    async receive({ data, address, port }) {
      const query = decodeDns(data);
      if (query?.questions.length !== 1) return;
      const { id, questions } = query;
      const outcome = await resolve(questions[0].name, questions[0].type, { left: 40 });
      listener.send(address, port, encodeDns({ id, response: true, flags: ['rd', 'ra'], questions, ...outcome }));
    },
  });
}
