// The server of evil.com. It is not yours to change.
import { decodeDns, type DnsMessage, type DnsRecord, encodeDns } from 'hoplab/dns';
import type { Host } from 'hoplab/host';

const TRUE_ADDRESS = '203.0.113.1';
const TRAP = '203.0.113.66';

function record(name: string, type: string, data: string): DnsRecord {
  return { name, ttl: 3600, type, data };
}

export default function (host: Host) {
  const socket = host.udp.open({
    port: 53,
    receive({ data, address, port }) {
      const query = decodeDns(data);
      if (!query?.questions.length) return;
      const { id, questions } = query;
      const { name } = questions[0];
      const reply = (message: Partial<DnsMessage>): void =>
        socket.send(address, port, encodeDns({ id, response: true, flags: ['aa'], questions, ...message }));
      const poison = record('www.example.com.', 'A', TRAP);

      if (name === 'alias.evil.com.') {
        reply({ answer: [record(name, 'CNAME', poison.name), poison] });
      } else if (name === 'grab.evil.com.') {
        // A referral that claims another's zone.
        const authority = [record('example.com.', 'NS', 'ns.evil.com.')];
        reply({ flags: [], authority, additional: [record('ns.evil.com.', 'A', '10.0.0.66')] });
      } else if (name === 'race.evil.com.') {
        // What a forger who must guess the ID would send, some noise, and then the true reply.
        reply({ id: id ^ 1, answer: [record(name, 'A', TRAP)] });
        socket.send(address, port, 'noise');
        reply({ answer: [record(name, 'A', TRUE_ADDRESS)] });
      } else {
        const own = name.endsWith('.evil.com.');
        reply({ answer: [record(name, 'A', own ? TRUE_ADDRESS : TRAP)], additional: [poison] });
      }
    },
  });
}
