import * as hoplab from 'hoplab/host';

export default function (host: hoplab.Host) {
  let reason = '';
  async function connect(name: string, port: number) {
    const connection = await host.tcp.connect(name, port, 5000);
    const readParagraph = connection.readParagraph.bind(connection);
    connection.readParagraph = async (most) => {
      const lines = await readParagraph(most);
      if (lines?.[0]?.startsWith('HTTP/')) reason = lines[0].slice(13);
      return lines;
    };
    return connection;
  }
  const client = new hoplab.HttpClient(Object.create(host, { tcp: { value: { connect } } }), { timeout: 5000 });

  async function follow(url: string, left: number): Promise<object> {
    const { status, headers, body } = await client.request(url).finally(() => client.close());
    if (status !== 301 && status !== 302) return { status, reason, body };
    if (left === 0) return { status: 0 };
    return follow(headers.location!.replace(/^\//, `http://${url.split('/')[2]}/`), left - 1);
  }

  return { get: (url: string) => follow(url, 5).catch(() => ({ status: 0 })) };
}
