# GRE and VXLAN tunnels across a provider.
# Two sites with private addresses, joined by tunnels across a provider that has never heard of those addresses.
name: tunnels

routers:
  west:
    ospf: true
    routes: { default: north }
  east:
    ospf: true
    routes: { default: south }
  north:
    routes: { 203.0.113.0/30: south }
  south:
    routes: { 198.51.100.0/30: north }

hosts: [alice, bob, blue1, blue2]

lans:
  home: { subnet: 10.0.1.0/24, members: [west, alice, blue1] }
  work: { subnet: 10.0.2.0/24, members: [east, bob, blue2] }
  # One LAN for two hosts at different sites. Its frames travel in UDP, and then in the GRE tunnel.
  blue: { subnet: 10.9.0.0/24, members: [blue1, blue2], tunnel: vxlan, mtu: 1350 }

links:
  - { members: [west, north], subnet: 198.51.100.0/30, ospf: false }
  - { members: [north, south], subnet: 192.0.2.0/30, delay: 10ms }
  - { members: [east, south], subnet: 203.0.113.0/30, ospf: false }
  - { name: gre1, members: [west, east], tunnel: gre }

script:
  - say: The two sites learn each other's private routes through a tunnel.
    view: map tunnels at west
  - wait converged
  - west: show route ospf
    expect: [{ prefix: 10.0.2.0/24, protocol: ospf }]

  - say: To traceroute the tunnel is one hop.
    view: map tunnels at west
  - alice: traceroute bob
    expect: { hops: [10.0.1.1, 10.128.0.14, 10.0.2.2] }

  - say: But `why` sees inside it. GRE takes 24 bytes of each packet.
    view: console
  - alice: why bob
    expect: { path: alice west north south east bob, pathMtu: 1476 }

  - say: VXLAN carries whole frames, so blue1 and blue2 are on one LAN.
    view: map tunnels at blue1
  - blue1: traceroute blue2
    expect: { hops: [10.9.0.2] }
  - blue1: show vxlan

  - say: The provider fails. The tunnel stays up, and only OSPF notices.
    view: map tunnels at west
  - link north-south down
  - wait converged
  - west: show tunnels
    expect: [{ name: gre1, state: up }]

  - say: Without OSPF's route, the packet follows the default route to the provider, which drops it.
    view: console
  - alice: why bob
    expect: { reached: false }

  - say: When the provider is back, so are the routes.
    view: map tunnels at west
  - link north-south up
  - wait converged
  - alice: ping -c 3 bob
    expect: { received: 3 }
