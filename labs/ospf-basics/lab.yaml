title: Let OSPF find the routes, and tune its costs, elections and timers
track: networks
prerequisites: [static-routing]
order: 60

variants:
  10.255: { from: 2, to: 254 }

keys:
  - routers edge,west,east,north,south ospf
  - lans,links * ospf
  - lans,links * members * ospf

setup: wait converged

stages:
  - name: Turn it on
    checks:
      - id: reach
        title: alice reaches bob
        points: 2
        hint: "Each router on the way must run OSPF, and the LANs of alice and bob must be advertised."
        steps: pingall alice bob
      - id: adjacencies
        title: All seven adjacencies are Full
        points: 2
        hint: Neighbours must agree on both timers. `show ospf neighbors` names what they disagree on.
        steps:
          - west: show ospf neighbors
            expect: { length: 4, every: { state: Full } }
          - east,south: show ospf neighbors
            expect: { length: 3, every: { state: Full } }
          - north: show ospf neighbors
            expect: { length: 2, every: { state: Full } }
      - id: internet
        title: Both reach web
        points: 2
        hint: OSPF carries a default route only if a router is told to originate one.
        steps: pingall alice bob web

  - name: Be careful
    checks:
      - id: quiet
        title: No router speaks OSPF to isp, alice or bob
        points: 2
        needs: reach
        hint: A passive interface sends no Hellos, but its subnet is still advertised.
        steps:
          - edge: show ospf interfaces
            expect: { not: { dev: uplink, state: { not: Passive } } }
          - north: show ospf interfaces
            expect: { not: { dev: north-lan, state: { not: Passive } } }
          - south: show ospf interfaces
            expect: { not: { dev: south-lan, state: { not: Passive } } }
      - id: election
        title: edge is the backbone's DR, and east can never be
        points: 2
        hint: The highest priority wins, and one priority never does.
        steps:
          - edge: show ospf interfaces
            expect: { dev: backbone, state: DR }
          - node edge crash
          - node west crash
          - wait converged
          - east: show ospf interfaces
            expect: { dev: backbone, state: DROther }

  - name: Choose the paths
    checks:
      - id: avoid-slow
        title: The slow link carries nothing while there is another way
        points: 3
        needs: [adjacencies, internet]
        hint: Its cost must be above that of the longest way round, and each end has a cost of its own.
        faults: [[], "link east-south,north-south,west-north down"]
        steps:
          - wait converged
          - west,south: show route ospf
            expect: { not: { nextHops: { dev: west-south } } }
      - id: last-resort
        title: It takes over when there is no other way
        points: 1
        needs: avoid-slow
        hint: Make it dear, rather than take it out of OSPF.
        steps: [link east-south down, link north-south down, wait converged, pingall alice bob web]
      - id: preferred
        title: bob's packets for web go by east, and by north if the radio fails
        points: 1
        needs: internet
        hint: "`south: show ospf tree` has the cost of each way."
        steps:
          - south: show route 198.51.100.80
            expect: { nextHops: { every: { dev: east-south } } }
          - link east-south down
          - wait converged
          - bob: why web
            expect: { path: bob south north west edge isp web }

  - name: Fail fast
    checks:
      - id: silent
        title: Traffic flows again within 6 s of the radio going silent
        points: 3
        needs: [adjacencies, preferred]
        hint: It is the dead interval that counts, and both ends must agree on it.
        # The radio may fail at any moment between two Hellos.
        faults: [[], wait 900ms, wait 1900ms, wait 2900ms, wait 3900ms]
        steps:
          - link east-south set loss=100%
          - wait 6s
          - bob: ping -c 1 web
            expect: { received: 1 }
      - id: drizzle
        title: The radio stays up when it loses only two seconds of Hellos
        points: 1
        needs: silent
        hint: How many Hellos can the silence swallow? The next one must arrive before the dead interval runs out, and not just as it does.
        # The silences start at different moments between two Hellos. The dead interval may run out after one has ended.
        steps:
          - link east-south set loss=100%
          - after 2s link east-south set loss=0%
          - wait 5s
          - link east-south set loss=100%
          - after 2s link east-south set loss=0%
          - wait 5s
          - link east-south set loss=100%
          - after 2s link east-south set loss=0%
          - wait 5s
          - east,south: show log ospf
            expect: { not: { message: { contains: dead interval } } }

  - name: Questions
    checks:
      - id: metric
        title: What is the metric of north's route to bob's LAN?
        needs: reach
        hint: Add the costs of the interfaces that a packet leaves by, the last one included.
        steps: "north: show route bob"
        answer: { take: metric }
      - id: network-lsa
        title: Which router ID advertises the one network LSA?
        needs: election
        hint: One router describes a LAN for all. Look at `show ospf database network`.
        steps: "north: show ospf database network"
        answer: { take: router }
