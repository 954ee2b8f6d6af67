// Starts the nodes and sends each its `init`, also after every restart, and connects clients to them.
import { callWithin } from '../../../feature/app.ts';
import { StepError } from '../../../feature/command.ts';
import { scriptIn } from '../../../feature/program-files.ts';
import { requireSystem } from '../../../feature/setting.ts';
import type { LiveNode, Observer, World } from '../../../feature/world.ts';
import { PROGRAM_FAILED } from '../../../host/events.ts';
import { HostError } from '../../../host/index.ts';
import type { Process } from '../../../host/process.ts';
import type { StdioLauncher } from '../../../host/stdio.ts';
import { sandboxedScript } from '../../../sandbox/launcher.ts';
import { MILLISECOND, type Nanos } from '../../../sim/time.ts';
import type { Answer } from '../network/caller.ts';
import { type Directory, placeOf } from '../network/directory.ts';
import { type Body, ERRORS } from '../protocol.ts';
import { directoryOf, isNative, MAELSTROM, type Station, stations } from '../system.ts';
import { readAnswer, RpcError } from '../workloads/rpc.ts';
import type { Client } from '../workloads/workload.ts';
import { Journal } from './journal.ts';

/** In milliseconds. Real processes start side by side, so each adds to the wait. */
const SET_UP_TIMEOUT = 10_000;
const SET_UP_TIMEOUT_PER_NODE = 500;

type SetUp = (client: Client) => Promise<unknown>;

/** For a request whose process ended with its host. */
async function answerOf(call: Promise<Answer>): Promise<Answer> {
  try {
    return await call;
  } catch (error) {
    throw error instanceof HostError ? new RpcError(ERRORS.crash, error.message) : error;
  }
}

/** It does not wait for a node that is paused, which does its part when it resumes. */
async function onEach(nodes: readonly LiveNode[], action: (node: LiveNode) => Promise<void>): Promise<void> {
  const begun = nodes.map(action);
  await Promise.all(begun.filter((_, index) => !nodes[index].machine.paused));
}

export class Cluster {
  /** The programs that ended by their own fault, in words. */
  readonly failures: string[] = [];
  /** Undefined until the nodes have been started. */
  journal: Journal | undefined;
  private readonly started = new WeakMap<Station, Promise<void>>();
  private setUp: SetUp | undefined;

  constructor(private readonly world: World) {}

  get directory(): Directory {
    requireSystem(MAELSTROM, this.world.plan);
    return directoryOf(this.world.plan)!;
  }

  /** Starts what is not yet running, and waits until each node has answered `init` or failed. */
  async start(): Promise<void> {
    const { world } = this;
    // Refuses a real process before anything has started.
    this.launcherFor(world.node(this.directory.members[0]));
    if (!this.journal) {
      this.journal = new Journal(world);
      world.sim.trace.on(world.scope, PROGRAM_FAILED, ({ place, data }) => {
        if (data.program.startsWith('maelstrom')) this.failures.push(`${place} failed: ${data.message}`);
      });
    }
    await onEach([...world.nodes.values()], (node) => this.startOn(node));
  }

  /** Runs a workload's own set-up on each node now, and on each that restarts later. */
  async setUpEach(setUp: SetUp): Promise<void> {
    this.setUp = setUp;
    const nodes = this.directory.members.map((name) => this.world.node(name));
    await onEach(nodes, (node) => this.prepare(node, setUp));
  }

  booted(node: LiveNode): void {
    if (this.journal) void this.startOn(node);
  }

  /** Client number `index` talks to the nodes in turn. The IDs below its own are those that set nodes up. */
  client(index: number, timeout: Nanos): Client {
    const { ids } = this.directory;
    const id = `c${ids.length + index}`;
    const node = ids[index % ids.length];
    const request: Client['request'] = async (body, fields) =>
      readAnswer(await this.exchange(id, node, body, timeout), body.type, fields);
    return { index, id, node, request };
  }

  /** Sends a client's request, and gives whatever answers it. */
  async exchange(client: string, node: string, body: Body, timeout: Nanos): Promise<Answer> {
    const host = this.world.node(placeOf(client, this.directory)!.host);
    const process = host.daemon(stations)?.clients;
    if (!process) throw new RpcError(ERRORS['node-not-found'], `the client's host, ${host.name}, is down`);
    const call = process.call<Answer>('request', client, node, body, timeout / MILLISECOND);
    // On a host that is paused, the client's own timer does not run.
    const answer = await callWithin(this.world.scope, 2 * timeout, answerOf(call));
    return answer?.value ?? { request: '' };
  }

  private async startOn(node: LiveNode): Promise<void> {
    const station = node.daemon(stations);
    if (!station) return;
    if (!this.started.has(station)) this.started.set(station, this.launch(node, station));
    await this.started.get(station);
  }

  private async launch(node: LiveNode, station: Station): Promise<void> {
    const { ids, members } = this.directory;
    const { setUp } = this;
    station.startHelpers();
    if (!members.includes(node.name)) return;
    const { args, log } = MAELSTROM.of(this.world.plan)!;
    station.startNode(this.launcherFor(node), { args, log });
    await this.prepare(node, async (client) => {
      await client.request({ type: 'init', node_id: client.node, node_ids: ids }, {});
      await setUp?.(client);
    });
  }

  /** A node that does not go along with its set-up has failed. */
  private async prepare(node: LiveNode, setUp: SetUp): Promise<void> {
    const process = node.daemon(stations)?.node;
    if (!process) return;
    let asked = '';
    try {
      await setUp(this.usherOf(node, process, (type) => (asked = type)));
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      const advice = 'does it print each reply as one line, and flush standard output?';
      const timedOut = `it did not answer \`${asked}\` in ${this.setUpTimeout / 1000} s: ${advice}`;
      const refused = `its reply to \`${asked}\` is not \`${asked}_ok\` as expected: ${error.message}`;
      process.fail(error.code === ERRORS.timeout ? timedOut : refused);
    }
  }

  private get setUpTimeout(): number {
    return SET_UP_TIMEOUT + SET_UP_TIMEOUT_PER_NODE * this.directory.ids.length;
  }

  private usherOf({ name }: LiveNode, process: Process, asking: (type: string) => void): Client {
    const { ids, members } = this.directory;
    const index = members.indexOf(name);
    const request: Client['request'] = async (body, fields) => {
      asking(body.type);
      return readAnswer(await answerOf(process.call('request', body, this.setUpTimeout)), body.type, fields);
    };
    return { index, id: `c${index}`, node: ids[index], request };
  }

  private launcherFor(node: LiveNode): StdioLauncher {
    const { plan, features } = this.world;
    const { program } = MAELSTROM.of(plan)!;
    const { machine } = node;
    if (!isNative(plan))
      return sandboxedScript({
        program: scriptIn(plan.files, program),
        machine,
        marked: plan.files.root !== undefined,
      });
    const runner = features.find((feature) => feature.runNative !== undefined);
    if (runner) return runner.runNative!(plan.files.resolve(program), node, this.world);
    throw new StepError(
      `${program} would run as a real process, with all your rights. If you trust it, add --allow-native`,
    );
  }
}

export const cluster: Observer<Cluster> = (world) => new Cluster(world);
