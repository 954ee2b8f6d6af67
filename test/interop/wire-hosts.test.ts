// Linux, on the other end of an outside port, among emulated hosts and routers.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, type TestContext } from 'vitest';
import { Random } from '../../src/sim/random.ts';
import { available } from '../support/interop.ts';
import { PATIENTLY } from '../support/namespace.ts';
import { wire, WIRE_NEEDS } from '../support/wire.ts';

const TEN_MEGABYTES = 10_000_000;
const digest = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

/** alice -- inside -- gateway -- uplink -- isp -- outside -- web. Linux is .50 on one of the LANs. */
function network({ gateway = {}, web = {}, uplink = {} }) {
  return {
    routers: {
      gateway: { routes: { '0.0.0.0/0': 'isp' }, ...gateway },
      isp: { routes: { '10.0.1.0/24': 'gateway' } },
    },
    hosts: { alice: {}, web },
    lans: {
      inside: { subnet: '10.0.1.0/24', members: { gateway: '10.0.1.1', alice: '10.0.1.10' } },
      outside: { subnet: '198.51.100.0/24', members: { isp: '198.51.100.1', web: '198.51.100.80' } },
    },
    links: [
      {
        name: 'uplink',
        subnet: '203.0.113.0/30',
        members: { isp: '203.0.113.1', gateway: '203.0.113.2' },
        ...uplink,
      },
    ],
  };
}

async function linuxOn(
  context: TestContext,
  lan: 'inside' | 'outside',
  topology: object,
  ...options: string[]
) {
  const wired = await wire(context, topology, lan, ...options);
  const subnet = lan === 'inside' ? '10.0.1' : '198.51.100';
  await wired.linux.ip(`address add ${subnet}.50/24 dev eth1`);
  await wired.linux.ip(`route add default via ${subnet}.1`);
  return wired;
}

const NAT = { nat: { outside: 'uplink' } };
const LOSSY = { loss: '2%' };
const ready = available('Linux on a wire', WIRE_NEEDS, { programs: ['ping', 'dhclient', 'dig'] });

describe.runIf(ready).concurrent('Linux', { timeout: 240_000 }, () => {
  test.for([
    ['a router', {}],
    ['a NAT', NAT],
  ] as const)('pings with fragments through %s, and learns the path MTU', async ([, gateway], context) => {
    const { expect } = context;
    const { linux, step } = await linuxOn(
      context,
      'inside',
      network({ gateway, uplink: { mtu: 576, queue: 200 } }),
    );
    const ping = (...options: string[]) =>
      linux.run('ping', '-c', '1', '-w', '30', ...options, '198.51.100.80');
    // ping checks the pattern in each reply. The router cuts Linux's fragments again, for the small link.
    for (const size of [1473, 4000, 65_507]) {
      const output = await ping('-M', 'dont', '-p', 'c0ffee', '-s', String(size));
      expect(output).toContain(`${size + 8} bytes from 198.51.100.80`);
      expect(output).not.toMatch(/wrong data|BAD CHECKSUM|truncated/);
    }
    expect(await step('alice: ping -c 1 -W 30 -s 9000 10.0.1.50')).toMatchObject({ received: 1 });

    const refused = (...options: string[]) => ping(...options).catch(({ stdout }) => stdout);
    expect(await refused('-t', '2')).toMatch(/From 203.0.113.1 .*Time to live exceeded/);
    expect(await refused('-M', 'do', '-s', '1000')).toContain('Frag needed and DF set (mtu = 576)');
  });

  test('echoes 10 MB to an emulated host behind a NAT, with 2% loss', async (context) => {
    const { expect } = context;
    const topology = network({ gateway: NAT, uplink: LOSSY });
    const forward = ['--forward', '7000=198.51.100.50:7', '--from', 'alice'];
    const { host, linux, step } = await linuxOn(context, 'outside', topology, ...forward);
    const server = linux.start('socat', '-d', '-d', '-t', '150', 'TCP4-LISTEN:7', 'EXEC:cat');
    await expect.poll(server.output, PATIENTLY).toContain('listening');
    const sent = randomBytes(TEN_MEGABYTES);
    host.file('sent', sent);
    // The forwarded port only feeds alice: it is her TCP that talks to Linux's.
    await host.run('socat', '-t', '150', 'OPEN:sent!!CREATE:echoed', 'TCP4:127.0.0.1:7000');
    expect(digest(readFileSync(join(host.folder, 'echoed')))).toBe(digest(sent));
    expect(server.output()).toContain('connection from AF=2 203.0.113.2:');
    const lost = (await step('show drops')).filter(({ place }: any) => place === 'uplink');
    expect(lost.reduce((sum: number, { count }: any) => sum + count, 0)).toBeGreaterThan(200);
  });

  test('fetches 10 MB from behind a NAT, with 2% loss', async (context) => {
    const { expect } = context;
    const page = randomBytes(TEN_MEGABYTES / 2).toString('hex');
    const web = { services: { http: { pages: { '/': page } } } };
    const { linux, step } = await linuxOn(context, 'inside', network({ gateway: NAT, uplink: LOSSY, web }));
    linux.file('request', 'GET / HTTP/1.1\r\nHost: web\r\nConnection: close\r\n\r\n');
    const answer = await linux.run('socat', '-t', '150', 'OPEN:request!!STDOUT', 'TCP4:198.51.100.80:80');
    expect(digest(answer.split('\r\n\r\n')[1])).toBe(digest(page));
    expect(await step('web: show http')).toMatchObject([{ client: '203.0.113.2', status: 200 }]);
  });

  test('gets a lease through a relay, renews and releases it, and digs at the resolver that it names', async (context) => {
    const { expect } = context;
    const dhcp = {
      lease: '20s',
      domain: 'example.com',
      pools: { office: { range: '10.0.1.100-10.0.1.199' } },
    };
    const long = Array.from({ length: 100 }, (_, index) => `192.0.2.${index + 1}`);
    const names = {
      'web.example.com': '192.0.2.200',
      'www.example.com': 'web.example.com',
      'long.example.com': long,
    };
    const topology = {
      routers: { relay: { services: { dhcpRelay: { servers: 'server' } } } },
      hosts: { server: { services: { dhcp } }, root: {}, com: {}, ns: {} },
      lans: {
        office: { subnet: '10.0.1.0/24', members: { relay: '10.0.1.1' } },
        servers: {
          subnet: '10.0.9.0/24',
          members: { relay: '10.0.9.1', server: '10.0.9.53', root: 'auto', com: 'auto', ns: 'auto' },
        },
      },
      systems: {
        dns: { root: 'root', tld: 'com', zones: { 'example.com': 'ns' }, resolvers: 'server', names },
      },
    };
    const { linux, step } = await wire(context, topology, 'office');
    // dhclient's own script would write to this machine's /etc/resolv.conf.
    const script = [
      '#!/bin/sh',
      'if [ "$reason" = BOUND ]; then',
      '  ip address replace "$new_ip_address/$new_subnet_mask" dev "$interface"',
      '  ip route replace default via "$new_routers"',
      'fi',
      'echo "$reason $new_ip_address $new_subnet_mask $new_routers $new_domain_name_servers $new_domain_name" >> log',
    ];
    const log = linux.file('log', '');
    const dhclient = [
      ['dhclient', '-d', '--no-pid', 'eth1'],
      ['-sf', linux.file('script', script.join('\n').replace('>> log', `>> ${log}`), 0o755)],
      ['-cf', linux.file('dhclient.conf', 'send host-name "linux"; initial-interval 1; backoff-cutoff 4;')],
      ['-lf', linux.file('leases', '')],
    ].flat();
    const client = linux.start(...dhclient);
    const logged = () => readFileSync(log, 'utf8');
    await expect
      .poll(logged, PATIENTLY)
      .toContain('BOUND 10.0.1.100 255.255.255.0 10.0.1.1 10.0.9.53 example.com');
    expect(await step('server: show dhcp leases')).toMatchObject([{ host: 'linux', circuit: 'office' }]);

    const dig = (...question: string[]) => linux.run('dig', '-r', '@10.0.9.53', '+time=10', ...question);
    expect(await dig('+short', 'www.example.com')).toBe('web.example.com.\n192.0.2.200\n');
    expect(await dig('+short', '-x', '192.0.2.200')).toBe('web.example.com.\n');
    expect(await dig('nowhere.example.com')).toMatch(/status: NXDOMAIN[^]*\sSOA\s/);
    expect(await dig('long.example.com')).toMatch(/Truncated, retrying in TCP mode[^]*ANSWER: 100,/);

    await expect.poll(logged, PATIENTLY).toContain('RENEW 10.0.1.100');
    await client.stop();
    await linux.run(...dhclient, '-r');
    await expect
      .poll(() => step('server: show dhcp leases'), PATIENTLY)
      .toMatchObject([{ state: 'released' }]);
  });

  test('is still answered after IPv6 and garbage', async (context) => {
    const { expect } = context;
    const { host, linux, step } = await linuxOn(
      context,
      'inside',
      network({ gateway: { ...NAT, ospf: true } }),
    );
    await expect.poll(() => linux.ip('-6 address show dev eth1 -tentative'), PATIENTLY).toContain('fe80');
    await linux.run('ping', '-6', '-c', '1', 'ff02::1%eth1');
    const random = new Random('garbage');
    // socat sends each block of a file as one datagram, and so as one frame.
    for (const length of [1, 13, 14, 33, 60, 1514, 9000]) {
      const frames = Array.from({ length: 50 }, () => {
        const frame = Buffer.from(Array.from({ length }, () => random.integer(0, 255)));
        frame.write(
          `ffffffffffff020000000099${random.pick(['080045', '0806000108000604', '86dd', ''])}`,
          'hex',
        );
        return frame;
      });
      host.file('garbage', Buffer.concat(frames));
      await host.run('socat', '-u', '-b', String(length), 'OPEN:garbage', 'UDP4-SENDTO:127.0.0.1:5000');
    }
    await linux.run('ping', '-c', '1', '-w', '30', '198.51.100.80');
    const reasons = (await step('show drops')).map(({ reason }: any) => reason);
    expect(reasons).toEqual(expect.arrayContaining(['unknown-ethertype', 'malformed', 'over-mtu']));
  });
});
