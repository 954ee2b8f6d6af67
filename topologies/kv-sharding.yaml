# Sharding by modulo and by consistent hashing.
# A coordinator spreads keys over three stores, and takes in a fourth while clients go on.
name: kv-sharding

routers:
  edge: { ospf: true }
  core: { ospf: true }
  rack: { ospf: true }

hosts:
  alice:
  bob:
  coordinator:
    services:
      coordinator: { datastores: [d1, d2, d3], storage: sharding }
  d1: { services: { datastore: {} } }
  d2: { services: { datastore: {} } }
  d3: { services: { datastore: {} } }
  d4: { services: { datastore: {} } }

lans:
  office: { members: [edge, alice, bob] }
  front: { members: [core, coordinator] }
  storage: { members: [rack, d1, d2, d3, d4] }

links:
  - { members: [edge, core], delay: 10ms }
  - [core, rack]

script:
  - wait converged
  - say: Each key has one store. The others answer 0.
    view: messages http
  - alice: put a 1
  - alice: put b 2
  - alice: put c 3
  - alice: curl http://coordinator:8080/get?key=b&loc=2
    expect: { body: "2" }
  - alice: curl http://coordinator:8080/get?key=b&loc=1
    expect: { body: "0" }

  - say: A store that is down takes only its own keys with it.
    view: map key replicas c
  - node d3 crash
  - bob: get c
    expect: { outcome: failed }
  - bob: get a
    expect: { value: "1" }

  - say: A fourth store would move three keys in four by modulo, and one in four on a ring.
    view: console
  - node d3 restart
  - coordinator: placement --add d4 --keys 20000
    expect:
      - { placement: modulo, movedShare: "> 0.7" }
      - { placement: ring, movedShare: "< 0.27", imbalance: "< 0.05" }

  - say: So the cluster turns to a ring, and d4 joins while clients go on.
    view: map kv cluster
  - coordinator: storage sharding ring
  - workload --clients 4 --keys 50 --duration 3s &
  - wait 2s
  - coordinator: stores add d4
    expect: { copied: "> 0" }
  - wait jobs
  - d4: show datastore
    expect: { keys: "> 0" }
  - check linearizable
  - check durable
