// Every named field that any dissector gives, in every frame of every reference capture, against tshark.
// A field that is given for one frame must be given for all in which tshark finds it.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { flattenFields } from '../../src/wire/dissect/describe.ts';
import { dissect } from '../../src/wire/dissect/dissect.ts';
import { readCapture } from '../../src/wire/pcap/read.ts';
import { available, shared } from '../support/interop.ts';
import { tsharkFields } from '../support/tshark.ts';

const FOLDER = shared('conformance', 'captures');

/** hoplab dissects each frame by itself. */
const ONE_FRAME_AT_A_TIME = [
  'ip.defragment:FALSE',
  'tcp.desegment_tcp_streams:FALSE',
  'tcp.analyze_sequence_numbers:FALSE',
];

function load(file: string) {
  return [...readCapture(readFileSync(`${FOLDER}/${file}`))].map((frame) => {
    const layers = dissect(frame.bytes);
    const fields = layers.flatMap((layer) => flattenFields(layer.fields)).filter((field) => field.name);
    return { ...frame, layers, fields };
  });
}

/** tshark's text as the type of our value. */
function like(ours: unknown, theirs: string) {
  if (typeof ours === 'boolean') return theirs === '1' || theirs === 'True';
  return typeof ours === 'number' ? Number(theirs) : theirs;
}

const ready = available('decoding', { programs: ['tshark'], files: [FOLDER] });

describe.runIf(ready)('decoding', () => {
  const found = ready ? readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }) : [];
  const files = found.filter((file) => /\.pcap(ng)?$/.test(file));
  const captures = new Map(files.map((file) => [file, load(file)]));
  const everyField = [...captures.values()].flat().flatMap((frame) => frame.fields);
  const names = [...new Set(everyField.map((field) => field.name!))];

  test.for(files)('%s agrees with tshark', (file: string) => {
    const frames = captures.get(file)!;
    const reference = tsharkFields(`${FOLDER}/${file}`, ONE_FRAME_AT_A_TIME, ['frame.time_epoch', ...names]);
    expect(frames).toHaveLength(reference.length);

    const differences: string[] = [];
    for (const [index, { time, layers, fields }] of frames.entries()) {
      expect(time).toBe(BigInt(reference[index].get('frame.time_epoch')![0].replace('.', '')));
      for (const { protocol, fault } of layers)
        if (fault) differences.push(`frame ${index + 1}: ${protocol}: ${fault}`);
      for (const name of names) {
        const values = fields.filter((field) => field.name === name).map((field) => field.value);
        const ours = JSON.stringify(values);
        const theirs = JSON.stringify(reference[index].get(name)!.map((text, at) => like(values[at], text)));
        if (ours !== theirs) differences.push(`frame ${index + 1}: ${name} is ${ours}; tshark has ${theirs}`);
      }
    }
    expect(differences.slice(0, 20)).toEqual([]);
  });
});
