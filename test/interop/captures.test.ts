// tshark, with every checksum checked, must find nothing wrong in what hoplab sends.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Lab } from '../../src/lab/lab.ts';
import { captureFrames } from '../../src/net/capture.ts';
import { bundledTopologies } from '../../src/topology/bundled.ts';
import { interfaceBlock, packetBlock, sectionBlock } from '../../src/wire/pcap/write.ts';
import { available } from '../support/interop.ts';
import { folderWith } from '../support/lab.ts';
import { tshark, tsharkFields } from '../support/tshark.ts';
import { frameOf } from '../wire/samples.ts';

const PREFERENCES = ['ip', 'udp', 'tcp'].map((protocol) => `${protocol}.check_checksum:TRUE`);
const FAULTS =
  '_ws.malformed || _ws.expert.group == "Malformed" || _ws.expert.group == "Checksum" || _ws.expert.severity == "Error"';

function saved(blocks: Uint8Array[]) {
  const file = join(folderWith(), 'run.pcapng');
  writeFileSync(file, Buffer.concat(blocks));
  return file;
}

/** A line for each frame that tshark finds fault with, starting with its number. */
function faultsIn(file: string) {
  const fields = ['frame.number', 'frame.protocols', '_ws.expert.message'].flatMap((name) => ['-e', name]);
  return tshark(file, PREFERENCES, '-Y', FAULTS, '-T', 'fields', ...fields)
    .split('\n')
    .filter(Boolean);
}

describe.runIf(available('captures', { programs: ['tshark'] }))('captures', () => {
  test.for(bundledTopologies())('%s', async (name: string) => {
    const blocks: Uint8Array[] = [];
    const sent: { segment: string; time: number; corrupted: boolean }[] = [];
    const lab = Lab.load(name, {
      writeFiles: false,
      watch({ network, segments, scope, sim }) {
        captureFrames(network, segments.values(), scope, (bytes) => blocks.push(bytes));
        network.sent.on(scope, ({ corrupted }, { segment }) =>
          sent.push({ segment: segment.name, time: sim.now, corrupted }),
        );
      },
    });
    onTestFinished(() => lab.close());
    await lab.runScript();
    const file = saved(blocks);

    const unexpected = faultsIn(file).filter((line) => !sent[Number.parseInt(line) - 1].corrupted);
    expect(unexpected.slice(0, 10)).toEqual([]);
    const seen = tsharkFields(file, [], ['frame.interface_name', 'frame.time_epoch']).map(
      (frame) =>
        `${frame.get('frame.interface_name')![0]} ${Number(frame.get('frame.time_epoch')![0].replace('.', ''))}`,
    );
    expect(seen.length).toBeGreaterThan(0);
    expect(seen).toEqual(sent.map(({ segment, time }) => `${segment} ${time}`));
  });

  test('a bad checksum at any layer, or a packet that ends too soon, would be found', () => {
    const message = Uint8Array.of(0x20, 0, 0x12, 0x34, 0, 20, 0, 4, 0, 0, 0, 0, 0x50, 0x10, 0, 1, 0, 1, 0, 0);
    const broken = [1, 6, 17, 103].map((protocol) => frameOf(message, { protocol }));
    broken.push(frameOf(Uint8Array.of(0x16, 0, 0, 1, 239, 1, 1, 1), { protocol: 2 }));
    broken.push(frameOf(message, {}).fill(9, 22, 23), frameOf(message.subarray(0, 5), { protocol: 17 }));
    const file = saved([
      sectionBlock(),
      interfaceBlock('lan'),
      ...broken.map((frame) => packetBlock(0, 0, frame)),
    ]);
    expect(faultsIn(file)).toHaveLength(broken.length);
  });
});
