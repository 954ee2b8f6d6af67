title: Share a lock with no server, by Ricart and Agrawala's algorithm
track: distributed-systems
prerequisites: [causal-multicast]
order: 210

files: [lock.ts, lib/*.ts]

vary:
  W: { shuffle: [ann, ben] }
  E: { shuffle: [cat, dan] }
  WAIT: { from: 500, to: 2500 }
  LONG: { from: 35, to: 70 }

stages:
  - name: Exclusion
    checks:
      - id: waits
        title: A member waits while another is inside, and then gets in
        points: 2
        hint: Put the reply off while you are inside, and send it when you leave.
        explain: show spacetime
        steps:
          - __W1__: lock --timeout 5s
            expect: { entered: true }
          - __E2__: lock --timeout 5s &
          - wait __WAIT__ms
          - __W1__: unlock
          - wait 1s
          - run: show mutex
            expect: [{ node: __E2__, state: inside }]
          - check mutex
      - id: everyone
        title: A member enters only when every other has replied
        needs: waits
        hint: One member's messages are held back for a moment. No member may give the lock away on behalf of another.
        explain: show spacetime
        setup: &connected
          - "__W1__,__W2__,__E1__,__E2__: lock --hold 1ms --timeout 5s"
          - "__W1__,__E1__: lock --hold 1ms --timeout 5s"
          - "__E2__: lock --hold 1ms --timeout 5s"
          - wait 300ms
        faults:
          - hold messages --from __W1__ --to __W2__
          - hold messages --from __E1__ --to __W2__
          - hold messages --from __E2__ --to __W2__
        steps:
          - __W2__: lock --timeout 5s &
          - wait 95ms
          - run: show mutex
            expect: [{ node: __W2__, state: waiting }]
          - release messages
          - run: show mutex
            expect: [{ node: __W2__, state: inside }]
            within: 1s
      - id: direct
        title: The lock passes straight from the member that leaves to the one that waits
        needs: everyone
        hint: The reply that was put off is all that the next member lacks. It need not cross the slow link.
        explain: show spacetime
        setup: *connected
        steps:
          - __W1__: lock --timeout 5s
          - __W2__: lock --timeout 5s &
          - wait 500ms
          - __W1__: unlock
          - wait 30ms
          - run: show mutex
            expect: [{ node: __W2__, state: inside }]
          - __W2__: unlock
          - __E1__: lock --timeout 5s
          - __E2__: lock --timeout 5s &
          - wait 500ms
          - __E1__: unlock
          - wait 30ms
          - run: show mutex
            expect: [{ node: __E2__, state: inside }]
      - id: once
        title: A reply that was put off is sent once, and does not answer a later request
        needs: direct
        hint: A request is held back here while its receiver leaves. Forget whom you owe a reply as soon as you have sent it.
        explain: show spacetime
        setup: *connected
        steps:
          - __W1__: lock --timeout 5s
          - __W2__: lock --hold 1ms --timeout 5s &
          - wait 500ms
          - __W1__: unlock
          - wait 500ms
          - __W1__: lock --timeout 5s
          - hold messages --from __W2__ --to __W1__
          - __W2__: lock --timeout 5s &
          - wait 10ms
          - __W1__: unlock
          - wait 85ms
          - run: show mutex
            expect: [{ node: __W2__, state: waiting }]
          - release messages
      - id: tie
        title: When all ask at the same instant, they enter one by one
        points: 2
        needs: direct
        hint: All four requests have the same time. Of any two members, exactly one must give way.
        explain: show mutex
        steps:
          - ann,ben,cat,dan: lock --hold 300ms --timeout 5s
            expect: { entered: true }
          - check mutex
      - id: busy
        title: It holds under load, on a path whose delay varies
        points: 2
        needs: tie
        seeds: 2
        varySeed: true
        hint: Compare with the time of your request, not with your counter, which moves on while you wait.
        explain: show mutex
        steps:
          - link wan set delay=50ms jitter=40ms
          - run: workload mutex --ops 24 --hold 50ms --think 100ms --timeout 10s
            expect: { ok: 24 }
          - &exclusion { run: check mutex, expect: { properties: { exclusion: true, liveness: true } } }
  - name: Fairness and cost
    checks:
      - id: fair
        title: A member that has heard of a request does not overtake it
        points: 3
        needs: tie
        hint: dan has asked more often than the others, and his clock is ahead and runs fast. What should a request do to your counter?
        explain: show mutex
        steps:
          - "dan: set clock drift 50000ppm"
          - workload mutex --on dan --ops 3
          - cat: lock --timeout 5s
          - dan: lock --timeout 10s &
          - wait 500ms
          - ben: lock --hold 10ms --timeout 10s &
          - wait 500ms
          - cat: unlock
          - wait 500ms
          - run: show mutex
            expect: [{ node: dan, state: inside }, { node: ben, state: waiting }]
          - dan: unlock
          - wait 500ms
          # ben hears of dan's request, but not yet of cat's, which came before it.
          - hold messages --from cat --to ben
          - cat: lock --hold 10ms --timeout 10s &
          - wait 5ms
          - dan: lock --timeout 10s &
          - wait 30ms
          - ben: lock --hold 10ms --timeout 10s &
          - wait 5ms
          - release messages
          - wait 500ms
          - run: show mutex
            expect: [{ node: dan, state: inside }, { node: ben, state: waiting }]
          - dan: unlock
      - id: thrifty
        title: An entry costs a request and a reply for each other member
        points: 2
        needs: tie
        setup: workload mutex --ops 8 --think 0
        # Six an entry, and room for heartbeats.
        maxMessages: 255
        hint: There is no need to say no, to ask again or to announce a release. A late reply does all three.
        explain: show messages
        steps:
          - run: workload mutex --ops 30 --hold 1ms --think 0 --timeout 10s
            expect: { ok: 30 }
  - name: A member dies
    checks:
      - id: dead
        title: The others go on without a dead member
        points: 2
        needs: tie
        hint: Stop waiting for a member when it is suspected, and do not wait for it the next time either. There may be no one left to ask.
        explain: show mutex
        steps:
          - node __W1__ crash
          - run: workload mutex --on __W2__,__E1__,__E2__ --ops 6 --timeout 10s
            expect: { ok: 6 }
          - *exclusion
          - node __E1__,__E2__ crash
          - run: workload mutex --on __W2__ --ops 2 --timeout 10s
            expect: { ok: 2 }
      - id: slow
        title: A holder that is merely slow keeps the lock, even when another member dies
        needs: tie
        hint: A missing reply does not tell a slow member from a dead one. Missing heartbeats do. A member that replies and then dies counts only once.
        explain: show mutex
        steps:
          - __E1__: lock --timeout 5s
          - __W2__: lock --timeout 2m &
          - wait 500ms
          - node __W1__ crash
          - wait __LONG__s
          - check mutex
          - __E1__: unlock
      - id: holder
        title: The lock is freed when its holder dies
        needs: [dead, slow]
        hint: A member that is suspected owes you no reply, even if you asked before it died.
        explain: show mutex
        steps:
          - __E1__: lock --timeout 5s
          - __W2__: lock --timeout 40s &
          - wait __WAIT__ms
          - node __E1__ crash
          - run: show mutex
            expect: [{ node: __W2__, state: inside }]
            within: 10s

  - name: Safety
    checks:
      - id: safe
        title: No run has two members inside
        points: 9
        needs: [once, tie, busy, slow]
        hint: A lock that lets two in once is no lock.
