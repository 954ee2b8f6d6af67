title: Write a distance-vector routing daemon
track: networks
prerequisites: [rip]
order: 58

files: [router.ts, lib/*.ts]

vary:
  LULL: { from: 0, to: 5000 }
  # SHORT is the way from r1 to r4 along the top. ROUND is the way from r2 to r3 without their link.
  COSTS:
    - { LEFT: 1, MIDDLE: 2, RIGHT: 1, SLOW: 6, SHORT: 4, ROUND: 8 }
    - { LEFT: 2, MIDDLE: 1, RIGHT: 2, SLOW: 7, SHORT: 5, ROUND: 11 }
    - { LEFT: 1, MIDDLE: 3, RIGHT: 2, SLOW: 7, SHORT: 6, ROUND: 10 }
    - { LEFT: 3, MIDDLE: 3, RIGHT: 1, SLOW: 8, SHORT: 7, ROUND: 12 }
    - { LEFT: 2, MIDDLE: 5, RIGHT: 1, SLOW: 10, SHORT: 8, ROUND: 13 }

stages:
  - name: Routes
    setup:
      - &costs "set systems program settings costs {r1-r2: __LEFT__, r2-r3: __MIDDLE__, r3-r4: __RIGHT__, slow: __SLOW__}"
    checks:
      - id: reach
        title: Every host reaches every other, 2 s after the start
        points: 3
        hint: Advertise what you have learned as well as your own subnets, and do it as soon as it changes.
        faults: [[], link r2-r3 down]
        steps: [wait 2s, pingall]
      - id: cheapest
        title: Routes take the cheapest path, and have its cost as their metric
        points: 2
        needs: reach
        hint: Add the cost of the interface on which the vector came. The first route that you hear need not be the best. A distance of 15 is still reachable.
        explain: "r1: show route"
        steps:
          - wait 2s
          - alice: why dave
            expect: { reached: true, path: alice r1 r2 r3 r4 dave }
          - r1: show route 10.0.4.0/24
            expect: { metric: __SHORT__ }
          - "set systems program settings costs {r1-r2: 5, r2-r3: 5, r3-r4: 5, slow: 15}"
          - wait 2s
          - r1: show route 10.0.4.0/24
            expect: { metric: 15 }
      - id: distances
        title: A router learns of a prefix from its neighbour's table, even if it has never heard from the prefix's owner
        needs: cheapest
        hint: r1 hears from r2 only once r2 hears no more from r3. A router passes on its own distances, not the messages that it gets.
        explain: "r1: show route"
        steps:
          - drop messages --to r1
          - wait 2s
          - heal
          - drop messages --from r3,r4 --to r1,r2
          - r1: show route 10.0.4.0/24
            expect: { metric: __SHORT__ }
            within: 15s

  - name: Change
    setup: [*costs, wait 2s, wait __LULL__ms]
    checks:
      - id: carrier
        title: Routes are right within 2 s of a link going down, and of its coming back
        points: 3
        needs: distances
        hint: Believe your next hop also when its news is worse. A neighbour whose own table has not changed has no reason to speak.
        explain: "r*: show route program"
        steps:
          - link r2-r3 down
          - wait 2s
          - pingall
          - r2: show route 10.0.3.0/24
            expect: { metric: __ROUND__ }
          - link r2-r3 up
          - wait 2s
          - r1: show route 10.0.4.0/24
            expect: { metric: __SHORT__ }
      - id: gone
        title: A prefix that no one can reach leaves every table within 2 s
        points: 2
        needs: distances
        hint: Round a ring the distance counts up, and must stop at 16. Then remove the route.
        steps:
          - link alice-lan down
          - wait 2s
          - r*: show route
            expect: { not: { prefix: 10.0.1.0/24 } }
      - id: silent
        title: A neighbour that goes silent is given up within 30 s
        points: 3
        needs: distances
        hint: Nothing tells you of this but the lack of messages. The silence may start just after one.
        # Neighbours must talk when their carrier comes back.
        setup: [link r2-r3 down, link r2-r3 up, wait 1s]
        steps: [link r2-r3 set loss=100%, wait 30s, pingall]
      - id: restart
        title: A router that restarts has its routes within 2 s
        points: 2
        needs: distances
        hint: Its neighbours see their carrier come back, and should not wait for their next period.
        steps: [node r3 crash, wait 100ms, node r3 restart, wait 2s, pingall]

  - name: Manners
    setup: wait 2s
    checks:
      - id: no-counting
        title: On a line, a lost prefix is withdrawn with no counting to infinity
        points: 3
        needs: distances
        topology: line.yaml
        setup:
          - west: show route 172.16.0.0/20
            expect: { metric: 4 }
          - pingall
          - wait 10s
          - link erin-lan down
        maxFrames: 16
        hint: middle reaches erin through west. What should it tell west about that prefix?
        steps:
          - wait 2s
          - west,middle,east: show route
            expect: { not: { prefix: 192.168.7.0/25 } }
      - id: steady
        title: Routes hold steady while a link loses 10% of its packets
        points: 2
        needs: [cheapest, silent]
        hint: One or two lost updates must not look like a death.
        steps:
          - pingall
          - link r1-r2 set loss=10%
          # The short way takes 8 ms there and back, and the way round 200. A ping that waits for a lost ARP takes 1 s.
          - link slow set delay=100ms
          - alice: ping -c 120 carol
            expect: { received: ">= 80", errors: [], rtts: { not: "> 50 < 500" } }
      - id: quiet
        title: At rest, an interface sends at most one message in 2 s
        points: 2
        needs: silent
        setup: wait 8s
        # Eleven interfaces, for 20 s, and one message more each.
        maxFrames: 121
        hint: Send a triggered update only when your table has changed.
        steps:
          - record messages
          - wait 20s
          # r2 has two interfaces, and no LAN on which it could save messages.
          - run: show sent --from r2
            expect: { messages: "<= 22" }
