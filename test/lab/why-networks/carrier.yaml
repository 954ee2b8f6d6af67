# A carrier with a route reflector, a firm with two sites in one AS, an aggregate, and a multihop upstream.
name: carrier

routers:
  rr1:
    loopback: 10.254.0.1
    ospf: true
    bgp:
      asn: 64510
      neighbors:
        west1: { reflectorClient: true }
        east1: { reflectorClient: true }
        gw1: { reflectorClient: true }
  west1:
    loopback: 10.254.0.2
    ospf: true
    bgp:
      asn: 64510
      neighbors:
        rr1: { nextHopSelf: true }
        plant1: { asOverride: true, maximumPrefix: 10 }
  east1:
    loopback: 10.254.0.3
    ospf: true
    bgp:
      asn: 64510
      neighbors:
        rr1: { nextHopSelf: true }
        depot1: { asOverride: true }
  gw1:
    loopback: 10.254.0.4
    routes: { 9.9.9.9/32: 192.0.2.10 }
    ospf: true
    bgp:
      asn: 64510
      aggregates: [{ prefix: 100.70.0.0/16, summaryOnly: true }]
      neighbors:
        rr1: { nextHopSelf: true }
        9.9.9.9:
          remoteAsn: 3300
          multihop: 2
          updateSource: 10.254.0.4
          export: [{ match: { prefix: [100.70.0.0/16] } }, { action: reject }]
  tier1:
    loopback: 9.9.9.9
    routes: { 10.254.0.4/32: 192.0.2.9 }
    bgp:
      asn: 3300
      networks: [203.0.113.0/24]
      neighbors:
        10.254.0.4: { remoteAsn: 64510, multihop: 3, updateSource: 9.9.9.9 }
  plant1:
    bgp:
      asn: 65100
      networks: [100.70.1.0/24, 100.70.2.0/24]
      neighbors: { west1: {} }
  depot1:
    bgp:
      asn: 65100
      redistribute: [connected]
      neighbors: { east1: {} }

hosts:
  petra: {}
  piet: {}
  dirk: {}
  cloud1: { services: { http: {} } }

lans:
  floor: { subnet: 100.70.1.0/24, members: { plant1: 100.70.1.1, petra: 100.70.1.10 } }
  lab: { subnet: 100.70.2.0/24, members: { plant1: 100.70.2.1, piet: 100.70.2.10 } }
  dock: { subnet: 100.70.3.0/24, members: { depot1: 100.70.3.1, dirk: 100.70.3.10 } }
  farm: { subnet: 203.0.113.0/24, members: { tier1: 203.0.113.1, cloud1: 203.0.113.80 } }

links:
  - { name: core1, members: { rr1: 10.8.0.1, west1: 10.8.0.2 } }
  - { name: core2, members: { rr1: 10.8.0.5, east1: 10.8.0.6 } }
  - { name: core3, members: { rr1: 10.8.0.9, gw1: 10.8.0.10 } }
  - { name: drop1, members: { west1: 192.0.2.1, plant1: 192.0.2.2 }, ospf: false }
  - { name: drop2, members: { east1: 192.0.2.5, depot1: 192.0.2.6 }, ospf: false }
  - { name: feed1, members: { gw1: 192.0.2.9, tier1: 192.0.2.10 }, ospf: false }
