# README.md has the map and the task.
name: distance-vector

routers: [r1, r2, r3, r4]
hosts: [alice, carol, dave]

lans:
  alice-lan: { subnet: 10.0.1.0/24, members: [r1, alice] }
  carol-lan: { subnet: 10.0.3.0/24, members: [r3, carol] }
  dave-lan: { subnet: 10.0.4.0/24, members: [r4, dave] }

links:
  - [r1, r2]
  - [r2, r3]
  - [r3, r4]
  - { name: slow, members: [r1, r4] }

systems:
  program:
    file: router.ts
    members: [r1, r2, r3, r4]
    settings: { port: 520, costs: { slow: 5 } }

script:
  - wait 2s
  - r1: show route
  - pingall
