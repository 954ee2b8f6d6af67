title: Write routing tables by hand, with summaries, a detour and spare routes
track: networks
prerequisites: [subnetting]
order: 30

variants:
  10.2: { from: 100, to: 199 }

keys: ["routers hq,plant,depot routes"]

why: symptom

vary:
  FAR: { from: 11, to: 99 }
  UNUSED: { from: 4, to: 254 }
  # No variant has the plant there.
  NO_SITE: { from: 4, to: 99 }

stages:
  - name: Connect it
    checks:
      - id: sites
        title: Every host of the company reaches every other
        points: 3
        hint: A ping needs routes both ways. `why` says whether the request or the reply was lost.
        steps: pingall alice recorder robot sensor camera dave
      - id: internet
        title: Every host reaches web, and sends to isp whatever else is outside the company
        points: 2
        hint: No table can list the whole Internet. That is what a default route is for.
        steps:
          - alice,robot,sensor,camera,dave: ping -c 1 web
            expect: { received: 1 }
          - alice,robot,dave: why __FAR__.8.8.8
            expect: { lost: { at: isp } }
          - alice: why 11.0.0.1
            expect: { lost: { at: isp } }
          - alice,robot,dave: why 203.0.114.1
            expect: { lost: { at: isp } }
      - id: direct
        title: Traffic between two sites takes the direct way
        points: 2
        needs: sites
        hint: Each pair of sites has a link of its own. Which route matched at the hop where the packet turned off?
        steps:
          - alice,dave: traceroute camera
            expect: &direct { nodes: { length: 3 } }
          - alice,dave: traceroute sensor
            expect: *direct
          - alice,dave: traceroute robot
            expect: *direct
          - alice,robot: traceroute dave
            expect: *direct
          - robot,dave: traceroute alice
            expect: *direct

  - name: Keep it tidy
    checks:
      - id: small
        title: No router has more than four static routes
        points: 2
        needs: [sites, internet]
        hint: One prefix can cover all of the plant's LANs.
        steps:
          - hq,plant,depot: show route static
            expect: { length: "<= 4" }
      - id: no-loops
        title: A packet for an unused address does not go round in a loop
        points: 3
        needs: [sites, internet]
        hint: Whoever is sent a whole prefix must drop the parts that it has no use for, or its default route sends them back.
        steps:
          - web,robot,dave: why 10.200.0.1
            expect: &dropped { lost: { reason: { not: { contains: ttl } } } }
          - web,robot,dave: why 10.2.3.1
            expect: *dropped
          # A summary may be just one bit shorter than what the plant drops.
          - web: why 10.2.4.1
            expect: *dropped
          - web: why 10.2.8.1
            expect: *dropped
          - web,robot,dave: why 10.2.200.1
            expect: *dropped
          - web,robot,dave: why 10.3.0.1
            expect: *dropped
          - web,robot,dave: why 10.1.2.1
            expect: *dropped
          - web,robot,dave: why 10.1.__UNUSED__.1
            expect: *dropped
          - web,robot,dave: why 10.2.__UNUSED__.1
            expect: *dropped
          - web,robot,dave: why 10.3.__UNUSED__.1
            expect: *dropped
          - web,robot,dave: why 10.__NO_SITE__.0.1
            expect: *dropped
          - web,robot,dave: why 10.0.0.200
            expect: *dropped

  - name: Steer it
    checks:
      - id: share
        title: hq and plant use both links between them
        points: 2
        hint: The neighbour's name stands for one of its addresses. List both; `hoplab validate` prints them.
        steps:
          - hq: show route robot
            expect: &both { nextHops: [{ dev: north }, { dev: south }] }
          - hq: show route camera
            expect: *both
          - plant: show route alice
            expect: *both
      - id: detour
        title: The plant's packets for the recorder go by depot, and those for the rest of the office do not
        points: 2
        hint: The longest prefix wins. How long is one that holds a single address?
        steps:
          - camera: why recorder
            expect: { reached: true, path: camera plant depot hq recorder }
          - camera: why alice
            expect: { reached: true, path: camera plant hq alice }
          - camera: why 10.1.1.201
            expect: { path: camera plant hq }

  - name: Survive
    checks:
      - id: failures
        title: All hosts stay connected when north, south or plant-depot fails
        points: 3
        needs: [sites, internet]
        hint: When a route's link is down, the next longest prefix takes over. It must not be a blackhole.
        faults: link north,south,plant-depot down
        steps: pingall

  - name: Questions
    checks:
      - id: way-back
        title: camera pings recorder. Through which nodes does the reply go? List them in order, with both ends.
        needs: detour
        hint: Each direction is routed by itself.
        steps: "camera: why recorder"
        answer: { take: reply.node }
      - id: cut-off
        title: Both north and south fail, and alice pings robot. At which node is a packet lost?
        needs: [direct, no-loops]
        hint: Which route is left for robot's address? Try it with `link north down` and `link south down`.
        steps: [link north down, link south down, "alice: why robot"]
        answer: { take: lost.at }
