#   n1, n2, n3 ── west ──[wan] 30ms── east ── n4, n5
name: election

routers:
  west: { routes: { 0.0.0.0/0: 10.9.0.2 } }
  east: { routes: { 0.0.0.0/0: 10.9.0.1 } }

hosts: { n1: {}, n2: {}, n3: {}, n4: {}, n5: {} }

lans:
  left: { members: [west, n1, n2, n3] }
  right: { members: [east, n4, n5] }

links:
  - { name: wan, subnet: 10.9.0.0/30, members: { west: 10.9.0.1, east: 10.9.0.2 }, delay: 30ms }

systems:
  election:
    members: [n1, n2, n3, n4, n5]
    program: elect.ts

script:
  - wait 5s
  - show election
  - node n5 crash
  - wait 10s
  - show election
  - check election
