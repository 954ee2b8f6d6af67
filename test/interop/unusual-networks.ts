// Networks that the reference cases leave out.
import { lan, link, routers } from '../ospf/support.ts';

const QUICK = { hello: '1s', dead: '8s' };
const wire = (a: number, b: number, ospf: object = {}) => link(a, b, { ...QUICK, ...ospf });
const NSSA = { areas: { 1: { type: 'nssa' } } };
const AREA_1 = { area: 1 };
const asbr = (routes: object, ospf: object = {}) => ({ routes, ospf: { redistribute: ['static'], ...ospf } });

const speaker = (number: number, asn: number, neighbors: object) => ({
  loopback: `10.255.0.${number}`,
  ospf: asn === 2,
  bgp: { asn, neighbors, networks: [`198.18.${number}.0/24`] },
});
const REFLECTOR_RULES = [
  { match: { prefix: ['198.18.5.0/24'] }, action: 'reject' },
  { set: { localPref: 300, med: 9 } },
];

export const UNUSUAL_NETWORKS = {
  'forwarding addresses': {
    routers: routers(5, {
      r1: asbr(
        {
          '198.18.0.0/24': '10.0.0.3',
          '198.18.1.0/24': '10.1.4.4',
          '198.18.2.0/24': '10.255.0.5',
          '198.18.3.0/24': ['10.1.4.4', '10.0.0.3'],
          '0.0.0.0/0': '10.0.0.3',
        },
        { externalType: 1, defaultRoute: true },
      ),
      r3: { ospf: false },
    }),
    lans: { net: lan([1, 2, 3], QUICK) },
    links: [wire(1, 4), wire(2, 5, AREA_1), wire(4, 2, { cost: 30 })],
  },
  'an NSSA with two border routers': {
    routers: routers(6, {
      r2: asbr({ '198.18.2.0/24': 'blackhole' }, NSSA),
      r3: { ospf: NSSA },
      r4: asbr({ '198.18.4.0/24': 'blackhole', '198.18.5.0/24': '10.4.5.5' }, NSSA),
      r5: asbr({ '198.18.6.0/24': 'blackhole' }, { ...NSSA, externalType: 1 }),
    }),
    links: [
      wire(1, 2),
      wire(1, 3, { cost: 30 }),
      wire(2, 4, AREA_1),
      wire(3, 4, AREA_1),
      wire(4, 5, AREA_1),
      wire(1, 6, { area: 2 }),
    ],
  },
  'an NSSA whose ASBR has its default, and an address in a range': {
    routers: routers(4, {
      r2: { ospf: { areas: { 1: { type: 'nssa', ranges: ['10.255.0.4/30', '10.3.0.0/16'] } } } },
      r3: asbr({ '198.18.3.0/24': 'blackhole' }, { ...NSSA, externalType: 1, defaultRoute: 'always' }),
      r4: asbr({ '198.18.4.0/24': 'blackhole' }, { ...NSSA, externalType: 1 }),
    }),
    links: [wire(1, 2), wire(2, 3, AREA_1), wire(3, 4, AREA_1)],
  },
  'ASBRs in several areas, and an area beyond another': {
    routers: routers(7, {
      r2: asbr({ '198.18.0.0/24': 'blackhole', '198.18.2.0/24': 'blackhole' }, { externalType: 1 }),
      r4: asbr({ '198.18.0.0/24': 'blackhole', '198.18.4.0/24': 'blackhole' }, { externalType: 1 }),
      r6: asbr({ '198.18.6.0/24': 'blackhole' }),
    }),
    links: [
      wire(1, 2),
      wire(1, 3),
      wire(2, 3),
      wire(2, 4, { area: 1, cost: 40 }),
      wire(3, 4, AREA_1),
      wire(4, 5, AREA_1),
      wire(5, 6, { area: 2 }),
      wire(3, 7, { area: 3 }),
    ],
  },
  'anycast, nested ranges and connected routes': {
    routers: routers(5, {
      r1: { loopback: '192.0.2.53', ospf: { routerId: '1.1.1.1', redistribute: ['connected'] } },
      r2: {
        ospf: { areas: { 0: { ranges: ['10.1.0.0/16'] }, 1: { ranges: ['10.0.0.0/8', '10.3.0.0/16'] } } },
      },
      r4: { loopback: '192.0.2.53', ospf: { routerId: '4.4.4.4' } },
    }),
    links: [wire(1, 2, { cost: 20 }), wire(2, 3, AREA_1), wire(3, 4, AREA_1), link(1, 5, false), wire(2, 5)],
  },
  'a neighbour without a relation, and a reflector with export rules': {
    routers: {
      r1: speaker(1, 1, { r2: {} }),
      r2: speaker(2, 2, { r1: { relation: 'provider' }, r3: { nextHopSelf: true }, r5: {} }),
      r3: speaker(3, 2, {
        r2: { reflectorClient: true },
        r4: { reflectorClient: true, export: REFLECTOR_RULES },
      }),
      r4: speaker(4, 2, { r3: { nextHopSelf: true }, r6: { relation: 'customer' } }),
      r5: speaker(5, 5, { r2: {} }),
      r6: speaker(6, 6, { r4: {} }),
    },
    links: [link(1, 2, false), wire(2, 3), wire(3, 4), link(2, 5, false), link(4, 6, false)],
  },
};
