title: Write single-decree Paxos
track: distributed-systems
prerequisites: [quorums, election]
order: 260

files: [paxos.ts]

vary:
  S: { shuffle: [s1, s2, s3] }
  RED: word
  BLUE: word
  GREEN: word
  SLOT: { from: 2, to: 99 }

stages:
  - name: One value
    checks:
      - id: chosen
        title: A later proposer finds the chosen value, with any one acceptor down
        points: 3
        hint: A promise carries what the acceptor has accepted, and that goes before the proposer's own wish.
        steps:
          - node __S3__ crash
          - alice: propose __RED__
            expect: { chosen: __RED__ }
          - node alice,__S1__ crash
          - node __S3__ restart
          - bob: propose __BLUE__
            expect: { chosen: __RED__ }
          - bob: propose __GREEN__ --slot __SLOT__
            expect: { chosen: __GREEN__ }
      # Here and in `highest`, the two faults give both orders of the acceptors' answers, and of the values in the alphabet.
      - id: leftover
        title: What one acceptor heard from a proposer that got no further is not taken for the chosen value
        needs: chosen
        hint: alice reached only s1. Send a value only after a majority has promised, and let a higher ballot replace it.
        faults:
          - ["partition alice s2,s3", "alice: propose a-__RED__ --timeout 500ms", "node alice,s1 crash"]
          - ["partition alice s1,s3", "alice: propose z-__RED__ --timeout 500ms", "node alice,s2 crash"]
        steps:
          - bob: propose m-__BLUE__
            expect: { chosen: m-__BLUE__ }
          - node bob,s3 crash
          - heal
          - node alice,s1,s2 restart
          - alice: propose __GREEN__
            expect: { chosen: m-__BLUE__ }
      - id: majority
        title: Nothing is chosen without a majority, and the proposer keeps trying
        needs: leftover
        hint: Each phase needs a majority. A round that fails is no answer. Wait, and begin another with a higher ballot.
        steps:
          - partition alice __S1__,__S2__
          - alice: propose __RED__ --timeout 2s
            expect: { chosen: null }
          - after 2s heal &
          - alice: propose __RED__ --slot __SLOT__
            expect: { chosen: __RED__ }
          - after 50ms partition bob __S1__,__S2__ &
          - bob: propose __BLUE__ --slot 100 --timeout 1s
            expect: { chosen: null }
      - id: highest
        title: Of two accepted values, a proposer takes the one with the higher ballot
        points: 2
        needs: leftover
        hint: One acceptor holds a value that was never chosen. Which answer comes first says nothing, and nor does a later promise. No ballot may be used again after a crash.
        faults:
          - ["after 50ms partition alice s2,s3 &", partition bob s1, "alice: propose a-__RED__ --timeout 200ms"]
          - ["after 50ms partition alice s1,s3 &", partition bob s2, "alice: propose z-__RED__ --timeout 200ms"]
          - ["after 50ms partition bob s2,s3 &", "bob: propose a-__RED__ --timeout 200ms", node bob crash, heal, partition bob s1, node bob restart]
          - ["after 50ms partition bob s1,s3 &", "bob: propose z-__RED__ --timeout 200ms", node bob crash, heal, partition bob s2, node bob restart]
        steps:
          - node alice crash
          - bob: propose m-__BLUE__
            expect: { chosen: m-__BLUE__ }
          - node bob,s3 crash
          - heal
          - node alice restart
          - alice: propose __GREEN__
            expect: { chosen: m-__BLUE__ }
          # Once more, but now s1 promises higher ballots while it still holds the value that was never chosen.
          - node bob,s3 restart
          - after 50ms partition alice s2,s3 &
          - partition bob s1
          - "alice: propose __RED__ --slot __SLOT__ --timeout 200ms"
          - node alice crash
          - bob: propose __BLUE__ --slot __SLOT__
            expect: { chosen: __BLUE__ }
          - node bob,s3 crash
          - node alice restart
          - after 3s heal &
          - alice: propose __GREEN__ --slot __SLOT__ --timeout 30s
            expect: { chosen: __BLUE__ }

  - name: Rivals
    checks:
      - id: promise
        title: A proposer that stalls between its phases cannot overwrite the chosen value
        points: 2
        needs: leftover
        hint: An acceptor must refuse all that is below its promise, and to accept a ballot is to promise it. A proposer must count only what was granted.
        faults:
          - ["alice: propose __RED__ &", after 50ms node alice pause, { bob: propose __BLUE__, expect: { chosen: __BLUE__ } }, node alice resume]
          - ["bob: propose __RED__ &", after 50ms node bob pause, { alice: propose __BLUE__, expect: { chosen: __BLUE__ } }, node bob resume]
          # s1 gets only bob's second phase, since the older fault lets that through. s3 gets only his first.
          - - "alice: propose __RED__ &"
            - after 50ms node alice pause
            - duplicate messages --from bob --to s1 --containing __BLUE__
            - drop messages --from bob --to s1
            - drop messages --from bob --to s3 --containing __BLUE__
            - "bob: propose __BLUE__ --timeout 1s"
            - node bob,s2 crash
            - node alice resume
        steps:
          - wait jobs
          - check consensus
      - id: duel
        title: Two proposers that outbid each other both finish
        points: 2
        needs: leftover
        hint: If each tries again at once, each spoils the other's second phase for ever. Wait for a random time.
        steps:
          - alice: propose __RED__ &
            expect: { chosen: { not: null } }
          - wait 50ms
          - bob: propose __BLUE__
            expect: { chosen: { not: null } }
          - wait jobs
          - check consensus

  - name: Crashes
    checks:
      - id: durable
        title: A chosen value outlasts a crash of every node
        points: 2
        needs: leftover
        hint: Only what was synced survives. Sync before you answer.
        steps:
          - "alice: propose __RED__"
          - node * crash
          - node s*,bob restart
          - bob: propose __BLUE__
            expect: { chosen: __RED__ }
      - id: durable-promise
        title: So does a promise
        points: 2
        needs: promise
        hint: An acceptor that forgets a promise lets an older ballot through, after the newer one has read its state.
        faults:
          - ["alice: propose __RED__ &", after 30ms node alice pause, "bob: propose __BLUE__ &", "after 300ms node alice resume &", "after 600ms node bob resume &"]
          - ["bob: propose __BLUE__ &", after 30ms node bob pause, "alice: propose __RED__ &", "after 300ms node bob resume &", "after 600ms node alice resume &"]
        steps:
          - wait 50ms
          - node s* crash
          - node s* restart
          - node alice,bob pause
          - wait jobs
          - check consensus
      - id: answer-first
        title: An acceptor that crashes just after it answers still stands by its answer
        needs: durable
        hint: __S1__ crashes in the instant in which it answers. Wait for the sync to end before you do.
        faults:
          - crash sender --from __S1__ --restart
          - crash sender --from __S1__ --skip 1 --restart
          - crash sender --from __S1__ --skip 2 --restart
        steps:
          - node __S3__ crash
          - alice: propose __RED__
            expect: { chosen: __RED__ }
          - heal
          - node alice,__S2__ crash
          - node __S3__ restart
          - bob: propose __BLUE__
            expect: { chosen: __RED__ }
      - id: chaos
        title: Each slot keeps one value through random crashes, pauses, losses and partitions
        points: 2
        needs: [promise, durable]
        varySeed: true
        hint: Can a proposer use one ballot twice, once before a crash and once after? Is a repeated message counted twice?
        steps:
          - link lan set loss=10% duplicate=10% jitter=2ms
          - workload paxos --duration 4s &
          - chaos 4s --faults crashes,pauses,partitions --nodes * --every 400ms
          - wait jobs
          - alice: propose last --slot 1000
            expect: { chosen: last }
          - check consensus

  - name: Safety
    checks:
      - id: safe
        title: No run has two values for one slot
        points: 12
        needs: [majority, highest, promise, durable-promise, answer-first, chaos]
        hint: A Paxos that breaks any one rule can choose two values.
