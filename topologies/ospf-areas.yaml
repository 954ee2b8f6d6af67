# OSPF areas: normal, stub, totally stubby and NSSA.
# OSPF with a backbone LAN and one area of each kind.
#
#   alice -- office -- west1 -- west =+= east -- east1 -- partner    area 1: stub, with a range
#                        \______/     |                               area 2: NSSA
#                                    core -- isp                      area 3: totally stubby
#                                     \-- depot -- store -- bob
name: ospf-areas

routers:
  core:
    loopback: 10.255.0.1
    ospf: { defaultRoute: true, areas: { 3: { type: totally-stubby } } }
    routes: { 0.0.0.0/0: 203.0.113.1 }
  west:
    loopback: 10.255.0.2
    ospf: { areas: { 1: { type: stub, ranges: [10.1.0.0/16] } } }
  east:
    loopback: 10.255.0.3
    ospf: { areas: { 2: { type: nssa } } }
  west1:
    loopback: 10.1.255.1
    ospf: { areas: { 1: { type: stub } } }
  east1:
    loopback: 10.2.255.1
    ospf: { areas: { 2: { type: nssa } }, redistribute: [static] }
    routes: { 198.51.100.0/24: 172.16.0.2 }
  depot:
    loopback: 10.3.255.1
    ospf: { areas: { 3: { type: stub } } }
  isp:
    routes: { 10.0.0.0/8: 203.0.113.2 }
  partner:
    loopback: 198.51.100.1
    routes: { 10.0.0.0/8: 172.16.0.1 }

hosts:
  alice:
  bob:

lans:
  backbone:
    subnet: 10.0.0.0/24
    members: { core: { ip: 10.0.0.1, ospf: { priority: 100 } }, west: 10.0.0.2, east: 10.0.0.3 }
  office:
    subnet: 10.1.1.0/24
    members: { west1: 10.1.1.1, alice: 10.1.1.10 }
    ospf: { area: 1, passive: true }
  store:
    subnet: 10.3.1.0/24
    members: { depot: 10.3.1.1, bob: 10.3.1.10 }
    ospf: { area: 3, passive: true }

links:
  - { members: [west, west1], subnet: 10.1.0.0/30, ospf: { area: 1 } }
  - { members: [west, west1], subnet: 10.1.0.4/30, ospf: { area: 1 } }
  - { members: [east, east1], subnet: 10.2.0.0/30, ospf: { area: 2 } }
  - { members: [core, depot], subnet: 10.3.0.0/30, ospf: { area: 3 } }
  - { members: { isp: 203.0.113.1, core: 203.0.113.2 }, subnet: 203.0.113.0/30, ospf: false }
  - { members: { east1: 172.16.0.1, partner: 172.16.0.2 }, subnet: 172.16.0.0/30, ospf: false }

script:
  - say: A backbone LAN joins one area of each kind.
    view: map OSPF areas
  - wait converged
  - west: show ospf neighbors
    expect: [{ name: core, state: Full, role: DR }, { name: east, state: Full, role: Backup }]

  - say: The range hides area 1's subnets, and east has translated the NSSA's external route.
    view: console
  - core: show route ospf
    expect: [{ prefix: 10.1.0.0/16, kind: inter, metric: 30 }, { prefix: 198.51.100.0/24, kind: e2 }]

  - say: A stub area has a default instead of external routes, here over two equal links.
    view: console
  - west1: show route ospf
    expect: [{ prefix: 0.0.0.0/0, nextHops: [{ dev: west-west1 }, { dev: west-west1-2 }] }]

  - say: A totally stubby area knows nothing else of the outside.
    view: map OSPF areas at depot
  - depot: show ospf database summary
    expect: { not: [{ prefix: 10.1.0.0/16 }] }

  - say: Each router finds its own tree of shortest paths.
    view: map OSPF tree at core
  - core: show ospf tree

  - say: The trees of all areas join up, so alice reaches another area, and the outside.
    view: messages icmp
  - alice: ping -c 1 bob
    expect: { received: 1 }
  - alice: ping -c 1 198.51.100.1
    expect: { received: 1 }

  - say: The designated router crashes, and its backup takes over.
    view: events ospf election
  - node core crash
  - wait converged
  - east: show ospf interfaces
    expect: [{ dev: backbone, state: DR }]

  - say: Here is a classic mistake. Two neighbours disagree on the hello interval.
    view: console
  - node core restart
  - depot: set interface core-depot ospf hello 5s
  - wait converged
  - core: show ospf neighbors
    expect: [{ name: depot, problem: "hello interval mismatch: 10s here, 5s there" }]
  - bob: why alice
    expect: { lost: { at: depot, reason: no-route } }
