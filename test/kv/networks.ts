/** Three OSPF routers in a triangle, with the hosts dealt round their LANs. */
export function triangle(hosts: Record<string, object>, rest: object = {}) {
  const names = Object.keys(hosts);
  const routers = ['r1', 'r2', 'r3'];
  const ospf = { hello: '1s', dead: '4s' };
  const lanOf = (router: string, index: number) => ({
    members: [router, ...names.filter((_, place) => place % 3 === index)],
    ospf: { passive: true },
  });
  return {
    routers: Object.fromEntries(routers.map((name) => [name, { ospf: true }])),
    hosts,
    lans: Object.fromEntries(routers.map((router, index) => [`lan${index + 1}`, lanOf(router, index)])),
    links: routers.map((router, index) => ({
      members: [router, routers[(index + 1) % 3]],
      delay: '3ms',
      ospf,
    })),
    ...rest,
  };
}

/** A coordinator `co` over d1 to d3, with d4 to spare, and the clients `a` and `b`. */
export function cluster(coordinator: object = {}, datastore: object = {}) {
  const store = { services: { datastore } };
  const co = { services: { coordinator: { datastores: ['d1', 'd2', 'd3'], ...coordinator } } };
  return triangle({ co, a: {}, b: {}, d1: store, d2: store, d3: store, d4: store });
}

/** Doris on two pairs, with three spares. */
export function dorisNetwork(settings: object = {}, clocks: Record<string, object> = {}) {
  const names = ['cfg', 'a', 'b', 'm1', 'm2', 'm3', 'm4', 'm5', 'm6', 'm7'];
  const doris = {
    config: 'cfg',
    pairs: [
      ['m1', 'm2'],
      ['m3', 'm4'],
    ],
    spares: ['m7', 'm5', 'm6'],
    virtualNodes: 16,
    ...settings,
  };
  return triangle(Object.fromEntries(names.map((name) => [name, clocks[name] ?? {}])), {
    systems: { doris },
  });
}
