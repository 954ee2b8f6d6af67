// Drives a transport of the user's own. The text is made and compared out here, and bytes are counted at the ports.
import { failStep } from '../../feature/app.ts';
import { nodeCommand, type NodeContext, StepError } from '../../feature/command.ts';
import type { Feature } from '../../feature/feature.ts';
import { byteCount, duration } from '../../feature/fields.ts';
import { secretsOf } from '../../feature/program-files.ts';
import { formatBandwidth } from '../../feature/units.ts';
import type { LiveNode, World } from '../../feature/world.ts';
import { DAY, formatDuration, MILLISECOND, type Nanos, SECOND } from '../../sim/time.ts';
import { ownProgram } from './feature.ts';

const DEFAULT_BYTES = 10_000;
const MAX_BYTES = 10_000_000;
const DEFAULT_TIMEOUT = 60 * SECOND;
const QUOTED = 12;

interface TransferResult {
  readonly sent: number;
  /** In order and right. */
  readonly delivered: number;
  /** Whether `send` resolved. */
  readonly acknowledged: boolean;
  readonly seconds: number;
  readonly bitsPerSecond: number;
  /** The bytes of all frames that the sender sent, for each byte of text. */
  readonly cost: number;
  /** A wrong thing done. Being unfinished is none. */
  readonly fault: string | null;
}

function bytesSent(world: World, node: LiveNode): number {
  return node.plan.interfaces
    .flatMap(({ segment }) => world.segment(segment.name).ports)
    .reduce((sum, port) => sum + (port.node === node.name ? port.sentBytes : 0), 0);
}

/** Compares what the receiver gives with what the sender was given. */
class Delivery {
  count = 0;
  fault: string | undefined;

  constructor(private readonly text: string) {}

  get over(): boolean {
    return this.fault !== undefined || this.count === this.text.length;
  }

  take(piece: unknown): void {
    if (typeof piece !== 'string' || piece === '') {
      this.fault = 'receive() must wait for text, and give one character or more';
      return;
    }
    let right = 0;
    while (right < piece.length && piece[right] === this.text[this.count + right]) right++;
    this.count += right;
    if (right < piece.length)
      this.fault = `at byte ${this.count}, receive() gave ${this.origin(piece.slice(right))}`;
  }

  private origin(wrong: string): string {
    const start = wrong.slice(0, QUOTED);
    const place = start.length === QUOTED ? this.text.indexOf(start) : -1;
    if (place < 0) return `${JSON.stringify(start)}, which was not sent there`;
    return `the text of byte ${place}${place < this.count ? ' again' : ', and left a gap'}`;
  }
}

async function runTransfer({ world, node, args, scope }: NodeContext): Promise<TransferResult> {
  const { sim } = world;
  const target = world.node(args.text('TARGET'));
  const receiver = ownProgram.on(target);
  if (!receiver) throw new StepError(`${target.name} ${ownProgram.missingOn(target)}`);
  const sent = args.read('-n', byteCount(1, MAX_BYTES)) ?? DEFAULT_BYTES;
  const timeout = args.read('--timeout', duration(MILLISECOND, DAY)) ?? DEFAULT_TIMEOUT;
  const start = sim.now;
  const text = secretsOf(world)(`transfer/${node.name}/${target.name}/${start}`, sent);
  const delivery = new Delivery(text);
  const sentBefore = bytesSent(world, node);
  let acknowledgedAt: Nanos | undefined;
  let deliveredAt = start;

  async function send(): Promise<void> {
    await ownProgram.on(node)!.call('send', target.name, text);
    acknowledgedAt = sim.now;
  }
  async function receive(): Promise<void> {
    while (scope.open && !delivery.over) {
      delivery.take(await receiver!.call('receive', node.name));
      deliveredAt = sim.now;
    }
  }
  const sending = send();
  const receiving = receive().then(() => (delivery.fault === undefined ? sending : undefined));
  await Promise.race([Promise.all([sending, receiving]), receiving, scope.sleep(timeout)]).catch(failStep);

  function earlySend(): string | undefined {
    if (acknowledgedAt !== undefined && (delivery.count < sent || acknowledgedAt < deliveredAt))
      return `send() resolved after ${formatDuration(acknowledgedAt - start)}, before ${target.name} had all the text`;
    return undefined;
  }
  const seconds = (sim.now - start) / SECOND;
  return {
    sent,
    delivered: delivery.count,
    acknowledged: acknowledgedAt !== undefined,
    seconds,
    bitsPerSecond: seconds === 0 ? 0 : Math.round((8 * delivery.count) / seconds),
    cost: Number(((bytesSent(world, node) - sentBefore) / sent).toFixed(3)),
    fault: delivery.fault ?? earlySend() ?? null,
  };
}

function shortfallOf({ sent, delivered, acknowledged, seconds, fault }: TransferResult): string | undefined {
  if (delivered < sent && !fault) return `only ${delivered} of ${sent} bytes were delivered in ${seconds} s`;
  return (
    fault ?? (acknowledged ? undefined : `all was delivered, but send() had not resolved after ${seconds} s`)
  );
}

export const transfer: Feature = {
  name: 'transfer',
  commands: [
    nodeCommand({
      usage: 'transfer [-n BYTES] [--timeout TIME] TARGET',
      summary: "give random text to your program's send(), and compare what receive() gives on TARGET",
      example: 'alice: transfer -n 10000 bob',
      unavailable: ownProgram.missingOn,
      run: runTransfer,
      shortfall: shortfallOf,
      format: ({ sent, delivered, seconds, bitsPerSecond, cost }) =>
        `${delivered} of ${sent} bytes in ${seconds.toFixed(3)} s: ${formatBandwidth(bitsPerSecond)}, ` +
        `${cost} bytes sent for each`,
    }),
  ],
};
