title: Repair a multicast tree, and keep the stream from where no one watches
track: networks
prerequisites: [ospf-basics]
order: 120

variants:
  RADIO: { from: 2, to: 54 }

why: symptom

keys:
  - routers * pim
  - lans * ospf,igmp,pim
  - links * ospf cost
  - links core-*,south-annex,radio pim

stages:
  - name: Repair
    setup: ["alice,carol,frank: multicast join 239.1.1.1", wait converged]
    checks:
      - id: hall
        title: alice gets the stream
        points: 2
        hint: No packet is ever sent to the camera, but each router must know the way there.
        explain: show tree 239.1.1.1 camera
        steps:
          - camera: multicast send -c 10 239.1.1.1
          - alice: multicast count 239.1.1.1
            expect: { received: 10 }
      - id: library
        title: carol gets the stream
        points: 3
        needs: hall
        hint: The stream can come only by the link that annex would use to reach the camera.
        explain: show tree 239.1.1.1 camera
        steps:
          - camera: multicast send -c 10 239.1.1.1
          - carol: multicast count 239.1.1.1
            expect: { received: 10 }
      - id: barn
        title: frank gets the stream
        points: 2
        needs: library
        hint: Every router on the way must route multicast, the last one too.
        explain: show tree 239.1.1.1 camera
        steps:
          - camera: multicast send -c 10 239.1.1.1
          - frank: multicast count 239.1.1.1
            expect: { received: 10 }

  - name: No waste
    checks:
      - id: bystander
        title: The hall's switch sends the stream to alice, and not to bob
        points: 2
        needs: hall
        hint: To a plain switch, a group address is one that it has never learned.
        steps:
          - alice: multicast join 239.1.1.1
          - wait converged
          - run: show snooping
            expect: { lan: hall, filtering: true, group: 239.1.1.1, members: { every: alice, length: 1 } }
      - id: guests
        title: eve cannot get the stream, but can still reach the hall
        points: 2
        needs: library
        hint: Anyone may join a group. It is the router that must not listen.
        steps:
          - eve: multicast join 239.1.1.1
          - wait converged
          - camera: multicast send -c 10 239.1.1.1
          - eve: multicast count 239.1.1.1
            expect: { received: 0 }
          - eve: ping -c 1 alice
            expect: { received: 1 }
      - id: stays-pruned
        title: Of a long lecture that no one at the farm watches, only the first packet crosses the radio
        points: 3
        needs: barn
        hint: Prunes run out, however long they are made. Only the router next to the source can start what renews them.
        explain: "farm: show log pim"
        steps:
          - carol: multicast join 239.1.1.1
          - wait converged
          - camera: multicast send -c 39 -i 100 239.1.1.1
          - farm: show drops
            expect: { reason: no-receivers, count: 1 }
      - id: dead-viewer
        title: The stream leaves the radio within 45 s of the death of its last viewer
        points: 2
        needs: barn
        hint: A dead host sends no leave. The router gives a group up after two unanswered queries, and the time that it allows for an answer.
        explain: "farm: show igmp"
        steps:
          - wait converged
          - camera: multicast send -c 48 -i 1 239.1.1.1 &
          - wait 1s
          # The worst moment to die is just after a report.
          - frank: multicast join 239.1.1.1
          - wait 500ms
          - annex: show mroute 239.1.1.1
            expect: { outgoing: [radio] }
          - node frank crash
          - wait 45s
          - annex: show mroute 239.1.1.1
            expect: { outgoing: [] }

  - name: Failures
    checks:
      - id: failover
        title: alice has the stream again within 10 s of any one failure between core and the hall
        points: 3
        needs: hall
        hint: One of the hall's routers lost an assert, and keeps quiet for as long as it believes that the winner lives.
        explain: ["north,south: show mroute", "north,south: show pim neighbors"]
        setup:
          - alice: multicast join 239.1.1.1
          - wait converged
          - camera: multicast send -c 40 -i 0.5 239.1.1.1 &
          - wait 3s
        faults: ["link core-north,core-south down", "node north,south crash"]
        steps:
          - wait 10s
          - alice: multicast count --reset 239.1.1.1
          - wait 5s
          - alice: multicast count 239.1.1.1
            expect: { received: ">= 9" }

  - name: Questions
    setup: ["alice,carol: multicast join 239.1.1.1", wait converged, "camera: multicast send -c 10 239.1.1.1"]
    checks:
      - id: rpf
        title: On which interface does annex accept the stream?
        needs: library
        hint: Compare `show mroute` with `show route camera`.
        steps: "annex: show mroute 239.1.1.1"
        answer: { take: incoming }
      - id: copies
        title: alice and carol join, and camera sends 10 packets. How many of them reach farm?
        needs: barn
        hint: Dense mode asks no one before it sends.
        steps: "farm: show mroute 239.1.1.1"
        answer: { take: packets }
