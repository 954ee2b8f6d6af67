title: Write Raft, and keep a key-value store linearizable
order: 270

files: ["*.ts"]

stages:
  - name: A replicated log
    checks:
      - id: replicate
        title: A leader is elected, and every server applies what it commits
        points: 3
        hint: Get one leader in `show raft` first. Followers learn the commit index from the next AppendEntries, so heartbeats must carry it.
        explain: show raft
        steps:
          - alice: put x 1
            expect: { outcome: ok }
          - bob: cas x 1 2
            expect: { outcome: ok }
          - wait 500ms
          - check eventual
          - check linearizable
      - id: once
        title: A command that is sent again takes effect once, and gets its first answer
        points: 2
        needs: replicate
        hint: As you apply commands, keep each client's last sequence number and result.
        steps:
          - "alice: put x 1"
          - partition s1,s2,s3 -> alice
          - after 1s heal &
          - alice: cas x 1 2
            expect: { outcome: ok }

  - name: Faults
    checks:
      - id: partition
        title: With any one server cut off, the others go on and it serves nothing stale
        points: 3
        needs: replicate
        hint: A leader that is cut off does not know it. It may answer nothing, not even a get, on its own word.
        explain: show raft
        setup: ["alice: put x old"]
        faults: ["partition s1,alice s2,s3,bob", "partition s2,alice s1,s3,bob", "partition s3,alice s1,s2,bob"]
        steps:
          - bob: put x new
            expect: { outcome: ok }
            within: 10s
          - after 1s heal &
          - alice: get x
            expect: { outcome: ok }
            within: 10s
          - check linearizable
      - id: behind
        title: A server that has missed a committed entry is not elected
        points: 3
        needs: replicate
        hint: Vote only for a candidate whose log is at least as up to date as yours (§5.4.1).
        explain: show raft
        steps:
          - node s3 crash
          - alice: put x 1
            expect: { outcome: ok }
          - wait 100ms
          - node s1,s2 crash
          - node s3 restart
          - wait 2s
          - node s2 restart
          - bob: get x
            expect: { value: "1" }
            within: 10s
      - id: durable
        title: An acknowledged write outlasts a crash of every server
        points: 3
        needs: replicate
        hint: The term, the vote and the log must be synced before you send anything that depends on them.
        steps:
          - alice: put x 1
            expect: { outcome: ok }
          - node s* crash
          - node s* restart
          - bob: get x
            expect: { value: "1" }
            within: 10s
      - id: old-term
        title: An entry of an earlier term is not committed by counting its copies
        points: 2
        needs: [behind, durable]
        hint: A majority may hold an old entry that a later leader still overwrites (Figure 8). Count copies only for entries of your own term (§5.4.2).
        explain: [show raft, check consensus]
        steps:
          # Only s1 can lead, and s3 falls behind.
          - node s2 crash
          - alice: put k 1
            expect: { outcome: ok }
            within: 10s
          - node s3 crash
          - node s2 restart
          - alice: put k 2
            expect: { outcome: ok }
            within: 10s
          # s1 alone logs x. Then s2 alone logs y in the same place, in a later term.
          - node s2 crash
          - alice: put x 1
            expect: { outcome: unknown }
          - node s1 crash
          - node s2,s3 restart
          - wait 3s
          - node s3 crash
          - bob: put y 1
            expect: { outcome: unknown }
          # s1 may copy x to s3. If it applies x too, x must outlast the return of s2.
          - node s2 crash
          - node s1,s3 restart
          - wait 3s
          - "bob: get x --from s1"
          - node s1 crash
          - node s2 restart
          - bob: get x
            expect: { outcome: ok }
            within: 10s
          - check linearizable
      - id: chaos
        title: The store is linearizable through random crashes, pauses, losses and partitions
        points: 4
        needs: [partition, durable]
        seeds: 2
        hint: Emit `decided` for each entry that you apply, and `check consensus` will name the first index at which logs differ.
        explain: [show raft, check consensus]
        steps:
          - "alice: put x 1"
          - workload --duration 6s --think 200ms --keys 2 --reads 40% --cas 30% &
          - chaos 6s --faults crashes,pauses,loss,partitions --nodes s* --every 600ms --max 2
          - wait jobs
          - bob: put x 2
            expect: { outcome: ok }
            within: 10s
          - check linearizable
          - check durable
