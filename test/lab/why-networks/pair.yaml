routers:
  left: { ospf: true }
  right: { ospf: {} }
  hq: { ospf: true }
hosts:
  desk: { gateway: 10.7.0.254 }
  erp: {}
lans:
  floor:
    subnet: 10.7.0.0/24
    members: { left: 10.7.0.2, right: 10.7.0.3, desk: 10.7.0.50 }
    ospf: { passive: true }
    vrrp: { address: 10.7.0.254, members: [left, right], priority: { left: 150 } }
  dc: { subnet: 10.8.0.0/24, members: { hq: 10.8.0.1, erp: 10.8.0.9 } }
links:
  - { name: up1, members: [left, hq] }
  - { name: up2, members: [right, hq] }
