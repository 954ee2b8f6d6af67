// What a client and a sink say to each other, as lines of words:
//   control connection   client: `test`       sink: `ready ID`
//                        client: `sent BYTES` sink: `received BYTES NANOSECONDS`
//   data connection      client: `data ID`, and then the payload
// A datagram begins with the ID. All go to one port, so one rule lets a test through a NAT or a firewall.
import type { TcpConnection } from '../../stack/tcp/connection.ts';

export const IPERF_PORT = 5201;
export const ID_LENGTH = 4;

const NEWLINE = 0x0a;
const MAX_LINE = 100;

export function say(connection: TcpConnection, word: string, ...numbers: number[]): void {
  connection.write(Buffer.from(`${[word, ...numbers].join(' ')}\n`));
}

/** Hears lines, until `heard` gives the connection another `data` handler: that one gets all the rest. */
export function hearLines(connection: TcpConnection, heard: (word: string, numbers: number[]) => void): void {
  let line = '';
  const data = (bytes: Uint8Array): void => {
    for (const [index, byte] of bytes.entries()) {
      if (connection.handlers.data !== data) return connection.handlers.data?.(bytes.subarray(index));
      if (line.length === MAX_LINE) return connection.abort();
      line += String.fromCharCode(byte);
      if (byte !== NEWLINE) continue;
      const [word, ...numbers] = line.trim().split(' ');
      line = '';
      heard(word, numbers.map(Number));
    }
  };
  connection.handlers.data = data;
}
