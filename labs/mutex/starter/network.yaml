#   ann, ben ── west ──[wan] 20ms── east ── cat, dan
name: mutex

routers:
  west: { routes: { 0.0.0.0/0: 10.9.0.2 } }
  east: { routes: { 0.0.0.0/0: 10.9.0.1 } }

hosts:
  ann: { clock: { offset: 5s } }
  ben: { clock: { offset: -5s } }
  cat:
  dan: { clock: { offset: 20s } }

lans:
  left: { members: [west, ann, ben] }
  right: { members: [east, cat, dan] }

links:
  - { name: wan, subnet: 10.9.0.0/30, members: { west: 10.9.0.1, east: 10.9.0.2 }, delay: 20ms }

systems:
  mutex:
    members: [ann, ben, cat, dan]
    program: lock.ts

script:
  - workload mutex --ops 20
  - check mutex
