routers:
  ash:
    rip: { splitHorizon: poisoned-reverse }
    services: { dhcpRelay: { servers: [10.4.0.67] } }
  birch:
    rip: { authentication: { password: acorn } }
  cedar:
    prefixLists: { ours: [10.0.0.0/8 le 30, 172.20.0.0/16 le 24] }
    rip: { prefixListOut: ours }
  elm:
    rip: { networks: [10.4.0.0/24, 10.9.0.0/24] }
  fir:
    routes: { default: 198.51.100.1, 172.20.5.0/24: 10.5.0.2 }
    rip: { networks: [10.0.0.0/8], defaultRoute: true, redistribute: [static] }
    nat: { outside: wan }
  shed: { routes: { default: 10.5.0.1 } }
  isp: {}
hosts:
  pupil: {}
  head: { gateway: 10.3.0.1 }
  boiler: { gateway: 172.20.5.1 }
  leases: { services: { dhcp: { pools: { class: { range: 10.1.0.100-10.1.0.150 } } } } }
  news: { services: { http: {} } }
lans:
  class: { subnet: 10.1.0.0/24, members: { ash: 10.1.0.1, pupil: dhcp } }
  study: { subnet: 10.3.0.0/24, members: { cedar: 10.3.0.1, head: 10.3.0.20 } }
  cellar: { subnet: 10.4.0.0/24, members: { elm: 10.4.0.1, leases: 10.4.0.67 } }
  yard: { subnet: 172.20.5.0/24, members: { shed: 172.20.5.1, boiler: 172.20.5.9 } }
  far: { subnet: 203.0.113.0/24, members: { isp: 203.0.113.1, news: 203.0.113.80 } }
links:
  - { name: l1, members: { ash: 10.9.0.1/30, birch: 10.9.0.2/30 }, rip: { authentication: { password: acorn } } }
  - { name: l2, members: { birch: 10.9.0.5/30, cedar: { ip: 10.9.0.6/30, rip: { authentication: { mode: md5, password: acorn } } } } }
  - { name: l3, members: { cedar: 10.9.0.9/30, elm: 10.9.0.10/30 } }
  - { name: l4, members: { elm: 10.9.0.13/30, fir: 10.9.0.14/30 } }
  - { name: l5, members: { fir: 10.5.0.1/30, shed: 10.5.0.2/30 } }
  - { name: wan, members: { isp: 198.51.100.1/30, fir: 198.51.100.2/30 } }
