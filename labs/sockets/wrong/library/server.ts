import { type Host, serveHttp } from 'hoplab/host';

export default function (host: Host, { port, pages }: { port: number; pages: Record<string, string> }) {
  serveHttp(host, { port }, ({ method, target, path, headers, body }) => {
    if (method === 'TRACE') {
      const capitalised = (name: string): string => name.replace(/\b\w/g, (letter) => letter.toUpperCase());
      const lines = Object.entries(headers).map(([name, value]) => `${capitalised(name)}: ${value}\r\n`);
      return `TRACE ${target} HTTP/1.1\r\n${lines.join('')}\r\n`;
    }
    if (method !== 'PUT') return pages[path] ?? { status: 404 };
    pages[path] = body;
    return { status: 201 };
  });
}
