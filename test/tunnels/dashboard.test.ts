import { expect, test } from 'vitest';
import { Lab } from '../../src/lab/lab.ts';
import { OVERLAYS } from '../../src/protocols/ospf/show/overlays.ts';
import { TUNNEL_OVERLAY } from '../../src/protocols/tunnels/show.ts';
import { VRRP_OVERLAY } from '../../src/protocols/vrrp/show.ts';
import { describeLink } from '../../src/ui/views/link.ts';
import { runOk } from '../support/lab.ts';
import { dash } from '../ui/support.ts';

const labels = (marks) => Object.fromEntries([...marks].map(([name, { label }]) => [name, label]));

test('the overlays mark what a tunnel crosses, and who is the master', async () => {
  const [tunnels, vrrp] = ['tunnels', 'vrrp'].map((name) => Lab.load(name));
  for (const lab of [tunnels, vrrp]) await runOk(lab, ['wait converged']);
  expect(labels(TUNNEL_OVERLAY.marks(tunnels.world, 'west', '').segments)).toEqual({
    gre1: 'gre',
    blue: 'vxlan with VNI 1',
    'west-north': 'carries gre1',
    'north-south': 'carries gre1',
    'east-south': 'carries gre1',
  });
  expect(labels(VRRP_OVERLAY.marks(vrrp.world, 'main', '').nodes)).toEqual({
    main: 'master of 1',
    spare: 'backup of 1',
  });
  for (const lab of [tunnels, vrrp]) lab.close();
});

test("OSPF's tree runs along a tunnel, and leaves a LAN of hosts unmarked", async () => {
  const lab = Lab.load('tunnels');
  await runOk(lab, ['wait converged']);
  const { segments } = OVERLAYS.find(({ name }) => name === 'OSPF tree')!.marks(lab.world, 'west', '');
  expect(segments!.get('gre1')).toMatchObject({ members: ['west', 'east'] });
  expect(segments!.get('north-south')).toEqual({ inactive: true });
  expect(segments!.has('home')).toBe(false);
  lab.close();
});

test('`why` offers no backup through a tunnel that needs the broken link', async () => {
  const lab = Lab.load('tunnels');
  await runOk(lab, ['wait converged', 'link north-south down', 'wait converged']);
  const { causes } = await lab.result<any>('alice: why bob');
  expect(causes[0]).toContain('the link north-south is down');
  expect(causes.join()).not.toContain('works');
  lab.close();
});

test('the dashboard draws a topology with tunnels, and describes one by its ends', async () => {
  const { screen, player } = await dash('tunnels');
  expect(await screen()).toContain('west');
  expect(JSON.stringify(describeLink(player, 'gre1', 80))).toMatch(/west +10.128.0.13 +MTU 1476/);
});
