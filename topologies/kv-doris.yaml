# A store that outlasts failures, and grows while in use.
# A Doris-style store: clients route by a table, and every key has a copy in each of two rooms.
name: kv-doris

routers:
  edge: { ospf: true }
  north: { ospf: true }
  south: { ospf: true }

hosts: { alice: {}, bob: {}, config: {}, n1: {}, n2: {}, n3: {}, s1: {}, s2: {}, s3: {}, s4: {} }

lans:
  office: { members: [edge, alice, bob, config] }
  room-n: { members: [north, n1, n2, n3] }
  room-s: { members: [south, s1, s2, s3, s4] }

links:
  - [edge, north]
  - [edge, south]
  - [north, south]

systems:
  doris:
    config: config
    pairs: [[n1, s1], [n2, s2]]
    spares: [s4, n3, s3]
    virtualNodes: 10
    namespaces: { users: 4 }
    replaceAfter: 8s

script:
  - say: Clients route by a table, and every key has a copy in each of two rooms.
    view: map key replicas users:1
  - wait converged
  - config: show doris
    expect: { machines: [{ name: n1, health: up }, { name: s2, health: up }] }
    within: 10s
  - alice: put users:1 Ada
    expect: { outcome: ok }
  - config: show doris key users:1

  - say: A short failure. The second copy of each write goes to a log, which is replayed on return.
    view: map doris
  - workload --keys 20 --ops 60
  - node n1 crash
  - wait 3s
  - run: workload --keys 20 --ops 40
    expect: { availability: 1 }
  - config: show doris
    expect: { machines: [{ name: n1, health: down, logged: "> 0" }] }

  - say: The node returns, and catches up from the log.
    view: map doris
  - node n1 restart
  - config: show doris
    expect: { machines: [{ name: n1, health: up, logged: 0 }] }
    within: 5s

  - say: A lasting failure. A spare takes the place, and copies from the survivor.
    view: map doris
  - node s2 wipe
  - config: show doris
    expect: { retired: [s2], machines: [{ name: s4, pair: 2, health: up }] }
    within: 20s

  - say: A third pair takes its share while clients go on.
    view: map doris
  - run: workload --keys 20 --duration 2s --think 50ms &
    expect: { availability: 1 }
  - config: doris expand n3 s3
  - wait jobs
  - config: show doris mapping
    expect: [{ namespace: default, machines: [n3, s3], virtualNodes: [3, 4, 8, 9] }]
  - check eventual
  - check durable
