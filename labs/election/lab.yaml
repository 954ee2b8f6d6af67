title: Elect a leader through crashes and partitions, by the bully algorithm
track: distributed-systems
order: 220

files: [elect.ts, lib/*.ts]

vary:
  LOW: { shuffle: [n1, n2, n3] }
  SIDES: [{ ONE: n1, OTHER: n2 }, { ONE: n2, OTHER: n1 }]
  TOP: { from: 100, to: 399 }
  LULL: { from: 0, to: 8000 }

stages:
  - name: The bully
    checks:
      - id: start
        title: All name the highest member that is up
        hint: Lead only if no higher member answers. Then tell the others, and follow when you are told.
        explain: show election
        faults: [[], node n5 crash, "node n5,n4,__LOW1__ crash"]
        steps: [wait 5s, check election]
      - id: told
        title: The member that all name has told them so, and goes on telling them
        needs: start
        hint: What a member names must come from the leader's own messages. The leader sends heartbeats to every other member.
        explain: show spacetime
        steps:
          - node n5 crash
          - record messages
          - wait 5s
          - check election
          - &n4-speaks
            run: show sent --from n4
            expect: { pairs: [{ to: n1 }, { to: n2 }, { to: n3 }] }
          - record messages
          - wait 10s
          - *n4-speaks
          - check election
      - id: ids
        title: The IDs decide, not the names or the order
        needs: start
        hint: Compare `ids.get(member)`.
        explain: show election
        steps:
          - "set systems election ids {__LOW1__: 40, __LOW2__: __TOP__, __LOW3__: 9, n4: 70, n5: 8}"
          - wait 5s
          - check election
      - id: challenge
        title: Followers leave each other alone, until one that starts challenges all who are higher
        needs: told
        hint: Only the leader sends heartbeats. A member that starts sends to every higher member, and each of those answers.
        explain: show spacetime
        steps:
          - wait 6s
          - record messages
          - wait 10s
          - run: show sent --from n1,n2,n3,n4 --to n1,n2,n3,n4
            expect: { messages: 0 }
          - node n2 restart
          - wait 3s
          - run: show sent
            expect:
              pairs: [{ from: n2, to: n3 }, { from: n2, to: n4 }, { from: n2, to: n5 }, { from: n3, to: n2 }, { from: n4, to: n2 }]
          - check election
      - id: answered
        title: A member that has been answered does not take the lead
        points: 2
        needs: challenge
        hint: Here n3 cannot hear n5, but n4 answers it. A round trip may take 200 ms, and an answer ends the hope of winning. A member that is never told who leads must ask again.
        explain: show spacetime
        steps:
          - link wan set delay=90ms
          - wait 6s
          - drop messages --from n5 --to n3
          - wait 10s
          - &n3-waits { run: show election, expect: { not: { node: n3, leader: n3 } } }
          - node n3 restart
          - wait 3s
          - *n3-waits
          - wait __LULL__ms
          - *n3-waits
          - heal
          - wait 10s
          - check election
  - name: Crashes
    setup: [wait 5s, wait __LULL__ms]
    checks:
      - id: crash
        title: When the leader dies, the next highest takes over
        points: 2
        needs: challenge
        hint: Have the leader send heartbeats, and hold an election when they stop.
        explain: show election
        steps:
          - check election
          - node n5 crash
          - wait 10s
          - check election
          - record messages
          - wait 10s
          - *n4-speaks
          - check election
          - node n4,__LOW1__ crash
          - wait 10s
          - check election
      - id: twice
        title: It ends even if the winner dies during the election
        points: 2
        needs: crash
        faults:
          - [node n5 crash, wait 1200ms]
          - [node n5 crash, wait 1700ms]
          - [node n5 crash, wait 2200ms]
          - [node n5 crash, wait 3200ms]
          # Whatever the timers are, n4 dies just after it has answered n3.
          - [node n5 crash, crash sender --from n4 --to n3, wait 5s]
        hint: An answer is a promise that a coordinator will come. Wait for it only so long.
        explain: show election
        steps: [node n4 crash, wait 10s, check election]
      - id: recover
        title: A member that recovers finds the leader, or takes its place
        points: 2
        needs: crash
        hint: A member that starts holds an election. A leader must give way to one with a higher ID.
        explain: show election
        steps:
          - node n5 crash
          - node __LOW1__ crash
          - wait 10s
          - node __LOW1__ restart
          - wait 10s
          - check election
          - node n5 restart
          - wait 10s
          - check election
          - "set systems election ids {__LOW1__: 40, __LOW2__: __TOP__, __LOW3__: 9, n4: 70, n5: 8}"
          - node __LOW2__ crash
          - wait 5s
          - node __LOW2__ restart
          - wait 10s
          - check election
  - name: A bad network
    setup: [wait 5s, wait __LULL__ms]
    checks:
      - id: partition
        title: Each side of a partition has a leader, and afterwards there is one
        points: 3
        needs: crash
        hint: After the partition nobody misses a leader, so nobody holds an election. The two leaders must hear of each other.
        explain: show election
        steps:
          - partition __ONE__,n3 __OTHER__,n4,n5
          - wait 10s
          - run: show election
            expect: [{ node: __ONE__, leader: n3 }, { node: n3, leader: n3 }, { node: __OTHER__, leader: n5 }]
          - heal
          - wait 10s
          - check election
      - id: chaos
        title: After loss, crashes and partitions, the members agree again
        points: 2
        needs: partition
        seeds: 2
        varySeed: true
        hint: Any message can be lost, so every wait needs a timer.
        explain: show election
        steps: ["chaos 12s --faults loss,crashes,partitions --every 1500ms", wait 10s, check election]
      - id: calm
        title: While nothing fails, the members send little
        points: 2
        needs: crash
        maxFrames: 550
        hint: Only the leader's death needs noticing. There is no need for all to watch all, or to elect again and again.
        explain: show messages
        steps: [wait 10s, check election]
