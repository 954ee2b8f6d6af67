name: kv-replication-lab

routers:
  east: { ospf: true }
  west: { ospf: true }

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
  virginia: { members: [east, coordinator, d1, alice] }
  oregon: { members: [west, d2, d3, bob] }

links:
  - { members: [east, west], delay: 20ms }

script:
  - wait converged
  - alice: put city Paris
  - bob: get city
    expect: { value: Paris }
  - d*: show datastore
