switches:
  l3:
    routing: true
    vlans: { 11: 10.11.0.1/24, 12: 10.12.0.1/24, 99: 10.99.0.2/30 }
    routes: { default: 10.99.0.1 }
    services: { dhcpRelay: { servers: [10.12.0.67] } }
  ward: {}
routers:
  border:
    routes: { 10.8.0.0/13: 10.99.0.2, default: 198.51.100.1 }
    nat: { outside: dsl, forward: [{ port: 443, to: ['10.12.0.81:80', '10.12.0.82:80'] }] }
    firewall: { rules: [{ from: 10.0.0.0/8 }, { to: 10.12.0.80/29, protocol: tcp, port: 80 }] }
  isp: {}
hosts:
  nurse: {}
  infra: { gateway: 10.12.0.1, services: { dhcp: { pools: { vlan11: { range: 10.11.0.50-10.11.0.90, router: 10.11.0.1 } } } } }
  portal1: { gateway: 10.12.0.1, services: { http: {} } }
  portal2: { services: { http: {} }, gateway: 10.12.0.1 }
  patient: {}
lans:
  home: { subnet: 203.0.113.0/24, members: { isp: 203.0.113.1, patient: 203.0.113.9 } }
links:
  - { name: dsl, members: { isp: 198.51.100.1/30, border: 198.51.100.2/30 } }
  - { name: transit, vlan: 99, members: { border: 10.99.0.1/30, l3: } }
  - { name: riser, members: [l3, ward], trunk: [11, 12] }
  - { name: j1, vlan: 11, members: { nurse: dhcp, ward: } }
  - { name: j2, vlan: 12, members: { infra: 10.12.0.67/24, l3: } }
  - { name: j3, vlan: 12, members: { portal1: 10.12.0.81/24, l3: } }
  - { name: j4, vlan: 12, members: { portal2: 10.12.0.82/24, ward: } }
