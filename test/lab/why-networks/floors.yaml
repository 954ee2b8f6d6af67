switches:
  basement: { stp: { priority: 4096 } }
  ground: {}
  upper: {}
  roof: {}
routers:
  gw: {}
hosts:
  till: { gateway: 10.0.10.1 }
  books: { gateway: 10.0.20.1 }
  payroll: { gateway: 10.0.20.1 }
  kiosk: { gateway: 10.0.10.1 }
links:
  - { name: stick, trunk: [10, 20], members: { gw: { vlans: { 10: 10.0.10.1/24, 20: 10.0.20.1/24 } }, basement: } }
  - { name: riser1, members: [basement, ground], trunk: [10, 20] }
  - { name: riser2, members: [ground, upper], trunk: [10, 20] }
  - { name: riser3, members: [basement, upper], trunk: [10, 20] }
  - { name: riser4, members: [upper, roof], trunk: [10, 20] }
  - { name: p1, members: { till: 10.0.10.11/24, ground: }, vlan: 10 }
  - { name: p2, members: { books: 10.0.20.12/24, ground: }, vlan: 20 }
  - { name: p3, members: { payroll: 10.0.20.13/24, upper: }, vlan: 20 }
  - { name: p4, members: { kiosk: 10.0.10.14/24, roof: }, vlan: 10 }
