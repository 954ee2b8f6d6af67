# Questions go by the link `up`, and answers come by `down`.
#
#                    ┌──── up ────┐
#   server ── core ──┤            ├── edge ── ann, ben
#                    └─── down ───┘
name: clock-sync

routers:
  core: { routes: { 0.0.0.0/0: 10.2.0.2 } }
  edge: { routes: { 0.0.0.0/0: 10.1.0.1 } }

hosts:
  server:
  ann: { clock: { offset: 900ms, drift: 200ppm } }
  ben: { clock: { offset: -600ms, drift: -150ppm } }

lans:
  vault: { members: [core, server] }
  office: { members: [edge, ann, ben] }

links:
  - { name: up, subnet: 10.1.0.0/30, members: { core: 10.1.0.1, edge: 10.1.0.2 }, delay: 40ms }
  - { name: down, subnet: 10.2.0.0/30, members: { core: 10.2.0.1, edge: 10.2.0.2 }, delay: 40ms }

systems:
  clocks:
    server: server
    members: [ann, ben]
    program: sync.ts

script:
  - wait 30s
  - show clocks plot
  - show clocks
  - check clocks accuracy monotonic --within 5ms --over 20s
