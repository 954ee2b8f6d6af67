#   alice ── west ──[wan] 2 Mbps, 25 ms── east ── bob
name: reliable-transport

routers:
  west:
    routes: { default: east }
    firewall: { default: accept, rules: [{ protocol: tcp, action: reject }] }
  east:
    routes: { default: west }

hosts: [alice, bob]

links:
  - [west, alice]
  - [east, bob]
  - { name: wan, members: [west, east], bandwidth: 2Mbps, delay: 25ms, queue: 40 }

systems:
  program: { file: transport.ts, members: [alice, bob], settings: { port: 9000 } }

script:
  - alice: transfer -n 10kB bob
  - link wan set loss=10%
  - alice: transfer -n 30kB bob
