# A school on static routes: a triangle with a backup, a relay, a forwarder, a secondary, and a NAT.
name: school

routers:
  main1:
    routes:
      172.20.2.0/24: 172.20.9.2
      172.20.3.0/24: [172.20.9.6, { via: 172.20.9.2, distance: 50 }]
      172.20.9.8/30: 172.20.9.2
      default: 172.20.9.14
  annex1:
    routes: { default: 172.20.9.1, 172.20.3.0/24: 172.20.9.10 }
    services: { dhcpRelay: { servers: [172.20.1.67], lans: [pupils] } }
  gym1:
    routes:
      default: [172.20.9.5, { via: 172.20.9.9, distance: 50 }]
  gate1:
    routes: { 172.20.0.0/16: 172.20.9.13, default: 192.0.2.1 }
    nat:
      outside: dsl
      forward:
        - { port: 8080, to: '172.20.1.80:80' }
        - { protocol: udp, port: 53, to: 172.20.1.53 }
    firewall:
      rules:
        - { in: cable4 }
        - { in: dsl, to: 172.20.1.80, protocol: tcp, port: 80 }
        - { in: dsl, to: 172.20.1.53, protocol: udp, port: 53 }
  telco1: {}

hosts:
  pia: {}
  paul: {}
  print1: { services: { http: { port: 631 } } }
  coach: { gateway: 172.20.3.1, nameServers: [172.20.1.54], searchDomain: school.test }
  clerk: { gateway: 172.20.1.1, nameServers: [172.20.1.54] }
  lease1:
    gateway: 172.20.1.1
    services:
      dhcp:
        nameServers: [172.20.1.54]
        domain: school.test
        pools:
          pupils: { range: 172.20.2.100-172.20.2.150, router: 172.20.2.1, reservations: { print1: 172.20.2.9 } }
  name1:
    gateway: 172.20.1.1
    services:
      dns:
        zones:
          school.test: |
            $TTL 1h
            @        SOA    ns admin 7 1h 10m 1w 5m
                     NS     ns
            ns       A      172.20.1.53
            moodle   A      172.20.1.80
            printer  A      172.20.2.9
            learn    CNAME  moodle
  cache1:
    gateway: 172.20.1.1
    services: { dns: { secondary: { school.test: 172.20.1.53 }, forwarders: [198.18.0.8] } }
  moodle1:
    gateway: 172.20.1.1
    services: { http: { port: 80 }, iperf: {} }
    firewall: { rules: [{ protocol: icmp }, { protocol: tcp, port: 80 }, { from: 172.20.0.0/16, protocol: [tcp, udp], port: 5201 }] }
  open1: { services: { dns: { recursive: true, roots: [198.18.0.4] } } }
  apex1:
    services:
      dns:
        zones:
          .: |
            $TTL 1d
            .              SOA  a.apex. admin.apex. 1 1h 10m 1w 5m
            .              NS   a.apex.
            a.apex.        A    198.18.0.4
            books.test.    NS   ns.books.test.
            ns.books.test. A    198.18.0.53
  shelf1:
    services:
      dns:
        zones:
          books.test: |
            $TTL 1h
            @    SOA  ns admin 1 1h 10m 1w 5m
                 NS   ns
            ns   A    198.18.0.53
            www  A    198.18.0.80
  shop1: { services: { http: {} } }
  parent: { nameServers: [198.18.0.8] }

lans:
  admin:
    subnet: 172.20.1.0/24
    members: { main1: 172.20.1.1, clerk: 172.20.1.20, name1: 172.20.1.53, cache1: 172.20.1.54, lease1: 172.20.1.67, moodle1: 172.20.1.80 }
  pupils: { subnet: 172.20.2.0/24, members: { annex1: 172.20.2.1, pia: dhcp, paul: dhcp, print1: dhcp } }
  sports: { subnet: 172.20.3.0/24, members: { gym1: 172.20.3.1, coach: 172.20.3.130 } }
  outside:
    subnet: 198.18.0.0/24
    members: { telco1: 198.18.0.1, apex1: 198.18.0.4, open1: 198.18.0.8, shelf1: 198.18.0.53, shop1: 198.18.0.80, parent: 198.18.0.99 }

links:
  - { name: cable1, subnet: 172.20.9.0/30, members: { main1: 172.20.9.1, annex1: 172.20.9.2 } }
  - { name: cable2, subnet: 172.20.9.4/30, members: { main1: 172.20.9.5, gym1: 172.20.9.6 } }
  - { name: cable3, subnet: 172.20.9.8/30, members: { annex1: 172.20.9.9, gym1: 172.20.9.10 } }
  - { name: cable4, subnet: 172.20.9.12/30, members: { main1: 172.20.9.13, gate1: 172.20.9.14 } }
  - { name: dsl, members: { telco1: 192.0.2.1, gate1: 192.0.2.2 }, delay: 10ms }
