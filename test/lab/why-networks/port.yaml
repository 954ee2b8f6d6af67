# A harbour on OSPF: a backbone LAN with keys, an NSSA with a static spur, and an area behind a virtual link.
name: port

routers:
  hall1:
    loopback: 10.250.0.1
    ospf: { areas: { 5: { type: nssa } } }
  hall2:
    loopback: 10.250.0.2
    ospf: { areas: { 6: { virtualLinks: [quay1] } } }
  hall3:
    loopback: 10.250.0.3
    ospf: { networks: { 10.10.0.0/24: 0, 10.11.0.0/24: 0, 10.250.0.3/32: 0 } }
    services:
      dhcp:
        pools:
          desks: { range: 10.11.0.100-10.11.0.120 }
          cranes: { range: 10.70.0.100-10.70.0.120, router: 10.70.0.1 }
  yard1:
    loopback: 10.250.0.4
    routes: { 192.168.50.0/24: 10.50.1.2 }
    prefixLists: { spurs: [192.168.0.0/16 le 24] }
    routeMaps: { out: [{ match: { prefixList: spurs } }] }
    ospf: { areas: { 5: { type: nssa } }, redistribute: [{ from: static, routeMap: out }] }
  shed1:
    routes: { default: 10.50.1.1 }
  quay1:
    loopback: 10.250.0.5
    ospf: { areas: { 6: { virtualLinks: [hall2] } } }
  pier1:
    loopback: 10.250.0.6
    ospf: true
    services: { dhcpRelay: { servers: [10.10.0.3], lans: [cranes] } }

hosts:
  dora: {}
  ledger1: { gateway: 10.11.0.1, services: { http: { port: 8000 } } }
  sven: { gateway: 192.168.50.1 }
  kurt: {}
  radar1: { gateway: 10.70.0.1, services: { iperf: {} } }

lans:
  spine:
    subnet: 10.10.0.0/24
    ospf: { key: anchor }
    members: { hall1: 10.10.0.1, hall2: 10.10.0.2, hall3: 10.10.0.3 }
  desks: { subnet: 10.11.0.0/24, members: { hall3: 10.11.0.1, dora: dhcp, ledger1: 10.11.0.80 } }
  store: { subnet: 192.168.50.0/24, members: { shed1: 192.168.50.1, sven: 192.168.50.10 } }
  cranes:
    subnet: 10.70.0.0/24
    ospf: { area: 7, passive: true }
    members: { pier1: 10.70.0.1, kurt: dhcp, radar1: 10.70.0.20 }

links:
  - { name: duct1, members: { hall1: 10.50.0.1, yard1: 10.50.0.2 }, ospf: { area: 5 } }
  - { name: duct2, members: { yard1: 10.50.1.1, shed1: 10.50.1.2 }, ospf: { area: 5, passive: true } }
  - { name: duct3, members: { hall2: 10.60.0.1, quay1: 10.60.0.2 }, ospf: { area: 6 } }
  - { name: duct4, members: { quay1: 10.71.0.1, pier1: 10.71.0.2 }, ospf: { area: 7 } }
