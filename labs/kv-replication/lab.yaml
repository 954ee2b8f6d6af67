title: Write a coordinator that keeps three replicas strongly consistent
track: distributed-systems
prerequisites: [quorums]
order: 230

files: [coordinator.ts, lib/*.ts]

vary:
  N: { shuffle: [1, 2, 3] }
  X: word
  Y: word
  ONE: word
  TWO: word
  THREE: word

setup: wait converged

stages:
  - name: Copies
    checks:
      - id: copies
        title: A put reaches every store, whatever its text
        points: 2
        hint: Send it to each of `datastores`. `formatQuery` escapes what a URL cannot hold.
        steps:
          - alice: put "a __X__" "1+1=2 & __ONE__"
            expect: { outcome: ok }
          - wait 1s
          - d*: show datastore
            expect: { entries: [{ key: a __X__, value: 1+1=2 & __ONE__ }] }
      - id: loc
        title: A get asks the store that `loc` names, every time
        points: 2
        hint: "`loc` counts from 1. The coordinator keeps no values of its own. A get's key needs escaping too."
        steps:
          - alice: put __X__ __ONE__
          - alice: curl http://coordinator:8080/get?key=__X__&loc=__N2__
          - alice: curl http://d__N2__:8080/put?key=__X__&value=__TWO__
          - alice: curl http://coordinator:8080/get?key=__X__&loc=__N2__
            expect: { status: 200, body: __TWO__ }
          - alice: curl http://coordinator:8080/get?key=__X__&loc=__N1__
            expect: { body: __ONE__ }
          - alice: curl http://coordinator:8080/get?key=__Y__&loc=__N3__
            expect: { status: 200, body: "0" }
          - alice: put "__X__&a" __THREE__
          - alice: get "__X__&a"
            expect: { value: __THREE__ }
      - id: refusals
        title: A bad request gets a 400
        hint: Throw an `HttpError` when the key or the value is missing, or `loc` names no store.
        steps:
          - alice: curl http://coordinator:8080/put?key=__X__
            expect: { status: 400 }
          - alice: curl http://coordinator:8080/get
            expect: { status: 400 }
          - alice: curl http://coordinator:8080/get?key=__X__&loc=4
            expect: { status: 400 }
          - alice: curl http://coordinator:8080/get?key=__X__&loc=0
            expect: { status: 400 }
          - alice: curl http://coordinator:8080/put?value=__ONE__
            expect: { status: 400 }

  - name: What waits, and what must not
    setup: "d__N3__: set services datastore putDelay 2s"
    checks:
      - id: quick-put
        title: A put is answered without waiting for the stores
        points: 2
        needs: copies
        hint: d__N3__ takes 2 s for each put here. Queue the work, and answer.
        steps:
          - alice: put __X__ __ONE__
            expect: { outcome: ok, latency: "< 200" }
          - alice: put __X__ __TWO__
            expect: { outcome: ok, latency: "< 200" }
      - id: get-waits
        title: No replica serves a key until all have its put
        points: 3
        needs: quick-put
        hint: d__N1__ has the value long before d__N3__ does. A get queues behind the puts of its key, whichever store it asks.
        steps:
          - alice: put __X__ __ONE__
          - alice: curl http://coordinator:8080/get?key=__X__&loc=__N1__
            expect: { body: __ONE__ }
          - d__N3__: show datastore
            expect: { entries: [{ key: __X__, value: __ONE__ }] }
      - id: other-keys
        title: Other keys are not held up
        points: 2
        needs: get-waits
        hint: One queue for each key, not one for all.
        steps:
          - alice: put __X__ __ONE__
          - alice: get __Y__
            expect: { outcome: ok, latency: "< 500" }
      - id: gets-overlap
        title: Gets of one key run together
        points: 2
        needs: get-waits
        hint: A get waits for earlier puts, but not for earlier gets.
        steps:
          - d*: set services datastore getDelay 1s
          - alice: get __X__ &
            expect: { outcome: ok, latency: "< 1500" }
          - bob: get __X__
            expect: { outcome: ok, latency: "< 1500" }

  - name: Order
    checks:
      - id: arrival
        title: A get does not see a put that arrived after it
        points: 2
        needs: quick-put
        hint: A put waits for all the gets that are ahead of it, too. The latest of them need not be the last to end.
        steps:
          - d__N1__: set services datastore getDelay 1s
          - alice: put __X__ __ONE__
          - wait 1s
          - alice: curl http://coordinator:8080/get?key=__X__&loc=__N1__ &
            expect: { body: __ONE__ }
          - wait 100ms
          - bob: curl http://coordinator:8080/get?key=__X__&loc=__N2__
          - alice: put __X__ __TWO__
      - id: linearizable
        title: Many clients see one order, over a link that reorders
        points: 3
        needs: copies
        seeds: 2
        varySeed: true
        hint: The timeline shows a read that missed a write. Did the request take its place in the queue before the first `await`?
        steps:
          - link east-west set jitter=15ms
          - run: workload --clients 6 --keys 2 --ops 60
            expect: { availability: 1 }
          - check linearizable
          - wait 5s
          - check eventual
      - id: late-retry
        title: A late copy of an old put changes nothing, and no number is used again after a crash
        points: 2
        needs: copies
        hint: Give each put a `seq`, and keep the counter on disk. A store must not hear a number before your `sync` has ended.
        steps:
          - alice: put __X__ __ONE__
          - alice: put __X__ __TWO__
          - wait 1s
          - node coordinator crash
          - node coordinator restart
          - bob: put __X__ __THREE__
          - wait 1s
          - alice: curl http://d__N1__:8080/put?key=__X__&value=__ONE__&seq=1
          - d__N1__: show datastore
            expect: { entries: [{ key: __X__, value: __THREE__ }] }
          - crash sender --from coordinator --to d1 --containing __ONE__ --restart
          - bob: put __X__ __ONE__
          - wait 1s
          - bob: put __X__ __TWO__
            expect: { outcome: ok }
            within: 10s
          - d1: show datastore
            expect: { entries: [{ key: __X__, value: __TWO__ }] }
            within: 5s

  - name: Failures
    checks:
      - id: store-down
        title: A store that was down gets the puts that it missed, and no get answers wrongly meanwhile
        points: 2
        needs: quick-put
        hint: Catch the HostError, sleep a little, and try again for as long as it takes. A get that cannot be served must wait or fail.
        steps:
          - alice: put __Y__ __TWO__
          - wait 1s
          - node d__N2__ crash
          - alice: put __X__ __ONE__
            expect: { outcome: ok }
          - alice: curl -m 30 http://coordinator:8080/get?key=__X__&loc=__N1__ &
            expect: { not: { status: 200 } }
          - bob: curl -m 30 http://coordinator:8080/get?key=__Y__&loc=__N2__ &
            expect: { not: { status: 200 } }
          - wait 45s
          - node d__N2__ restart
          - d__N2__: show datastore
            expect: { entries: [{ key: __X__, value: __ONE__ }] }
            within: 1m
      - id: crash
        title: A crash of the coordinator loses no acknowledged put
        points: 3
        needs: store-down
        hint: Write the put to disk and wait for `sync` before you answer. At the start, queue again what you find there. Keep each put on disk until all stores have it.
        steps:
          - partition coordinator d1,d2,d3
          - alice: put __X__ __ONE__
          - alice: put __X__ __TWO__
            expect: { outcome: ok }
          - node coordinator crash
          - heal
          - node coordinator restart
          - bob: get __X__
            expect: { value: __TWO__ }
          # One put of X is done and two are not. The put of Y has reached two stores.
          - d__N3__: set services datastore putDelay 2s
          - alice: put __X__ 1
            expect: { outcome: ok }
            within: 10s
          - alice: put __X__ 2
          - alice: put __X__ __THREE__
          - wait 2500ms
          - partition coordinator d__N3__
          - alice: put __Y__ __ONE__
          - wait 300ms
          - alice: put other 1
          - node coordinator crash
          - heal
          - node coordinator restart
          - d*: show datastore
            expect: { entries: [{ key: __X__, value: __THREE__ }, { key: __Y__, value: __ONE__ }] }
            within: 30s
      - id: answer-first
        title: Nor does a crash in the instant of the answer
        needs: crash
        hint: A sync that has begun has saved nothing yet. Answer when it has ended.
        steps:
          - partition coordinator d1,d2,d3
          - crash sender --from coordinator --to alice
          - "alice: put __X__ __ONE__"
          - heal
          - node coordinator restart
          - "bob: get __X__"
          - check linearizable
      - id: chaos
        title: It stays linearizable through crashes, pauses and partitions
        points: 3
        needs: [crash, linearizable, late-retry]
        seeds: 3
        varySeed: true
        hint: A store must not hear of a put before it is safe on your disk, and a get that fails must leave its queue.
        steps:
          - workload --keys 3 --ops 6
          - workload --clients 4 --keys 3 --duration 8s --think 300ms &
          - chaos 8s --nodes coordinator,d* --faults crashes,pauses,partitions --every 2s
          - wait jobs
          - wait 30s
          - check linearizable
          - check eventual
          - check durable

  - name: Safety
    checks:
      - id: safe
        title: No run shows a stale read or loses an acknowledged put
        points: 15
        needs: [get-waits, arrival, answer-first, chaos]
        hint: A store that is wrong once cannot be trusted.
