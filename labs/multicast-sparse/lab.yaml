title: Place rendezvous points, and choose between shared trees and source trees
track: networks
prerequisites: [multicast]
order: 125

variants:
  10.8: { from: 9, to: 250 }
  239.10: { from: 11, to: 99 }
  239.100: { from: 101, to: 127 }
  239.200: { from: 201, to: 250 }

# Each range must work as a whole.
vary:
  X: { from: 1, to: 250 }
  FIRST: [226, 227, 228, 229, 230, 231, 233, 234, 235, 236, 237, 238]

keys:
  - routers * pim
  - lans * igmp
  - lans * members * pim

why: symptom

stages:
  - name: Rendezvous
    checks:
      - id: lecture
        title: alice and carol get a lecture, whose RP is core
        points: 3
        hint: The source's router and the members' routers must meet at the same RP. So must each router between them.
        explain: ["west,core,north,south,annex: show pim rp", "alice,carol: multicast why 239.10.__X__.1 camera"]
        steps:
          - "alice,carol: multicast join 239.10.__X__.1"
          - wait converged
          - core: show mroute 239.10.__X__.1
            expect: { source: "*", isRp: true }
          - camera: multicast send -c 10 239.10.__X__.1
          - alice,carol: multicast count 239.10.__X__.1
            expect: &most { received: ">= 8" }
      - id: other-groups
        title: core is also the RP of the groups that have no other use
        needs: lecture
        hint: Which prefix covers all multicast groups?
        steps:
          - "carol: multicast join __FIRST__.__X__.1.1"
          - "alice: multicast join 239.255.__X__.1"
          - wait converged
          - core: show mroute
            expect: [{ group: __FIRST__.__X__.1.1, isRp: true }, { group: 239.255.__X__.1, isRp: true }]
      - id: local
        title: dave's stream reaches alice, and reaches carol even when annex is cut off
        points: 3
        needs: lecture
        hint: A new member finds a source only through the group's RP. Do all routers agree on which that is?
        explain: "west,core,north,south,annex: show pim rp"
        steps:
          - "alice: multicast join 239.100.__X__.1"
          - wait converged
          - dave: multicast send -c 10 239.100.__X__.1
          - alice: multicast count 239.100.__X__.1
            expect: *most
          - link core-annex down
          - link metered down
          - wait 10s
          - "carol: multicast join 239.100.__X__.2"
          - wait 5s
          - annex: show mroute 239.100.__X__.2
            expect: { source: "*", isRp: true }
          - dave: multicast send -c 10 239.100.__X__.2
          - carol: multicast count 239.100.__X__.2
            expect: *most

  - name: Trees
    setup:
      - "alice,carol: multicast join 239.10.__X__.1"
      - wait converged
      - "camera: multicast send -c 10 239.10.__X__.1"
    checks:
      - id: short-way
        title: The hall gets a lecture by the link west-north
        points: 2
        needs: lecture
        hint: Only one of the hall's routers joins for its hosts. Which one is it, and which tree does it stay on?
        explain: ["north,south: show pim interfaces", "show tree 239.10.__X__.1 camera"]
        steps:
          - alice: multicast why 239.10.__X__.1 camera
            expect: { delivered: true, path: [west-north], not: { path: [core] } }
      - id: metered
        title: No lecture crosses the metered link while there is another way
        points: 2
        needs: lecture
        hint: The metered link is annex's shortest way to the camera. It is not its shortest way to everything.
        explain: show tree 239.10.__X__.1 camera
        steps:
          - carol: multicast why 239.10.__X__.1 camera
            expect: { delivered: true, not: { path: [metered] } }

  - name: One source only
    checks:
      - id: exam
        title: alice gets the camera's exam stream, and nothing that dave sends to its group
        points: 3
        needs: lecture
        hint: alice must be able to tell her router which source she wants.
        explain: ["north,south: show igmp", "alice: multicast why 239.200.__X__.1 camera"]
        steps:
          - "alice: multicast join 239.200.__X__.1 camera"
          - "carol: multicast join 239.200.__X__.1"
          - wait converged
          - camera,dave: multicast send -c 10 239.200.__X__.1
          - alice: multicast count 239.200.__X__.1
            expect: { received: 10 }
          - north,south: show mroute 239.200.__X__.1
            expect: { not: { source: { not: { inside: 10.8.1.0/24 } } } }
      - id: no-source
        title: A member who names no source gets nothing of the exam range
        points: 2
        needs: [exam, other-groups]
        hint: Outside the source-specific ranges, a router builds a shared tree for such a member.
        steps:
          - "alice,carol: multicast join 239.200.__X__.1"
          - wait converged
          - camera,dave: multicast send -c 10 239.200.__X__.1
          - alice,carol: multicast count 239.200.__X__.1
            expect: { received: 0 }

  - name: Failures
    checks:
      - id: any-link
        title: A new lecture reaches alice and carol after any one link of core has failed
        points: 3
        needs: lecture
        hint: An address of a link is lost with that link. And a spare link is of use only if it speaks PIM.
        explain: "alice,carol: multicast why 239.10.__X__.1 camera"
        setup: wait converged
        faults: link west-core,core-* down
        steps:
          - "alice,carol: multicast join 239.10.__X__.1"
          - wait converged
          - camera: multicast send -c 10 239.10.__X__.1
          - alice,carol: multicast count 239.10.__X__.1
            expect: *most
      - id: takeover
        title: alice has the lecture again within 10 s of a crash of north
        points: 2
        needs: short-way
        hint: south takes over when it gives up on north. Whose setting says how long it waits?
        explain: "south: show pim neighbors"
        steps:
          - "alice: multicast join 239.10.__X__.1"
          - wait converged
          - camera: multicast send -c 40 -i 0.5 239.10.__X__.1 &
          - wait 3s
          - node north crash
          - wait 10s
          - alice: multicast count --reset 239.10.__X__.1
          - wait 5s
          - alice: multicast count 239.10.__X__.1
            expect: *most
      - id: stand-in
        title: While north is down, the hall gets the annex's streams, and exams only from a source that is named
        points: 2
        needs: [local, no-source]
        hint: south is idle while north is well, but then it must do all that north did.
        explain: ["south: show pim rp", "south: show mroute"]
        steps:
          - node north crash
          - "alice: multicast join 239.100.__X__.1"
          - "alice: multicast join 239.200.__X__.1 camera"
          - "alice: multicast join 239.200.__X__.2"
          - wait converged
          - dave: multicast send -c 10 239.100.__X__.1
          - alice: multicast count 239.100.__X__.1
            expect: *most
          - camera: multicast send -c 10 239.200.__X__.1
          - alice: multicast count 239.200.__X__.1
            expect: *most
          - south: show mroute 239.200.__X__.2
            expect: { length: 0 }
      - id: no-rp
        title: The exam stream starts even while core is down
        needs: [exam, short-way]
        hint: A join for one source goes straight towards that source. Which router sends it, and which way?
        steps:
          - node core crash
          - "alice: multicast join 239.200.__X__.1 camera"
          - wait converged
          - camera: multicast send -c 10 239.200.__X__.1
          - alice: multicast count 239.200.__X__.1
            expect: *most

  - name: Questions
    checks:
      - id: shared-in
        title: alice watches a lecture. Which is the incoming interface of north's (*,G) entry? Give the name of its link, such as west-core.
        needs: short-way
        hint: north has two entries for the group, and they point towards different roots.
        steps: ["alice: multicast join 239.10.0.1", wait converged, "north: show mroute 239.10.0.1"]
        answer: { where: { source: "*" }, take: incoming }
      - id: registers-to
        title: camera sends to 239.100.0.1. To which address does west send its registers?
        needs: local
        hint: A register is a unicast packet. Where it goes depends on the group, and not on the source.
        steps: [wait converged, "camera: multicast send -c 2 239.100.0.1", "west: show mroute 239.100.0.1"]
        answer: { take: rp }
