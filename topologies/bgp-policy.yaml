# BGP with customers, providers, peers and a hijack.
# Money decides routes. Two providers peer with each other; a campus buys transit from both, a shop from one.
#
#          west ---- east
#         /    \    /    \
#      shop    campus    cdn
#         \_______/  (peers)
name: bgp-policy

routers:
  west:
    bgp:
      asn: 64501
      neighbors:
        east: { relation: peer }
        shop: { relation: customer }
        campus: { relation: customer }
  east:
    bgp:
      asn: 64502
      neighbors:
        west: { relation: peer }
        cdn:
          relation: customer
          # A provider takes only its customer's own addresses, and nothing longer than a /24.
          import:
            - match: { prefix: [10.3.0.0/16 le 24] }
            - action: reject
        campus:
          relation: customer
          # A customer can ask for a route to be used only as a last resort.
          import:
            - { match: { community: "64502:40" }, set: { localPref: 40 } }
  shop:
    bgp:
      asn: 65001
      networks: [10.1.0.0/24]
      neighbors:
        west: { relation: provider }
        campus: { relation: peer }
  campus:
    bgp:
      asn: 65002
      networks: [10.2.0.0/24, 10.2.1.0/24]
      aggregates: [{ prefix: 10.2.0.0/16, summaryOnly: true }]
      neighbors:
        west: { relation: provider }
        east: { relation: provider, export: [{ set: { community: ["64502:40"], prepend: 2 } }] }
        shop: { relation: peer }
  cdn:
    bgp:
      asn: 4200000003
      # The second is the shop's.
      networks: [10.3.0.0/24, 10.1.0.0/25]
      neighbors:
        east: { relation: provider }

hosts:
  till:
  student:
  cache:

lans:
  store: { subnet: 10.1.0.0/24, members: { shop: 10.1.0.1, till: 10.1.0.10 } }
  library: { subnet: 10.2.0.0/24, members: { campus: 10.2.0.1, student: 10.2.0.10 } }
  rack: { subnet: 10.3.0.0/24, members: { cdn: 10.3.0.1, cache: 10.3.0.10 } }

links:
  - [west, east]
  - [west, shop]
  - [west, campus]
  - [east, campus]
  - [east, cdn]
  - [shop, campus]

script:
  - say: Two providers peer with each other. The campus buys transit from both, and the shop from one.
    view: map ASes
  - wait converged
  - campus: show bgp summary
    expect:
      - { neighbor: west, state: Established, advertised: 1 }
      - { neighbor: east, state: Established, advertised: 1 }

  - say: A peer costs nothing, so it beats a provider.
    view: map BGP path 10.1.0.0/24 at campus
  - campus: show bgp 10.1.0.0/24
    expect:
      - { from: shop, best: true }
      - { from: west, lostOn: local preference }

  - say: The community sends traffic for the campus round by west.
    view: map BGP path 10.2.0.0/16 at cache
  - east: show bgp 10.2.0.0/16
    expect:
      - { from: west, best: true }
      - { from: campus, localPref: 40 }
  - cache: why student
    expect: { reached: true, path: cache cdn east west campus student }

  - say: The filter stops the hijack.
    view: console
  - east: show bgp neighbor cdn rejected
    expect: [{ prefix: 10.1.0.0/25 }]

  - say: The last resort is used when there is no other.
    view: map BGP path 10.2.0.0/16 at cache
  - link west-campus down
  - wait converged
  - cache: why student
    expect: { reached: true, path: cache cdn east campus student }

  - say: There is a way from the shop through the campus, but no one would pay the campus for it.
    view: map ASes at shop
  - link west-shop down
  - wait converged
  - till: why cache
    expect: { reached: false, causes: { contains: valley-free } }

  - say: Once the shop is its customer, the campus carries its traffic.
    view: map BGP path 10.1.0.0/24 at cache
  - campus: set bgp neighbors shop relation customer
  - shop: set bgp neighbors campus relation provider
  - wait converged
  - till: ping -c 3 cache
    expect: { received: 3 }
