title: Write a coordinator that shards keys evenly, and blocks no more than it must
track: distributed-systems
prerequisites: [kv-replication]
order: 240

files: [coordinator.ts, lib/*.ts]

vary:
  # A key with its store, and another.
  PAIR:
    - { KEY: a, HOME: 1, OTHER: b, AWAY: 2 }
    - { KEY: a, HOME: 1, OTHER: c, AWAY: 3 }
    - { KEY: b, HOME: 2, OTHER: a, AWAY: 1 }
    - { KEY: b, HOME: 2, OTHER: c, AWAY: 3 }
    - { KEY: c, HOME: 3, OTHER: a, AWAY: 1 }
    - { KEY: c, HOME: 3, OTHER: b, AWAY: 2 }
  ONE: word
  TWO: word
  THREE: word
  OUTAGE: { from: 35, to: 45 }

setup: wait converged

stages:
  - name: Placement
    setup: "coordinator: storage sharding"
    checks:
      - id: abc
        title: a, b and c are on stores 1, 2 and 3, and nowhere else
        points: 2
        hint: Only the key's own store gets the put. `loc` counts from 1, and a store answers 0 for a key that it lacks. The coordinator keeps no values.
        steps:
          - alice: put a __ONE__
          - alice: put b __TWO__
          - alice: put c __THREE__
          - wait 1s
          - d1: show datastore
            expect: { keys: 1, entries: [{ key: a }] }
          - d2: show datastore
            expect: { keys: 1, entries: [{ key: b }] }
          - d3: show datastore
            expect: { keys: 1, entries: [{ key: c }] }
          - bob: curl http://coordinator:8080/get?key=c&loc=3
            expect: { body: __THREE__ }
          - bob: curl http://coordinator:8080/get?key=c&loc=1
            expect: { body: "0" }
          - bob: curl http://d__HOME__:8080/put?key=__KEY__&value=changed-__ONE__
          - bob: get __KEY__
            expect: { value: changed-__ONE__ }
      - id: even
        title: Keys of any shape are spread within 10% of even
        points: 3
        needs: abc
        hint: Real keys share beginnings and endings, and some repeat their parts. Every character, and its place, should count. `place` must say where puts really go.
        steps:
          - coordinator: placement own --keys 3000 --like user:#:name
            expect: { imbalance: "< 0.1" }
          - coordinator: placement own --keys 3000 --like "###"
            expect: { imbalance: "< 0.1" }
          - coordinator: placement own --keys 3000 --like "#.jpg" --add d4
            expect: { imbalance: "< 0.12" }
          - coordinator: placement own --keys 9000 --like __ONE__#
            expect: { imbalance: "< 0.1" }
          - alice: put __ONE__ 1
          - workload --reads 0 --keys 100000 --ops 18 --clients 6
          - wait 1s
          - coordinator: placement own --held
            expect: { misplaced: 0 }
      - id: stateless
        title: Real puts are spread too, and are found after a restart
        points: 2
        needs: abc
        hint: A key's store must follow from the key alone, not from a table in memory.
        steps:
          - workload --reads 0 --keys 100000 --ops 90 --clients 6
          - wait 1s
          - d*: show datastore
            expect: { keys: ">= 15 <= 45" }
          - node coordinator crash
          - node coordinator restart
          - coordinator: storage sharding
          - check durable

  - name: What waits, and what must not
    setup:
      - d__HOME__: set services datastore putDelay 2s
      - coordinator: storage sharding
    checks:
      - id: get-waits
        title: A put is answered at once, and a later get sees it
        points: 3
        needs: abc
        hint: d__HOME__ takes 2 s for each put here. Queue the put, answer, and let the get queue behind it, with or without `loc`.
        steps:
          - alice: put __KEY__ __ONE__
            expect: { outcome: ok, latency: "< 200" }
          - alice: put __KEY__ __TWO__
            expect: { outcome: ok, latency: "< 200" }
          - alice: curl http://coordinator:8080/get?key=__KEY__&loc=__HOME__ &
            expect: { body: __TWO__ }
          - bob: get __KEY__
            expect: { value: __TWO__ }
      - id: others
        title: Neither other keys nor other stores are held up
        points: 3
        needs: get-waits
        hint: Queue by key, not by store. A get whose `loc` is not the key's store has nothing to wait for.
        steps:
          - alice: put __KEY__ __ONE__
          - bob: curl -m 0.5 http://coordinator:8080/get?key=__KEY__&loc=__AWAY__
            expect: { status: 200, body: "0" }
          - run: workload --reads 100% --keys 100 --ops 12 --clients 4
            expect: { availability: 1, latency: { max: "< 500" } }
      - id: store-down
        title: A store that is down stops only its own keys, and catches up
        points: 2
        needs: get-waits
        hint: Try the put again until its store answers. A get from that store must wait or fail.
        steps:
          - alice: put __OTHER__ __THREE__
          - wait 1s
          - node d__AWAY__ crash
          - bob: curl -m 5 http://coordinator:8080/get?key=__OTHER__
            expect: { not: { status: 200 } }
          - alice: put __OTHER__ __ONE__
            expect: { outcome: ok }
          - alice: put __KEY__ __TWO__
          - bob: get __KEY__
            expect: { value: __TWO__, latency: "< 2500" }
          - wait __OUTAGE__s
          - node d__AWAY__ restart
          - bob: get __OTHER__
            expect: { value: __ONE__ }
            within: 1m

  - name: Order and modes
    checks:
      - id: linearizable
        title: Many clients see one order, over a link that reorders
        points: 3
        needs: get-waits
        seeds: 2
        varySeed: true
        hint: The requests of one key take effect in the order of their arrival. Two that are sent at once may not.
        steps:
          - coordinator: storage sharding
          - link edge-rack set jitter=9ms
          - run: workload --clients 6 --keys 2 --ops 80 --think 2ms
            expect: { availability: 1 }
          - check linearizable
      - id: arrival
        title: A get does not see a put that arrived after it
        needs: get-waits
        hint: In either mode, a put waits for all the gets that are ahead of it. The latest of them need not be the last to end.
        steps:
          # This restarts the coordinator, so the mode is set after it.
          - d__HOME__: set services datastore getDelay 1s
          - alice: put __KEY__ __ONE__
          - wait 1s
          - alice: curl http://coordinator:8080/get?key=__KEY__&loc=__HOME__ &
            expect: { body: __ONE__ }
          - wait 100ms
          - bob: curl http://coordinator:8080/get?key=__KEY__&loc=__AWAY__
          - alice: put __KEY__ __TWO__
          - wait 2s
          - coordinator: storage sharding
          - alice: get __KEY__ &
            expect: { value: __TWO__ }
          - wait 100ms
          - alice: put __KEY__ __THREE__
      - id: modes
        title: It starts by replicating, and changes mode only when its queues have drained
        points: 3
        needs: get-waits
        hint: A put that was queued under replication must reach all three stores before any of them is read, and before `/storage` is answered. That waits for gets too. The mode may also be set back.
        steps:
          - d__AWAY__: set services datastore putDelay 2s
          - d__HOME__: set services datastore getDelay 1s
          - alice: put __KEY__ __THREE__
          - bob: curl http://coordinator:8080/get?key=__KEY__&loc=__AWAY__
            expect: { body: __THREE__ }
          - alice: put __KEY__ __ONE__
          - alice: put __KEY__ __TWO__
          - coordinator: storage sharding
          - d*: show datastore
            expect: { entries: [{ key: __KEY__, value: __TWO__ }] }
          - alice: curl http://coordinator:8080/storage?storage=raid
            expect: { status: 400 }
          - bob: get __KEY__ &
          - wait 100ms
          - alice: curl -m 0.5 http://coordinator:8080/storage?storage=replication
            expect: { not: { status: 200 } }
          - coordinator: storage replication
          - alice: put __OTHER__ __THREE__
          - wait 3s
          - d*: show datastore
            expect: { entries: [{ key: __OTHER__, value: __THREE__ }] }

  - name: Questions
    checks:
      - id: moved
        title: What share of keys, from 0 to 1, changes store when a fourth is added and the store is the hash modulo their number?
        hint: Go through the twelve remainders of a hash divided by 12.
        steps: "coordinator: placement modulo --add d4 --keys 20000"
        answer: { take: 0.movedShare, tolerance: 3% }

  - name: Safety
    checks:
      - id: safe
        title: No run shows a stale read or loses a put
        points: 10
        needs: [stateless, store-down, linearizable, arrival, modes]
        hint: A store that is wrong once cannot be trusted.
