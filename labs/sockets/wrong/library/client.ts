import { type Host, HttpClient } from 'hoplab/host';

export default function (host: Host) {
  const client = new HttpClient(host);
  return {
    async get(url: string) {
      const { status, body } = await client.request(url, { headers: { connection: 'close' } });
      return { status, reason: status === 200 ? 'OK' : 'Not Found', body };
    },
  };
}
