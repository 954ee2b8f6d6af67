title: Fail a replicated database over, and lose no acknowledged write
track: distributed-systems
prerequisites: [zookeeper-recipes]
order: 290

files: [manager.ts, "*.ts"]

vary:
  R: { shuffle: [db2, db3] }
  COLOUR: word
  RED: word
  GREEN: word
  LULL: { from: 0, to: 2000 }

setup: [wait 1500ms, wait __LULL__ms]

stages:
  - name: A new primary
    checks:
      - id: promote
        title: When the primary dies, a replica takes writes and the other follows it
        points: 2
        hint: Wait until its znode has gone. Then raise the epoch, `promote` one replica, and tell the other to `follow` it. Until it does, no write is acknowledged.
        explain: show mysql
        steps:
          - wait 3s
          - run: show mysql
            expect: { every: { epoch: 0 } }
          - node db1 crash
          - wait 4s
          - app: put __COLOUR__ __RED__
            expect: { outcome: ok }
            within: 5s
          - wait 300ms
          - check mysql
      - id: calm
        title: A primary that only the manager cannot reach is left alone, until it dies
        needs: promote
        hint: It may be serving its clients. ZooKeeper says whether it lives. Your own session with ZooKeeper can expire too.
        explain: show mysql
        steps:
          - partition manager db1
          - wait 4s
          - partition manager zk
          - wait 3s
          - run: show mysql
            expect: { every: { epoch: 0 } }
          - heal
          - node db1 crash
          - wait 4s
          - &green { app: put __COLOUR__ __GREEN__, expect: { outcome: ok }, within: 10s }
      - id: bounce
        title: A primary that restarts at once is replaced, or promoted again
        needs: promote
        hint: It comes back as a replica, while its name is still under `/mysql/live`. Ask it whether it is the primary.
        explain: show mysql
        steps:
          - "app: put __COLOUR__ __RED__"
          - node db1 restart
          - wait 4s
          - *green
          - &agree { run: check mysql, expect: { verdict: valid }, within: 10s }
      - id: interrupted
        title: A manager that crashes in the middle of a failover finishes it afterwards
        needs: promote
        hint: It restarts just after an order, and remembers nothing. Let each round start from ZooKeeper and from what the servers say.
        explain: show mysql
        faults:
          - crash sender --from manager --to db* --containing fence --restart
          - crash sender --from manager --to db* --containing promote --restart
        steps:
          - "app: put __COLOUR__ __RED__"
          - node db1 crash
          - wait 7s
          - *green
          - *agree

  - name: No write lost
    checks:
      - id: most-advanced
        title: A write that only one replica has received survives
        points: 2
        needs: promote
        hint: Fence the replicas, and compare the `progress` that they answer with.
        explain: show mysql
        faults: [partition db1 __R1__, partition db1 __R2__]
        steps:
          - "app: put __COLOUR__ __RED__"
          - node db1 crash
          - wait 4s
          - app: get __COLOUR__
            expect: { value: __RED__ }
            within: 5s
      - id: relay-log
        title: Writes that still wait in the relay log survive
        points: 2
        needs: promote
        hint: A replica acknowledges what it has received, and not what it has applied. Choose by what was received, and wait until that is applied.
        explain: show mysql
        steps:
          - set systems mysql servers __R1__ applyTime 1s
          - workload --ops 6 --reads 0 --think 0
          # __R1__ has then received the most, and __R2__ has applied the most.
          - partition db1 __R2__
          - "app: put last-__COLOUR__ __GREEN__"
          - node db1 crash
          - wait 7s
          - app: put __COLOUR__ __RED__
            expect: { outcome: ok }
            within: 5s
          - check durable
      - id: cut-off
        title: A primary that is cut off, and does not die, is replaced and comes back as a replica
        needs: most-advanced
        hint: Its session expires while clients still write to it. A write may be on its way to a replica, so fence before you compare.
        explain: show mysql
        steps:
          - workload --duration 6s --reads 0 --keys 20 --think 200ms &
          - wait 500ms
          - partition db1 zk,manager,__R2__
          - wait jobs
          - heal
          - *green
          - *agree
          - check durable
      - id: fenced
        title: Once there is a new primary, the old one can have no write acknowledged
        needs: most-advanced
        hint: A write is held on its way to the replicas, and you crash just after `promote`. Fence them before you compare.
        explain: show mysql
        steps:
          - "app: put __COLOUR__ __RED__"
          - hold messages --from db1 --to db2,db3
          # Unlike `put`, this waits for as long as the primary does.
          - app: db update kv value=__GREEN__ where key=__COLOUR__ --at db1 &
            expect: { outcome: { not: ok } }
          - crash sender --from manager --to db* --containing promote
          - partition db1 zk,manager
          - run: show mysql
            expect: { role: primary, server: { not: db1 } }
            within: 15s
          - release messages
          - wait 3s
          - heal
          - node manager restart
          - wait jobs
          - wait 4s
          - *agree
      - id: quorum
        title: No replica is promoted while the only copies of a write are down or out of reach
        points: 2
        needs: promote
        hint: An acknowledged write is on two of the three servers. How many must you hear from? A znode is no answer.
        explain: show mysql
        setup: [partition db1 __R2__, "app: put __COLOUR__ __RED__"]
        faults: [node __R1__ crash, partition manager __R1__]
        steps:
          - node db1 crash
          - wait 7s
          - heal
          - node __R1__ restart
          - wait 2s
          - app: get __COLOUR__
            expect: { value: __RED__ }
            within: 5s

  - name: The old primary returns
    setup:
      - partition db1 __R2__
      - "app: put __COLOUR__ __RED__"
      - partition db1 __R1__
      - workload --ops 5 --clients 5 --reads 0 --think 0
      - node db1 crash
      - heal
      - wait 4s
    checks:
      - id: rejoin
        title: It becomes a replica, without the writes that were never acknowledged
        points: 2
        needs: most-advanced
        hint: A server that has received what the primary lacks cannot just follow it. Compare the GTIDs, and not how many there are.
        explain: show mysql
        steps:
          - *green
          - workload --ops 5 --reads 0 --think 0
          - node db1 restart
          - wait 1s
          - run: check mysql
            expect: { verdict: valid }
            within: 5s
      - id: twice
        title: In a second failover, its long log does not beat a later one
        points: 2
        needs: most-advanced
        hint: Compare the epochs of their last transactions first. The manager restarts too, so keep the epoch in ZooKeeper. Each failover needs a new one.
        explain: show mysql
        steps:
          - app: put __COLOUR__ __GREEN__
            expect: { outcome: ok }
            within: 5s
          - node __R1__,manager crash
          - node db1,manager restart
          - wait 4s
          - app: get __COLOUR__
            expect: { value: __GREEN__ }
            within: 5s
          - run: show mysql
            expect: { role: primary, epoch: ">= 2" }

  - name: Chaos
    checks:
      - id: chaos
        title: No acknowledged write is lost in crashes and partitions, and the servers agree afterwards
        points: 2
        needs: [quorum, rejoin, twice, relay-log]
        hint: Any order may fail, and a primary that restarts comes back as a replica. Let each round start from what the servers say.
        explain: show mysql
        seeds: 2
        varySeed: true
        steps:
          - "app: put __COLOUR__ __RED__"
          - workload --duration 10s --reads 0 --keys 20 --think 300ms &
          - chaos 10s --faults crashes,partitions --nodes db* --every 2s
          - wait jobs
          - app: put __COLOUR__ __GREEN__
            expect: { outcome: ok }
            within: 30s
          - run: check mysql
            expect: { verdict: valid }
            within: 30s
          - check durable

  - name: Safety
    checks:
      - id: safe
        title: No run loses an acknowledged write
        points: 11
        needs: [relay-log, cut-off, fenced, quorum, twice, chaos]
        hint: A failover that can lose a write breaks the one promise of semi-synchronous replication.
