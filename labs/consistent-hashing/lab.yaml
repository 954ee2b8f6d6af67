title: Build a hash ring, and move only the keys that must move
track: distributed-systems
prerequisites: [kv-sharding]
order: 250

files: [ring.ts, rebalance.ts]

vary:
  KEY: word
  NEW: word
  OLD: { shuffle: [d1, d2, d3] }

stages:
  - name: The ring
    checks:
      - id: add
        title: A new store takes its share of keys from the others, and no other key moves
        points: 3
        hint: Hash the stores onto the same circle as the keys. A key belongs to the next point, going round past the top.
        steps:
          - coordinator: placement own --keys 2000 --like __KEY__# --add d5
            expect: { needless: 0, moved: "> 0", movedShare: "< 0.7" }
          - coordinator: placement own --keys 1000 --like __KEY__# --add __NEW__,d5
            expect: { needless: 0, moved: "> 0" }
      - id: remove
        title: A store that leaves gives up its keys, and no other key moves
        points: 2
        needs: add
        hint: Make a store's points from its name, not from its place in the list.
        steps:
          - coordinator: placement own --keys 2000 --like __KEY__# --remove __OLD1__
            expect: { needless: 0, moved: "> 0" }
      - id: even
        title: Every store is within 20% of its fair share
        points: 3
        needs: add
        hint: One point for each store makes arcs of very different lengths. Give each a few hundred. A key past the last point belongs to the first.
        steps:
          - coordinator: placement own --keys 4000 --like user:# --add d5
            expect: { imbalance: "< 0.2" }
          - coordinator: placement own --keys 4000 --remove d1 --add x,y,z
            expect: { imbalance: "< 0.2" }
          # With room for bad luck, since these names are drawn.
          - coordinator: placement own --keys 2000 --like __KEY__# --remove __OLD1__ --add __NEW__
            expect: { imbalance: "< 0.5" }

  - name: Moving the keys
    setup: workload --reads 0 --keys 100000 --ops 60 --think 0
    varySeed: true
    checks:
      - id: grow
        title: After a store is added, every key is still found
        points: 3
        needs: add
        hint: List each member's keys, and copy those whose store has changed.
        steps:
          - coordinator: stores add d5
          - d5: show datastore
            expect: { keys: "> 0" }
          - check durable
      - id: shrink
        title: After a change each key is on its own store and nowhere else, and a store that is removed is empty
        points: 2
        needs: grow
        hint: Remove each copy that is left behind. It would come back to life at the next change.
        steps:
          - coordinator: stores add d5
          - coordinator: placement own --held --add d5
            expect: { misplaced: 0 }
          - coordinator: stores remove __OLD1__
          - __OLD1__: show datastore
            expect: { keys: 0 }
          - node __OLD1__ crash
          - check durable
      - id: thrifty
        title: Keys that stay are not touched
        points: 2
        needs: grow
        hint: Of 60 keys, about 12 move to d5. d4 is a member already, so then none does. Ask `storeOf` before you read a key.
        steps:
          - record messages
          - coordinator: stores add d4
          - run: show sent --from coordinator --containing key=
            expect: { messages: 0 }
          - coordinator: stores add d5
          - run: show sent --from coordinator --containing /get?
            expect: { messages: "<= 45" }
          - run: show sent --from coordinator --to d1,d2,d3,d4 --containing /put?
            expect: { messages: 0 }
      - id: interrupted
        title: A store that fails in the middle of a change loses no key
        points: 3
        needs: grow
        hint: When a request throws, the coordinator keeps whichever ring it has. Which copies must exist before `commit`, and which until it? Do not go on after a request that failed.
        faults:
          - drop messages --from coordinator --containing /put? --skip 1
          - drop messages --from coordinator --containing /get? --skip 1
          - drop messages --from coordinator --containing /keys? --skip 1
          - drop messages --from coordinator --to d1,d2,d3,d4 --containing /delete? --skip 1
        steps:
          - alice: curl http://coordinator:8080/stores?add=d5
          - wait jobs
          - heal
          - node d5 restart
          - wait 5s
          - check durable

  - name: Questions
    checks:
      - id: least
        title: What share of keys, from 0 to 1, must move at the least when four even stores become five?
        hint: How much must the new store end up with?
        steps: "coordinator: placement doris --add d5 --keys 20000"
        answer: { take: 0.movedShare, tolerance: 5% }

  - name: Safety
    checks:
      - id: safe
        title: No change loses a key, or leaves an old copy
        points: 8
        needs: [shrink, interrupted]
        hint: A change that can lose a key is worse than none.
