name: consistent-hashing-lab

hosts:
  alice:
  coordinator:
    services:
      coordinator: { datastores: [d1, d2, d3, d4], storage: sharding, program: coordinator.ts }
  d1: { services: { datastore: {} } }
  d2: { services: { datastore: {} } }
  d3: { services: { datastore: {} } }
  d4: { services: { datastore: {} } }
  d5: { services: { datastore: {} } }

lans:
  rack: { members: [alice, coordinator, d1, d2, d3, d4, d5] }

script:
  - coordinator: placement own --keys 3000 --add d5
  - workload --reads 0 --keys 40 --ops 80
  - coordinator: stores add d5
  - check durable
