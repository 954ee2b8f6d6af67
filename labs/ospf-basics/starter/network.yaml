# README.md has the map and the task.
name: ospf-basics

routers:
  edge:
    loopback: 10.255.0.1
    routes: { default: 203.0.113.1 }
  west:
    loopback: 10.255.0.2
  east:
    loopback: 10.255.0.3
  north:
    loopback: 10.255.0.4
  south:
    loopback: 10.255.0.5
  isp:
    routes: { 10.0.0.0/8: 203.0.113.2 }

hosts: [alice, bob, web]

lans:
  backbone:
    subnet: 10.0.0.0/24
    members:
      edge: { ip: 10.0.0.1 }
      west: { ip: 10.0.0.2 }
      east: { ip: 10.0.0.3 }
  north-lan:
    subnet: 10.1.1.0/24
    members: [north, alice]
  south-lan:
    subnet: 10.1.2.0/24
    members: [south, bob]
  internet:
    subnet: 198.51.100.0/24
    members: { isp: 198.51.100.1, web: 198.51.100.80 }

links:
  - name: uplink
    members: [isp, edge]
    subnet: 203.0.113.0/30
  - members: [west, north]
    subnet: 10.0.1.0/30
  - members: [west, south]
    subnet: 10.0.1.4/30
    bandwidth: 2Mbps
  - members: [east, south]
    subnet: 10.0.1.8/30
    delay: 5ms
  - members:
      north: { ospf: { hello: 5s } }
      south: {}
    subnet: 10.0.1.12/30

# The script is yours: `hoplab run network.yaml` runs it, and the grader does not.
script:
  - wait converged
  - alice: why bob
