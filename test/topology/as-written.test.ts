// Values as people who know other tools write them.
import { describe, expect, test } from 'vitest';
import { Lab } from '../../src/lab/index.ts';
import { Pattern } from '../../src/routing/policy/pattern.ts';
import { parseYaml } from '../../src/topology/yaml/yaml.ts';
import { addressesOf, errorsOf, planOf, warningsOf } from './support.ts';

const link = (keys) => `hosts: [a, b]\nlinks: [{ name: l, members: [a, b], ${keys} }]`;
const member = (ip) => `hosts: [a, b]\nlans: { lan: { members: { a: ${ip}, b: auto } } }`;
const speaker = (asn) => `routers: { a: { bgp: { asn: ${asn} } } }`;

describe('masks', () => {
  test.each(['/255.255.255.192', ' 255.255.255.192', ' netmask 255.255.255.192'])('10.0.0.1%s', (mask) => {
    expect(addressesOf(planOf(member(`10.0.0.1${mask}`))).lan.a).toBe('10.0.0.1/26');
    expect(addressesOf(planOf(link(`subnet: 10.0.0.0${mask}`))).l.b).toBe('10.0.0.2/26');
  });

  test('are dotted in loopbacks, routes, rules and networks too', () => {
    const router = `
      loopback: 10.9.9.9 255.255.255.255
      routes: { 10.8.0.0 255.255.0.0: blackhole, 0.0.0.0 0.0.0.0: blackhole }
      firewall: { rules: { from: 10.8.0.0 255.255.0.0, action: accept } }
      bgp: { asn: 1, networks: 10.8.0.0 255.255.0.0 }`;
    const short = router
      .replace(' 255.255.255.255', '')
      .replaceAll(' 255.255.0.0', '/16')
      .replace('0.0.0.0 0.0.0.0', 'default');
    const [dotted, plain] = [router, short].map((keys) => planOf(`routers:\n  r:${keys}`).nodes.get('r'));
    expect(dotted.settings).toEqual(plain.settings);
  });

  test.each([
    ['0.0.0.63', 'wildcard mask. Write the prefix length, `/26`'],
    ['255.0.255.0', '`255.0.255.0` is not a mask'],
  ])('%s is refused as a mask', (mask, cause) => {
    expect(errorsOf(member(`10.0.0.1 ${mask}`))[0]).toContain(cause);
    expect(errorsOf(link(`subnet: 10.0.0.0 ${mask}`))[0]).toContain(cause);
  });

  test('follow their address in a step', async () => {
    const lab = Lab.parse(member('10.0.0.1'));
    await lab.result('a: set interface lan ip 10.0.0.9 255.255.255.192');
    await lab.result('a: set routes 10.8.0.0 255.255.0.0 10.0.0.2');
    const prefixes = async () => (await lab.result('a: show route')).map(({ prefix }) => prefix);
    expect(await prefixes()).toEqual(['10.0.0.0/26', '10.8.0.0/16']);
    await lab.result('a: unset routes 10.8.0.0 netmask 255.255.0.0');
    expect(await prefixes()).toEqual(['10.0.0.0/26']);
    lab.close();
  });
});

describe('AS numbers', () => {
  // RFC 5396 §2: high * 65536 + low.
  test.each([
    ['1.10', 65_546],
    ['1.1', 65_537],
    ['65000.0', 4_259_840_000],
    ['AS65000.100', 4_259_840_100],
    ['0.65526', 65_526],
  ])('%s is %i, in a file and in a step', async (written, asn) => {
    expect(planOf(speaker(written)).nodes.get('a').settings.bgp.asn).toBe(asn);
    for (const step of [`set bgp asn ${written}`, `set bgp { asn: ${written} }`]) {
      const lab = Lab.parse(speaker(7));
      await lab.result(`a: ${step}`);
      expect(lab.world.plan.nodes.get('a').settings.bgp.asn).toBe(asn);
      lab.close();
    }
  });

  test.each(['1.65536', '65536.0', '0.0', '1e3'])('%s is refused as it was written', (written) => {
    expect(errorsOf(speaker(written))[0]).toContain(`\`${written}\``);
  });

  test.each(['_1.10$', String.raw`^7 1\.10_`])('the pattern %s finds a dotted AS', (source) => {
    const rule = `{ import: { match: { asPath: '${source}' } } }`;
    const routers = `{ a: { bgp: { asn: 1, neighbors: { b: ${rule} } } }, b: { bgp: { asn: 7, neighbors: { a: } } } }`;
    const { neighbors } = planOf(`routers: ${routers}\nlinks: [[a, b]]`).nodes.get('a').settings.bgp;
    const pattern = Pattern.of(neighbors.get('b').import[0].match.asPath);
    expect([pattern.test('7 65546'), pattern.test('7 1 10')]).toEqual([true, false]);
  });
});

describe('shares', () => {
  test.each(['loss: 1', 'corrupt: 1.0', 'duplicate: "1"'])('%s gets a warning', (keys) => {
    expect(warningsOf(link(keys))).toEqual([expect.stringContaining('`1%`')]);
  });

  test.each(['loss: 1%', 'loss: 100%', 'loss: 0.10', 'loss: 0'])('%s gets none', (keys) => {
    expect(warningsOf(link(keys))).toEqual([]);
  });

  test('a bare percentage is refused, with its sign', () => {
    expect(errorsOf(link('loss: 5'))[0]).toContain('did you mean `5%`?');
  });

  test('a step warns too', async () => {
    const lab = Lab.parse(link('loss: 0'));
    const [one, percent] = await lab.run('link l set loss=1', 'link l set loss=1%');
    expect(one.text()).toContain('`1%`');
    expect(percent.text()).not.toContain('every frame');
    lab.close();
  });
});

describe('numbers that YAML would change', () => {
  test.each(['1.10', '0123', '1e3', '0x1F', '12345678901234567890'])('%s stays text', (written) => {
    expect(planOf(`description: ${written}\nhosts: [a]`).settings.description).toBe(written);
  });

  test('are still numbers where one is wanted', () => {
    const { medium, mtu } = planOf(link('loss: 0.10, mtu: 0x240, queue: 1e2')).segments.get('l');
    expect([medium.loss, medium.queue, mtu]).toEqual([0.1, 100, 576]);
  });

  test("are numbers in a program's settings", () => {
    const text = '{ other: &o { a: 1.0 }, settings: { rate: [0.50], same: *o, <<: *o } }';
    expect(parseYaml(text, 'f').data).toEqual({
      other: { a: '1.0' },
      settings: { rate: [0.5], same: { a: 1 }, a: 1 },
    });
  });

  test('match a number in an `expect`', async () => {
    const step = (count) => `{ a: ping -c 1 b, expect: { received: ${count} } }`;
    const lab = Lab.parse(`${link('loss: 0')}\nscript: [${step('1.0')}, ${step('2.0')}]`);
    expect((await lab.runScript()).map(({ ok }) => ok)).toEqual([true, false]);
    lab.close();
  });
});
