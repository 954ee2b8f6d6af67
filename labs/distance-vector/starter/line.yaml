#   erin ── west ── middle ──(cost 3)── east ── frank
name: line

routers: [west, middle, east]
hosts: [erin, frank]

lans:
  erin-lan: { subnet: 192.168.7.0/25, members: [west, erin] }
  frank-lan: { subnet: 172.16.0.0/20, members: [east, frank] }

links:
  - [west, middle]
  - [middle, east]

systems:
  program:
    file: router.ts
    members: [west, middle, east]
    settings: { port: 520, costs: { middle-east: 3 } }

script:
  - wait 2s
  - link frank-lan down
  - wait 2s
  - west: show route
