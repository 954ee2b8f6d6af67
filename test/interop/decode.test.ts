// Every named field that any dissector gives, in every frame of every reference capture, against tshark.
// A field that is given for one frame must be given for all in which tshark finds it.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { encodeIgmp } from '../../src/wire/igmp.ts';
import { PROTOCOL_IGMP, PROTOCOL_PIM } from '../../src/wire/ipv4.ts';
import { readCapture } from '../../src/wire/pcap/read.ts';
import { interfaceBlock, packetBlock, sectionBlock } from '../../src/wire/pcap/write.ts';
import { encodePim } from '../../src/wire/pim/encode.ts';
import { flattenFields } from '../support/fields.ts';
import { available, shared } from '../support/interop.ts';
import { folderWith, hoplab } from '../support/lab.ts';
import { tshark, tsharkFields } from '../support/tshark.ts';
import { dhcpFrame, hex, LINK_HEADERS, pcapOf, tcpFrame } from '../wire/captured.ts';
import { dissect } from '../wire/frames.ts';
import { frameOf, igmp, pim } from '../wire/samples.ts';

const FOLDER = shared('conformance', 'captures');

/** hoplab dissects each frame by itself. */
const ONE_FRAME_AT_A_TIME = [
  'ip.defragment:FALSE',
  'ipv6.defragment:FALSE',
  'tcp.desegment_tcp_streams:FALSE',
  'tcp.analyze_sequence_numbers:FALSE',
];

function load(file: string) {
  return [...readCapture(readFileSync(file))].map((frame) => {
    const layers = dissect(frame.bytes, frame);
    const fields = layers.flatMap((layer) => flattenFields(layer.fields)).filter((field) => field.name);
    return { ...frame, layers, fields };
  });
}

function namesIn(files: string[]) {
  return [...new Set(files.flatMap(load).flatMap(({ fields }) => fields.map((field) => field.name!)))];
}

/** tshark's text as the type of our value. */
function like(ours: unknown, theirs: string) {
  if (typeof ours === 'boolean') return theirs === '1' || theirs === 'True';
  return typeof ours === 'number' ? Number(theirs) : theirs;
}

function expectAgreement(file: string, names: string[]) {
  const frames = load(file);
  const reference = tsharkFields(file, ONE_FRAME_AT_A_TIME, ['frame.time_epoch', ...names]);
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
}

const ready = available('decoding', { programs: ['tshark'], files: [FOLDER] });

describe.runIf(ready)('decoding', () => {
  const found = ready ? readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }) : [];
  const files = found.filter((file) => /\.pcap(ng)?$/.test(file));
  const names = namesIn(files.map((file) => join(FOLDER, file)));

  test.for(files)('%s agrees with tshark', (file: string) => expectAgreement(join(FOLDER, file), names));

  test("NTP's packets, in every mode and with keys, are what tshark takes them for", () => {
    const ntp = (settings: object) => ({ services: { ntp: settings } });
    const key = { id: 7, secret: 'sesame' };
    const hosts = {
      gps: ntp({ reference: true, multicast: true, key }),
      peer: ntp({ peers: 'gps', key }),
      client: ntp({ servers: 'peer' }),
      stranger: ntp({ servers: 'gps', key: { secret: 'barley' } }),
    };
    const cwd = folderWith({
      'lab.yaml': JSON.stringify({ hosts, lans: { lan: { members: Object.keys(hosts) } } }),
    });
    expect(hoplab(['run', 'lab.yaml', '-c', 'wait 1m', '--pcap', 'ntp.pcapng'], { cwd }).status).toBe(0);
    const file = join(cwd, 'ntp.pcapng');
    expectAgreement(file, namesIn([file]));
    expect(tshark(file, [], '-Y', '_ws.malformed || _ws.expert.severity >= warning')).toBe('');

    const names = ['ntp.flags.mode', 'ntp.xmt', 'frame.time_epoch', 'ntp.keyid', 'ntp.mac', 'udp.payload'];
    const packets = tsharkFields(file, [], names)
      .map((fields) => names.map((name) => fields.get(name)![0]))
      .filter(([mode]) => mode);
    expect(new Set(packets.map(([mode]) => mode))).toEqual(new Set('12345'));
    expect(new Set(packets.map(([, , , keyId]) => keyId))).toEqual(
      new Set([undefined, '00000000', '00000001', '00000007']),
    );
    for (const [, sent, captured, keyId, mac, payload] of packets) {
      expect(Math.abs(Date.parse(sent) - 1000 * Number(captured))).toBeLessThan(5);
      if (keyId !== '00000007') continue;
      const header = Buffer.from(payload, 'hex').subarray(0, 48);
      expect(mac).toBe(createHash('md5').update(key.secret).update(header).digest('hex'));
    }
  });

  test("tunnels' and VRRP's packets are what tshark takes them for", () => {
    const members = ['a', 'b'];
    const tunnels = ['ipip', 'gre', { mode: 'gre', key: 7, checksum: true }, 'gretap', 'vxlan'];
    const lab = {
      routers: members,
      lans: { lan: { members, vrrp: [{ version: 2 }, { interval: '500ms' }] } },
      links: tunnels.map((tunnel) => ({ members, tunnel })),
    };
    const cwd = folderWith({ 'lab.yaml': JSON.stringify(lab) });
    const steps = ['wait converged', ...tunnels.map((_, index) => `a: ping -c 1 10.128.0.${4 * index + 2}`)];
    const options = [...steps.flatMap((line) => ['-c', line]), '--pcap', 'all.pcapng'];
    expect(hoplab(['run', 'lab.yaml', ...options], { cwd }).status).toBe(0);
    const file = join(cwd, 'all.pcapng');
    const fields = namesIn([file]);
    expect(fields).toEqual(
      expect.arrayContaining(['gre.key', 'vxlan.vni', 'vrrp.adver_int', 'vrrp.short_adver_int']),
    );
    expectAgreement(file, fields);
    const faulty =
      '_ws.malformed || _ws.expert.severity >= warning || gre.checksum.status == 0 || vrrp.checksum.status == 0';
    expect(tshark(file, ['ip.check_checksum:TRUE'], '-Y', faulty)).toBe('');
  });

  test('ipv6 packets are what tshark takes them for', () => {
    const ra = {
      mtu: 1400,
      dns: 'b',
      search: 'lab.example',
      routes: 'fd00::/8',
      preference: 'low',
      other: true,
    };
    const lans = { lan: { members: { r: { ra }, a: 'slaac' } }, away: { mtu: 1280, members: ['r', 'b'] } };
    const cwd = folderWith({
      'lab.yaml': JSON.stringify({ ipv6: 'only', routers: ['r'], hosts: ['a', 'b'], lans }),
    });
    const steps = [
      'wait converged',
      'a: traceroute b',
      'a: ping -c 2 -s 3000 b',
      'a: why --udp 9 b',
      'a: why --tcp 9 b',
    ];
    const options = [...steps.flatMap((line) => ['-c', line]), '--pcap', 'all.pcapng'];
    expect(hoplab(['run', 'lab.yaml', ...options], { cwd }).status).toBe(0);
    const file = join(cwd, 'all.pcapng');
    const fields = namesIn([file]);
    expect(fields).toEqual(
      expect.arrayContaining(['ipv6.fraghdr.more', 'icmpv6.opt.dnssl', 'icmpv6.mldr.mar.record_type']),
    );
    expectAgreement(file, fields);
  });

  const expectAgreementOn = (capture: Uint8Array) => {
    const file = join(folderWith(), 'made.pcap');
    writeFileSync(file, capture);
    expectAgreement(file, namesIn([file]));
  };

  test.for(LINK_HEADERS)('%s agrees with tshark', ([, linkType, header]) => {
    expectAgreementOn(pcapOf(linkType, [Buffer.concat([hex(header), tcpFrame('hello').subarray(14)])]));
  });

  test('a snap length, segmentation offload and leasequery agree with tshark', () => {
    const unsized = tcpFrame('x'.repeat(2900));
    unsized.writeUInt16BE(0, 16);
    expectAgreementOn(pcapOf(1, [unsized, tcpFrame('x'.repeat(1000), 1460)], 96));
    expectAgreementOn(pcapOf(1, [unsized, dhcpFrame(10, [0, 0]), dhcpFrame(13), dhcpFrame(200)]));
  });

  // The reference captures have no graft, assert or state refresh.
  test('random IGMP and PIM messages agree with tshark', () => {
    const frames = [
      ...fc
        .sample(igmp, { seed: 1, numRuns: 100 })
        .map((message) => frameOf(encodeIgmp(message), { protocol: PROTOCOL_IGMP })),
      ...fc
        .sample(pim, { seed: 1, numRuns: 200 })
        .map((message) => frameOf(encodePim(message), { protocol: PROTOCOL_PIM })),
    ];
    const file = join(folderWith(), 'random.pcapng');
    writeFileSync(
      file,
      Buffer.concat([
        sectionBlock(),
        interfaceBlock('lan'),
        ...frames.map((frame) => packetBlock(0, 0, frame)),
      ]),
    );
    expectAgreement(file, namesIn([file]));
  });
});
