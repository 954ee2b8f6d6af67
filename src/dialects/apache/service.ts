// A web server as a service of the node's.
import { FILES, type NodeFile } from '../../feature/tables/files.ts';
import { type Call, Refused, type Service } from '../../feature/utility.ts';
import type { Process } from '../../host/process.ts';
import type { Kernel } from '../../stack/kernel.ts';
import { startUnlessFaulty } from '../isc/daemon.ts';
import { Fault, type Place } from '../isc/statements.ts';
import { serveFiles, type WebServer } from './serve.ts';

/** The files in a folder, in the order of their names. */
export function filesIn(call: Call, folder: string): NodeFile[] {
  const paths = [...call.node.config.rows(FILES).keys()].filter((path) => path.startsWith(`${folder}/`));
  return paths.sort().map((path) => call.readFile(path)!);
}

/** From `80`, `*:80` or `10.0.0.1:80`. */
export function portIn(text: string, place: Place): number {
  const port = Number(/(?:^|:)(\d{1,5})$/.exec(text)?.[1]);
  if (port >= 1 && port <= 0xffff) return port;
  throw new Fault(place, `\`${text}\` has no valid port`);
}

export function requirePorts({ kernel }: Call, program: string, ports: readonly number[]): void {
  const taken = kernel.tcp.listeningPorts().find((port) => ports.includes(port));
  if (taken !== undefined)
    throw new Refused(`${program}: could not bind to port ${taken}: Address already in use`);
}

/** `read` throws a Fault. */
export function webService(
  names: readonly string[],
  summary: string,
  read: (call: Call) => WebServer,
): Service {
  const [name] = names;
  const running = new WeakMap<Kernel, Process>();
  return {
    names,
    summary,
    isActive: ({ kernel }) => (kernel && running.get(kernel)?.scope.open) ?? false,
    async start(call) {
      const { node, kernel, scope } = call;
      const status = startUnlessFaulty(call, name, () => {
        const server = read(call);
        requirePorts(call, name, server.ports);
        running.set(kernel, serveFiles(node, kernel.scope, name, server));
      });
      // Its sockets open in an event of its own.
      await scope.sleep(0);
      return status;
    },
    stop: ({ kernel }) => running.get(kernel)?.stop(),
  };
}
