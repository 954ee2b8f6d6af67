import { labOf } from '../support/lab.ts';

/** Two hosts behind `gw`, whose outside address is 203.0.113.2, and two beyond the provider. */
export function home(gateway: object, { wan = {}, far = {}, seed = 1 } = {}) {
  const services = { iperf: {} };
  return labOf({
    seed,
    routers: { gw: { routes: { '0.0.0.0/0': '203.0.113.1' }, ...gateway }, isp: {} },
    hosts: { a: { services }, b: {}, x: { services }, y: {} },
    lans: {
      lan: { subnet: '192.168.1.0/24', members: { gw: '192.168.1.1', a: '192.168.1.10', b: '192.168.1.11' } },
      wan: { subnet: '203.0.113.0/24', members: { isp: '203.0.113.1', gw: '203.0.113.2' }, ...wan },
      far: {
        subnet: '198.51.100.0/24',
        members: { isp: '198.51.100.1', x: '198.51.100.10', y: '198.51.100.11' },
        ...far,
      },
    },
  });
}

export const nat = (settings: object = {}) => ({ nat: { outside: 'wan', ...settings } });
