title: Build configuration, membership, an election and a lock on ZooKeeper
track: distributed-systems
prerequisites: [mutex, election]
order: 280

files: [worker.ts, "*.ts"]

vary:
  W: { shuffle: [w1, w2, w3] }
  RED: word
  GREEN: word
  BLUE: word
  LULL: { from: 0, to: 1000 }

setup: wait 1s

stages:
  - name: Watches
    checks:
      - id: config
        title: Every worker follows /config by a watch, as it is created, set and deleted
        points: 2
        hint: A watch fires once. `exists` can watch a znode that is not there yet. While nothing changes, ask nothing.
        steps:
          # Room for the sessions' own pings, but not for polling.
          - wait 1s
          - record messages
          - wait 4s
          - run: show sent --from w*
            expect: { messages: "<= 36" }
          - wait __LULL__ms
          - "admin: zk create /config __RED__"
          - w*: show recipes
            expect: { config: __RED__ }
            within: 200ms
          - "admin: zk set /config __GREEN__"
          - "admin: zk set /config __BLUE__"
          - w*: show recipes
            expect: { config: __BLUE__ }
            within: 200ms
          - "admin: zk delete /config"
          - w*: show recipes
            expect: { config: null }
            within: 200ms
      - id: members
        title: A worker that dies leaves the group, and one that restarts at once stays in it
        points: 2
        needs: config
        hint: After a quick restart, the znode that exists already is the old session's, and is about to go. Workers talk only to ZooKeeper.
        explain: "z1: show znodes"
        steps:
          - w*: show recipes
            expect: { members: [__W1__, __W2__, __W3__] }
          - record messages
          - wait __LULL__ms
          - node __W1__,__W2__ crash
          - node __W2__ restart
          - wait 6s
          - w*: show recipes
            expect: { members: [__W2__, __W3__], not: { members: [__W1__] } }
          - node __W1__ restart
          - wait 1s
          - w*: show recipes
            expect: { members: [__W1__, __W2__, __W3__] }
          - &apart { run: show sent --from w* --to w*, expect: { messages: 0 } }

  - name: Taking turns
    checks:
      - id: election
        title: The longest waiting worker leads, and a leader that is cut off gives up before the next takes over
        points: 3
        needs: config
        hint: A client that is out of touch is not told that its session has expired. Look at `zk.state`. The znode before yours may be a follower's. A new session starts with no znode and no watch.
        explain: "z1: show znodes"
        steps:
          - record messages
          - node __W2__,__W3__ crash
          - wait 5s
          - wait __LULL__ms
          - node __W2__ restart
          - wait 500ms
          - node __W3__ restart
          - wait 500ms
          # __W2__ goes to the back, and its old znode, just before __W3__'s, expires.
          - node __W2__ restart
          - wait 5s
          - run: show recipes
            expect: [{ node: __W1__, role: leader }, { node: __W2__, role: follower, leader: __W1__ }, { node: __W3__, role: follower, leader: __W1__ }]
          - partition __W1__ z1,z2,z3
          - __W3__: show recipes
            expect: { role: leader }
            within: 6s
          - __W1__: show recipes
            expect: { role: follower }
          - heal
          - w*: show recipes
            expect: { leader: __W3__, members: [__W1__, __W2__, __W3__] }
            within: 4s
          - "admin: zk create /config __RED__"
          - wait 200ms
          - __W1__: show recipes
            expect: { role: follower, config: __RED__ }
          - node __W2__,__W3__ crash
          - __W1__: show recipes
            expect: { role: leader }
            within: 6s
          - *apart
      - id: through
        title: The lock is a znode, and no worker has it before ZooKeeper has said so
        hint: Workers talk only to ZooKeeper. Each waiter creates an ephemeral znode, and reads whether its own is the first.
        explain: "z1: show znodes"
        steps:
          - record messages
          - "__W1__: zk lock"
          - "__W1__: zk unlock"
          - hold messages --from z* --to __W2__
          - after 600ms release messages &
          - run: workload zk-lock --on __W2__ --ops 1 --think 0
            expect: { ok: 1, seconds: "> 0.5" }
          - *apart
          # The holder's crash ends its session, and only that frees the lock.
          - "__W1__: zk lock"
          - node __W1__ crash
          - run: workload zk-lock --on __W3__ --ops 1 --think 0
            expect: { ok: 1, seconds: "> 2" }
      - id: lock
        title: One worker holds the lock at a time, in the order of asking, and the tokens rise
        points: 2
        needs: through
        hint: Each waiter creates an ephemeral, sequential znode. The lowest number holds the lock, and the others wait for a watch and do not poll. The znode that goes may be another waiter's, so look again. The workers' clocks disagree.
        steps:
          - node __W2__ jump -1h
          - run: workload zk-lock --ops 9
            expect: { ok: 9, overlaps: 0, badTokens: 0 }
          # __W3__ asks first, and keeps its place although it is slow to hear of the release.
          - "__W1__: zk lock"
          - "after 100ms __W2__: zk lock &"
          - after 200ms record messages &
          - run: after 2200ms show sent --from __W2__,__W3__ &
            expect: { messages: "<= 14" }
          - after 2200ms hold messages --to __W3__ &
          - "after 2250ms __W1__: zk unlock &"
          - after 2350ms release messages &
          - "__W3__: zk lock"
          - "__W3__: zk unlock"
          # __W2__ holds the lock now. __W1__ dies in the line, ahead of __W3__.
          - wait jobs
          - workload zk-lock --on __W1__ --ops 1 --think 0 &
          - wait 100ms
          - node __W1__ crash
          - "after 5500ms __W2__: zk unlock &"
          - run: workload zk-lock --on __W3__ --ops 1 --think 0
            expect: { ok: 1, seconds: "> 5.4" }
      - id: herd
        title: A release wakes one waiter, by a watch
        points: 2
        needs: lock
        hint: Watch only the znode just before your own, and do not poll. That znode may go before your watch is set.
        steps:
          - "__W1__: zk lock"
          - "__W2__: zk lock &"
          - wait 100ms
          - "__W3__: zk lock &"
          - wait 100ms
          - clear messages
          - "__W1__: zk unlock"
          - wait 100ms
          - run: show messages zookeeper
            expect: { types: { type: event, messages: 1 } }
          - "__W2__: zk unlock"
          # __W3__ holds the lock now. It unlocks while the list of the line is on its way to __W1__.
          - wait jobs
          - hold messages --from z* --to __W1__ --containing 000000 --skip 1
          - "after 200ms __W3__: zk unlock &"
          - after 300ms release messages &
          - "__W1__: zk lock"

  - name: Faults
    checks:
      - id: lost-answer
        title: The lock works although the answer to a `create` is lost, or a `delete` is
        points: 2
        needs: lock
        hint: After `connection-loss` the znode may exist. Create another, and you wait behind yourself for ever. And `unlock` must try until its znode has gone.
        explain: "z1: show znodes /lock"
        steps:
          - partition z1,z2,z3 -> __W1__
          - after 2100ms heal &
          - "__W1__: zk lock"
          - partition __W1__ -> z1,z2,z3
          - after 2100ms heal &
          - "__W1__: zk unlock"
          - "__W2__: zk lock"
      - id: fencing
        title: A paused holder loses the lock, its late write is fenced off, and it can lock again
        points: 2
        needs: lock
        hint: When a session has expired, open a new one. The token must come from ZooKeeper, not from a count of your own.
        steps:
          - node w2,w3 pause
          - after 100ms node w1 pause &
          - after 200ms node w2,w3 resume &
          - after 5s node w1 resume &
          - run: workload zk-lock --ops 3 --think 0 --hold 200ms
            expect: { fenced: 1, badTokens: 0 }
          - wait 2s
          - run: workload zk-lock --ops 6
            expect: { ok: 6, overlaps: 0, badTokens: 0 }

  - name: Safety
    checks:
      - id: safe
        title: No run has two leaders, two holders or a token that does not rise
        points: 8
        needs: [election, lock, fencing]
        hint: An election or a lock that fails once guards nothing.
