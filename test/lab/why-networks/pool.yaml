routers:
  isp: { routes: { 81.0.0.0/29: 82.0.0.2 } }
  edge:
    routes: { default: 82.0.0.1, 10.2.0.0/24: 10.1.0.2 }
    startup:
      - iptables -t nat -A POSTROUTING -o wan -j SNAT --to-source 81.0.0.1
      - iptables -t nat -A PREROUTING -d 82.0.0.2 -p tcp -m statistic --mode random --probability 0.5 -j DNAT --to-destination 10.2.0.10
      - iptables -t nat -A PREROUTING -d 82.0.0.2 -p tcp -j DNAT --to-destination 10.2.0.11
  spare: { routes: { default: 83.0.0.1 } }
  core: { routes: { default: 10.1.0.1 } }
hosts:
  web1: { services: { http: {} } }
  web2: { services: { http: {} } }
  guest: { gateway: 84.0.0.1 }
lans:
  inner: { members: { edge: 10.1.0.1, core: 10.1.0.2, spare: 10.1.0.3 } }
  racks: { members: { core: 10.2.0.1, web1: 10.2.0.10, web2: 10.2.0.11 } }
  world: { members: { isp: 84.0.0.1, guest: 84.0.0.10 } }
links:
  - { name: wan, members: { isp: 82.0.0.1, edge: 82.0.0.2 } }
  - { name: wan2, members: { isp: 83.0.0.1, spare: 83.0.0.2 } }
