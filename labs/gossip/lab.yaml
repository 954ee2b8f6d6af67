title: Broadcast by gossip, through loss, partitions and restarts
track: distributed-systems
order: 205

files: [gossip.js, "*.js"]

vary:
  X: { from: 1000, to: 1999 }
  Y: [508214977361, 731560042819, 964033718205]
  Z: { from: 8000, to: 8999 }
  # Long enough for neighbours to have met. A greeting that a fault held up would hide a value that is sent only once.
  LULL: { from: 1001, to: 1999 }
  LONG: { from: 70, to: 100 }
  # The line of nodes, from either end.
  LINE:
    - { A: n0, B: n1, D: n3, E: n4 }
    - { A: n4, B: n3, D: n1, E: n0 }

varySeed: true
budget: 200000

setup: node store crash

stages:
  - name: Spread
    checks:
      - id: spread
        title: A value travels to the far end of a line within 2 s
        points: 2
        hint: A node must also pass on what it has heard from another node. It must not pass it on for ever.
        steps:
          # A workload with no operations only tells the nodes of their neighbours.
          - &line workload maelstrom broadcast --topology line --rate 0 --time-limit __LULL__ms
          - ask maelstrom __A__ broadcast message=__X__
          - ask maelstrom __D__ broadcast message=__Y__
          - wait 2s
          - run: ask maelstrom __E__ read
            expect: &both { messages: [__X__, __Y__] }
          - run: ask maelstrom __A__ read
            expect: *both
      - id: neighbours
        title: A node sends only to its neighbours
        needs: spread
        hint: The request `topology` lists the neighbours of every node. Yours are those under your own ID.
        steps:
          - record messages
          - workload maelstrom broadcast --topology line --rate 20 --time-limit 1s
          - wait 2s
          - { run: "show sent --from n0 --to n2,n3,n4", expect: &none { messages: 0 } }
          - { run: "show sent --from n2 --to n0,n4", expect: *none }
          - { run: "show sent --from n4 --to n0,n1,n2", expect: *none }
      - id: cycles
        title: Where neighbours form cycles, every node has each value once
        points: 2
        needs: neighbours
        hint: A value now reaches a node by several ways. What should the node do the second time?
        steps:
          - workload maelstrom broadcast --topology total --rate 0 --time-limit 1ms
          - ask maelstrom __B__ broadcast message=__X__
          - ask maelstrom __E__ broadcast message=__Y__
          - wait 2s
          - { run: ask maelstrom n2 read, expect: *both }
          - { run: ask maelstrom n2 read, expect: { messages: { length: 2 } } }

  - name: Survive
    checks:
      - id: loss
        title: No value is lost when 30% of the messages are
        points: 3
        needs: neighbours
        hint: A sender cannot tell that a message was lost, unless the receiver says what it has.
        steps:
          - workload maelstrom broadcast --topology line --rate 20 --time-limit 1s
          - link net set loss=30%
          - workload maelstrom broadcast --rate 20 --time-limit 3s
          - link net set loss=0%
          - check maelstrom --recovery 5s
      - id: partition
        title: Both sides of a long partition serve their clients, and catch up within 5 s of its end
        points: 3
        needs: neighbours
        hint: Do not make a client wait for a neighbour. Nobody tells you when a partition ends, however long it has lasted.
        steps:
          - *line
          - partition __A__,__B__ n2,__D__,__E__
          - workload maelstrom broadcast --rate 20 --time-limit 2s
          - wait __LONG__s
          - heal
          - check maelstrom --recovery 5s --availability total
      - id: orphan
        title: A value spreads although the node that first had it is dead
        points: 2
        needs: neighbours
        hint: The second node could not pass the value on when it came. Whose job is it now?
        steps:
          - *line
          - drop messages --from __B__ --to n2
          - ask maelstrom __A__ broadcast message=__X__
          - wait 2s
          - node __A__ crash
          - heal
          - wait 5s
          - run: ask maelstrom __E__ read
            expect: { messages: [__X__] }
      - id: restart
        title: A node that restarts empty gets every value back, and its new values spread
        points: 4
        needs: neighbours
        hint: Its neighbours believe that it has the values, and may believe that they have all of its. Its first messages may be lost too.
        steps:
          - *line
          - ask maelstrom __B__ broadcast message=__X__
          - ask maelstrom __E__ broadcast message=__Y__
          - wait 3s
          - drop messages --from __B__ --to __A__,n2
          - node __B__ wipe
          - node __B__ restart
          - wait 1s
          - ask maelstrom __B__ broadcast message=__Z__
          - wait 1s
          - heal
          - wait 5s
          - run: ask maelstrom __B__ read
            expect: &all { messages: [__X__, __Y__, __Z__] }
          - run: ask maelstrom __E__ read
            expect: *all

  - name: Economy
    checks:
      - id: batches
        title: On the grid it takes under 5 messages an operation, and under 1.5 s a value
        points: 4
        needs: [cycles, loss]
        topology: grid.yaml
        hint: A message for each value and each neighbour is too many. A value makes up to four hops, and may wait at each. Here too, a node sends only to its neighbours.
        steps:
          - record messages
          - workload maelstrom broadcast --topology grid --rate 100 --concurrency 2n --time-limit 3s
          - run: check maelstrom --recovery 1500ms
            expect: { verdict: valid, messages: { servers: { perOperation: "< 5" } }, figures: { stableLatency: { max: "< 1500" } } }
          - { run: "show sent --from n2 --to n0,n3,n4,n6,n7,n8", expect: *none }
      - id: small
        title: With hundreds of values stored, a new one costs few bytes, and messages are rare at rest
        points: 3
        needs: [cycles, loss]
        hint: Keep track of what each neighbour has, or let it tell you in few words. The values are large and far apart, so ranges and bitmaps are long too.
        steps:
          # The workload counts from 0. The values that only n0 had are lost, which leaves gaps among the rest.
          - drop messages --from n0 --to n1
          - workload maelstrom broadcast --topology line --rate 400 --time-limit 4s
          - node n0 wipe
          - heal
          - node n0 restart
          # These lie far apart, so no bitmap or other code makes the whole set short.
          - ask maelstrom n2 broadcast message=6305__X__2471
          - ask maelstrom n2 broadcast message=7468__X__0791
          - ask maelstrom n2 broadcast message=2186__X__8779
          - ask maelstrom n2 broadcast message=2542__X__5991
          - ask maelstrom n2 broadcast message=1950__X__8313
          - ask maelstrom n2 broadcast message=4517__X__0614
          - ask maelstrom n2 broadcast message=2408__X__7104
          - ask maelstrom n2 broadcast message=7851__X__1144
          - ask maelstrom n2 broadcast message=4943__X__1486
          - ask maelstrom n2 broadcast message=7955__X__0968
          - ask maelstrom n2 broadcast message=3028__X__3657
          - ask maelstrom n2 broadcast message=2013__X__9455
          - ask maelstrom n2 broadcast message=7499__X__0812
          - ask maelstrom n2 broadcast message=4622__X__0763
          - ask maelstrom n2 broadcast message=3181__X__4744
          - ask maelstrom n2 broadcast message=7867__X__2363
          - ask maelstrom n2 broadcast message=9858__X__1929
          - ask maelstrom n2 broadcast message=6054__X__9179
          - ask maelstrom n2 broadcast message=3961__X__1688
          - ask maelstrom n2 broadcast message=4078__X__6101
          - ask maelstrom n2 broadcast message=2596__X__8974
          - ask maelstrom n2 broadcast message=2028__X__9246
          - ask maelstrom n2 broadcast message=1976__X__3374
          - ask maelstrom n2 broadcast message=9133__X__8711
          - ask maelstrom n2 broadcast message=8005__X__5146
          - ask maelstrom n2 broadcast message=8628__X__9593
          - ask maelstrom n2 broadcast message=8424__X__5924
          - ask maelstrom n2 broadcast message=5911__X__4070
          - ask maelstrom n2 broadcast message=3945__X__3999
          - ask maelstrom n2 broadcast message=2341__X__9411
          - ask maelstrom n2 broadcast message=5919__X__8604
          - ask maelstrom n2 broadcast message=9111__X__5627
          - ask maelstrom n2 broadcast message=8353__X__4717
          - ask maelstrom n2 broadcast message=2199__X__1934
          - ask maelstrom n2 broadcast message=9387__X__6850
          - ask maelstrom n2 broadcast message=3702__X__5604
          - wait 5s
          - record messages
          - wait 5s
          - run: show sent --from n2 --to n1,n3
            expect: { messages: "<= 22" }
          - run: show sent --from n* --to n*
            expect: { largest: "<= 500" }
          - record messages
          - ask maelstrom __B__ broadcast message=__Y__
          - wait 2s
          - run: show sent --from n* --to n*
            expect: { largest: "<= 500", pairs: { every: { bytes: "<= 2500" } } }
