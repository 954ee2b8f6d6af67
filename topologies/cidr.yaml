# Subnets, aggregation and the longest match.
# CIDR: one /22 is cut into subnets of different sizes, the outside world knows it by a single route, and
# the longest matching prefix wins.
name: cidr

routers:
  isp:
    routes:
      192.168.0.0/22: 203.0.113.2 # one route for the whole company
      192.168.3.0/26: 203.0.113.6 # but the branch has a line of its own
  main:
    routes:
      0.0.0.0/0: 203.0.113.1
      192.168.3.0/26: 203.0.113.1
      192.168.0.0/22: blackhole # or packets for unused addresses would bounce between main and isp
  annex:
    routes: { 0.0.0.0/0: 203.0.113.5 }

hosts:
  staff:
  guest:
  printer:
  clerk:
  customer:

lans:
  offices: # 510 addresses
    subnet: 192.168.0.0/23
    members: { main: 192.168.0.1, staff: 192.168.1.200 }
  wifi: # 126
    subnet: 192.168.2.0/25
    members: { main: 192.168.2.1, guest: 192.168.2.100 }
  printers: # 14
    subnet: 192.168.2.128/28
    members: { main: 192.168.2.129, printer: 192.168.2.130 }
  branch: # 62
    subnet: 192.168.3.0/26
    members: { annex: 192.168.3.1, clerk: 192.168.3.10 }
  town:
    subnet: 198.51.100.0/24
    members: [isp, customer]

links:
  - { subnet: 203.0.113.0/30, members: { isp: 203.0.113.1, main: 203.0.113.2 }, delay: 5ms }
  - { subnet: 203.0.113.4/30, members: { isp: 203.0.113.5, annex: 203.0.113.6 }, delay: 5ms }

script:
  - say: One /22 is cut into subnets of different sizes, and the provider knows it by a single route.
    view: map addresses
  - run: pingall
    expect: { received: 20 }
  - isp: show route

  - say: Two of isp's routes match the clerk, and the /26 wins as the longer.
    view: console
  - customer: why clerk
    expect: { path: customer isp annex clerk, request: [{ node: isp, route: 192.168.3.0/26 }] }

  - say: Only the /22 matches the printer.
    view: console
  - customer: why printer
    expect: { path: customer isp main printer, request: [{ node: isp, route: 192.168.0.0/22 }] }

  - say: An address that no subnet holds ends in main's blackhole.
    view: console
  - customer: why 192.168.3.99
    expect: { lost: { at: main, reason: blackhole } }

  - say: Here is the classic mistake. With a /24, the guest takes the printer for a neighbour.
    view: messages arp guest
  - guest: set interface wifi ip 192.168.2.100/24
  - guest: why printer
    expect: { reached: false, causes: { contains: guest has a wrong mask } }
  - guest: set interface wifi ip 192.168.2.100

  - say: Without the blackhole, two right-looking routes make a loop.
    view: packets icmp 192.168.3.99
  - main: unset routes 192.168.0.0/22
  - customer: why 192.168.3.99
    expect: { causes: { contains: "routing loop: isp -> main -> isp" } }
