import { decodeDns, type DnsMessage, encodeDns, type Question } from 'hoplab/dns';
import { type Host, Queue } from 'hoplab/host';

const DNS_PORT = 53;
const PATIENCE = 1000;

type Result = Pick<DnsMessage, 'rcode' | 'answer' | 'authority'>;

export default function (host: Host, { roots }: { roots: string[] }) {
  /** Asks one server one question. Undefined if it does not reply. */
  async function ask(server: string, question: Question): Promise<DnsMessage | undefined> {
    const replies = new Queue<DnsMessage | undefined>();
    // TODO: whatever arrives first is taken for the reply.
    const socket = host.udp.open({ receive: ({ data }) => replies.push(decodeDns(data)) });
    socket.send(server, DNS_PORT, encodeDns({ id: host.random.integer(0, 65535), questions: [question] }));
    const reply = await replies.take(host.sleep(PATIENCE));
    socket.close();
    return reply;
  }

  async function resolve(question: Question): Promise<Result> {
    const reply = await ask(roots[0], question);
    host.log('the root says', JSON.stringify(reply));
    // TODO: follow the referral.
    return { rcode: 'SERVFAIL', answer: [], authority: [] };
  }

  const listener = host.udp.open({
    port: DNS_PORT,
    async receive({ data, address, port }) {
      const query = decodeDns(data);
      if (!query || query.response || query.questions.length !== 1) return;
      const { id, questions } = query;
      const result = await resolve(questions[0]);
      listener.send(address, port, encodeDns({ id, response: true, flags: ['rd', 'ra'], questions, ...result }));
    },
  });
}
