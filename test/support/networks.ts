/** alice - r1 - r2 - bob, with static routes. Each argument adds keys to one part. */
export function chain({ alice = {}, r1 = {}, r2 = {}, link = {}, home = {} }: Record<string, object> = {}) {
  return {
    routers: {
      r1: { routes: { '10.0.2.0/24': '10.0.0.2' }, ...r1 },
      r2: { routes: { '10.0.1.0/24': '10.0.0.1' }, ...r2 },
    },
    hosts: { alice, carol: {}, bob: {} },
    lans: {
      home: {
        subnet: '10.0.1.0/24',
        members: { r1: '10.0.1.1', alice: '10.0.1.10', carol: '10.0.1.11' },
        ...home,
      },
      work: { subnet: '10.0.2.0/24', members: { r2: '10.0.2.1', bob: '10.0.2.10' } },
    },
    links: [{ subnet: '10.0.0.0/30', members: { r1: '10.0.0.1', r2: '10.0.0.2' }, ...link }],
  };
}

/** Two hosts on one cable. */
export function pair(link: object = {}) {
  return { hosts: { a: {}, b: {} }, links: [{ members: ['a', 'b'], ...link }] };
}

/** A `hosts` section in which none has a key. */
export function plainHosts(names: readonly string[]): Record<string, object> {
  return Object.fromEntries(names.map((name) => [name, {}]));
}

/** Plain hosts on the one LAN `lan`, whose other keys are `medium`. */
export function oneLan(names: readonly string[], medium: object = {}) {
  return { hosts: plainHosts(names), lans: { lan: { members: names, ...medium } } };
}
