name: kv-sharding-lab

routers:
  edge: { ospf: true }
  rack: { ospf: true }

hosts:
  alice:
  bob:
  coordinator:
    services:
      coordinator: { datastores: [d1, d2, d3], program: coordinator.ts }
  d1: { services: { datastore: {} } }
  d2: { services: { datastore: {} } }
  d3: { services: { datastore: {} } }

lans:
  office: { members: [edge, coordinator, alice, bob] }
  storage: { members: [rack, d1, d2, d3] }

links:
  - { members: [edge, rack], delay: 10ms }

script:
  - wait converged
  - coordinator: storage sharding
  - alice: put b 2
  - bob: get b
    expect: { value: "2" }
  - d*: show datastore
  - coordinator: placement own --keys 3000
