title: Write a link-state routing daemon
track: networks
prerequisites: [ospf-basics]
order: 72

files: [router.ts, lib/*.ts]

vary:
  ANN: word
  BEN: word
  CY: word
  FAR: word
  COST: { from: 2, to: 90 }
  NET: { from: 16, to: 31 }
  LULL: { from: 0, to: 999 }
  OLD: { from: 2, to: 9 }
  SEQ: { from: 10, to: 99 }
  NEW: { from: 100, to: 999 }
  # The links of the routers a to f, and the costs and next hops of the cheapest paths to b, to f, and to the nearer of d and e.
  MAP:
    - { LA: "r=7,b=1,d=10", LB: "r=7,a=11,d=3,e=1", LC: "r=7,e=6", LD: "a=5,b=1,e=6,f=8", LE: "b=4,c=3,d=6,f=4", LF: "d=10,e=5",
        TOB: 2, TOF: 7, VIAF: 10.9.1.2, NEAR: 3, VIANEAR: 10.9.1.2 }
    - { LA: "r=7,b=1,d=11", LB: "r=7,a=9,d=2,e=8", LC: "r=7,e=6", LD: "a=3,b=4,e=11,f=6", LE: "b=3,c=10,d=12,f=9", LF: "d=1,e=8",
        TOB: 2, TOF: 10, VIAF: 10.9.1.2, NEAR: 4, VIANEAR: 10.9.1.2 }
    - { LA: "r=7,b=1,d=11", LB: "r=7,a=8,d=12,e=2", LC: "r=7,e=9", LD: "a=3,b=7,e=6,f=4", LE: "b=1,c=3,d=4,f=4", LF: "d=2,e=10",
        TOB: 2, TOF: 8, VIAF: 10.9.1.2, NEAR: 4, VIANEAR: 10.9.1.2 }
    - { LA: "r=7,b=6,d=1", LB: "r=7,a=8,d=11,e=3", LC: "r=7,e=1", LD: "a=1,b=1,e=5,f=10", LE: "b=10,c=12,d=10,f=8", LF: "d=6,e=6",
        TOB: 3, TOF: 11, VIAF: 10.9.3.2, NEAR: 2, VIANEAR: 10.9.1.2 }
    - { LA: "r=7,b=2,d=12", LB: "r=7,a=1,d=8,e=4", LC: "r=7,e=12", LD: "a=5,b=9,e=1,f=10", LE: "b=7,c=6,d=4,f=12", LF: "d=6,e=10",
        TOB: 3, TOF: 19, VIAF: 10.9.1.2, NEAR: 7, VIANEAR: 10.9.1.2 }
    - { LA: "r=7,b=2,d=9", LB: "r=7,a=10,d=2,e=3", LC: "r=7,e=10", LD: "a=7,b=11,e=8,f=5", LE: "b=9,c=1,d=3,f=4", LF: "d=12,e=12",
        TOB: 3, TOF: 10, VIAF: 10.9.1.2, NEAR: 5, VIANEAR: 10.9.1.2 }

topology: bench.yaml

stages:
  - name: Neighbours
    setup:
      - "r: set services program settings costs {p2: __COST__}"
      - wait __LULL__ms
      - "tester: call join p1 __ANN__"
    checks:
      - id: hello
        title: It says hello once a second, and its LSA lists its neighbours and its subnets
        points: 2
        hint: Say hello also where nobody has answered yet. A neighbour believes an LSA only if its `seq` is higher than the last.
        steps:
          - tester: call listen 5000
            expect: { value: { malformed: [], hellos: { p1: ">= 4 <= 6", p3: ">= 4 <= 6" } } }
          - tester: call join p2 __BEN__
            expect:
              value:
                own: { neighbours: 2, links: [__ANN__=1, __BEN__=__COST__], subnets: [10.9.1.0/30, 10.9.2.0/30, 10.9.3.0/30] }
          - tester: call listen 12000
            expect: { value: { news: 0 } }
      - id: dead
        title: A neighbour leaves the LSA after 4 s of silence, and at once when the carrier goes
        points: 2
        needs: hello
        hint: Count from the last hello, and look often enough. An interface without carrier takes its subnet with it.
        steps:
          - "tester: call join p2 __BEN__"
          - "tester: call join p3 __CY__"
          - "tester: call leave p2 __BEN__"
          - tester: call listen 3800
            expect: { value: { own: { neighbours: 3 } } }
          - tester: call listen 320
            expect: { value: { own: { neighbours: 2, links: [__ANN__=1, __CY__=1] } } }
          - link p3 down
          - tester: call listen 110
            expect: { value: { own: { neighbours: 1, subnets: { length: 2 } } } }
          - link p3 up
          - tester: call listen 110
            expect: { value: { own: { subnets: { length: 3 } } } }

  - name: Flooding
    setup:
      - wait __LULL__ms
      - "tester: call join p1 __ANN__"
      - "tester: call join p2 __BEN__"
    checks:
      - id: flood
        title: A new LSA is acknowledged, and goes unchanged to each other neighbour
        points: 3
        needs: hello
        hint: The neighbour that sent it has it already, and an interface with no neighbour has nobody to tell. Its origin need not be a neighbour, and its sender need not have said hello yet.
        steps:
          - tester: call lsa p1 __FAR__ __SEQ__ __ANN__=__COST__ 172.__NET__.0.0/16
            expect: { value: { acks: "p1:__FAR__#__SEQ__", lsas: "p2:__FAR__#__SEQ__" } }
          - tester: call lsa p2 __FAR__ __NEW__ __BEN__=3
            expect: { value: { acks: "p2:__FAR__#__NEW__", lsas: "p1:__FAR__#__NEW__" } }
          - tester: call listen 3000
            expect: &silent { value: { lsas: none } }
          - tester: call lsa p3 __CY__ __OLD__ r=1
            expect: { value: { acks: "p3:__CY__#__OLD__", lsas: "p1:__CY__#__OLD__ p2:__CY__#__OLD__" } }
      - id: stale
        title: A repeated LSA is only acknowledged, and an older one is answered with the newer
        points: 2
        needs: flood
        hint: Flooding ends only because repeats go no further. A neighbour that repeats itself has missed your acknowledgement.
        steps:
          - "tester: call lsa p1 __FAR__ __SEQ__ __ANN__=__COST__"
          - tester: call lsa p1 __FAR__ __SEQ__ __ANN__=__COST__
            expect: { value: { lsas: none, acks: "p1:__FAR__#__SEQ__" } }
          - tester: call lsa p2 __FAR__ __OLD__ __BEN__=1
            expect: { value: { lsas: "p2:__FAR__#__SEQ__" } }
      - id: reliable
        title: The newest LSA is sent again every second, to the neighbour that has not acknowledged it
        points: 3
        needs: flood
        hint: An acknowledgement speaks for one neighbour, one origin and one `seq`.
        steps:
          - "tester: call join p3 __CY__"
          - "tester: call deafen p2"
          - "tester: call lsa p1 __FAR__ __SEQ__ __ANN__=1"
          - "tester: call lsa p1 __FAR__ __NEW__ __ANN__=2"
          - "tester: call ack p2 __FAR__ __SEQ__"
          - tester: call listen 3100
            expect: { value: { lsas: { contains: "p2:__FAR__#__NEW__ p2:__FAR__#__NEW__", not: { contains: "p3:" } } } }
          - tester: call listen 1500
            expect: { value: { lsas: { contains: "p2:__FAR__#__NEW__", not: { contains: "#__SEQ__ " } } } }
          - "tester: call ack p2 __FAR__ __NEW__"
          - "tester: call listen 10"
          - tester: call listen 3000
            expect: *silent
      - id: newcomer
        title: A new neighbour gets all the LSAs that the router has
        points: 2
        needs: flood
        hint: It was not there when they were flooded, and their origins have no reason to speak again.
        steps:
          - "tester: call lsa p1 __FAR__ __SEQ__ __ANN__=1"
          - "tester: call lsa p2 __BEN__ __OLD__ r=1"
          - tester: call join p3 __CY__
            expect: { value: { lsas: "p3:__FAR__#__SEQ__ p3:__BEN__#__OLD__" } }
      - id: all-reliable
        title: Each LSA that a new neighbour has not acknowledged is sent again, and so is the router's own
        points: 2
        needs: [reliable, newcomer]
        hint: A neighbour may owe you several acknowledgements at once. Any LSA can be lost, whatever your reason for sending it.
        steps:
          - "tester: call lsa p1 __FAR__ __SEQ__ __ANN__=1"
          - "tester: call lsa p2 __BEN__ __SEQ__ r=1"
          - "tester: call deafen p3"
          - "tester: call join p3 __CY__"
          - tester: call listen 2100
            expect: { value: { lsas: { contains: "p3:__FAR__#__SEQ__ p3:__BEN__#__SEQ__" }, ownCopies: ">= 1" } }
          - "tester: call ack p3 __FAR__ __SEQ__"
          - "tester: call listen 10"
          - tester: call listen 2100
            expect: { value: { lsas: { contains: "p3:__BEN__#__SEQ__", not: { contains: __FAR__ } } } }

  - name: Routes
    setup:
      - "tester: call join p1 a"
      - "tester: call join p2 b"
      - "tester: call join p3 c"
      - "tester: call lsa p1 f 1 __LF__ 172.__NET__.6.0/24"
      - "tester: call lsa p1 d 1 __LD__ 172.__NET__.45.0/24"
      - "tester: call lsa p3 e 1 __LE__ 172.__NET__.45.0/24"
      - "tester: call lsa p1 a 1 __LA__"
      - "tester: call lsa p2 b 1 __LB__ 172.__NET__.2.0/24"
      - "tester: call lsa p3 c 1 __LC__"
      - wait 1s
    checks:
      - id: shortest
        title: Each subnet has the cheapest route, with its cost as the metric
        points: 4
        needs: flood
        hint: A link may cost more in one direction than in the other. The first path that you find to a router need not be the best, even to a neighbour.
        explain: "r: show route program"
        steps:
          - r: show route 172.__NET__.6.0/24
            expect: { metric: __TOF__, nextHops: [{ via: __VIAF__ }] }
          - r: show route 172.__NET__.2.0/24
            expect: { metric: __TOB__, nextHops: [{ via: 10.9.1.2 }] }
          - r: show route 172.__NET__.45.0/24
            expect: { metric: __NEAR__, nextHops: [{ via: __VIANEAR__ }] }
      - id: mutual
        title: A link that only one end lists is not used, and a subnet that is out of reach loses its route
        points: 3
        needs: shortest
        hint: The last LSA of a router is not always still true. Look at what the router at the other end says, and it may have no LSA at all. That holds for your own links too.
        explain: "r: show route program"
        steps:
          - "tester: call lsa p1 a 2 __LA__,f=1,__FAR__=1"
          - wait 1s
          - r: show route 172.__NET__.6.0/24
            expect: { metric: __TOF__ }
          - "tester: call lsa p1 d 2 a=1,f=1"
          - "tester: call lsa p1 e 2 c=1"
          - "tester: call lsa p1 f 2 e=1 172.__NET__.6.0/24"
          - wait 1s
          - r: show route program
            expect: { not: { prefix: 172.__NET__.6.0/24 } }
          - "tester: call lsa p2 b 2 f=1 172.__NET__.2.0/24"
          - wait 1s
          - r: show route program
            expect: { not: { prefix: 172.__NET__.2.0/24 } }

  - name: Restarts
    checks:
      - id: ghost
        title: An LSA from the router's earlier life is replaced by a true one
        points: 2
        needs: flood
        hint: Only you know your links, so do not keep that LSA. The others will take yours only if it is newer than theirs. Your true LSA may come back too, and is only a repeat.
        steps:
          - "tester: call join p1 __ANN__"
          - tester: call haunt p1 __SEQ__
            expect: &true { value: { own: { neighbours: 1, links: [__ANN__=1] } } }
          - tester: call haunt p1 0
            expect: *true
          - tester: call echo p1
            expect: { value: { news: 0 } }

  - name: Five routers
    topology: network.yaml
    setup: [wait 3s, wait __LULL__ms]
    checks:
      - id: network
        title: The hosts reach each other within 3 s of the start, and within 6 s of any one fault
        points: 3
        needs: [shortest, dead]
        hint: Your routers must also understand each other. The route to a neighbour that has gone silent must go with it.
        faults: [link r1-r2 down, link r2-r3 set loss=100%, node r2 crash]
        setup: [{ run: pingall, expect: { unreachable: [] } }]
        steps: [wait 6s, pingall]
      - id: comeback
        title: A router that restarts with other links is routed through within 3 s
        points: 2
        needs: [network, ghost, newcomer]
        hint: It has an empty database and a low `seq`. Its neighbours can mend both.
        steps:
          - link r2-r3 down
          - node r5 crash
          - link r2-r5 down
          - wait 2s
          - node r5 restart
          - wait 3s
          - alice: why carol
            expect: { reached: true, path: alice r1 r4 r5 r3 carol }
