title: Write Raft, and keep a key-value store linearizable
track: distributed-systems
prerequisites: [paxos]
order: 270

files: [raft.ts, "*.ts"]

vary:
  S: { shuffle: [s1, s2, s3] }
  X: word
  OLD: word
  NEW: word

stages:
  - name: A replicated log
    checks:
      - id: replicate
        title: A leader is elected, with any one server down, and every server applies what it commits
        points: 3
        hint: Get one leader in `show raft` first; any server must be able to win. Followers learn the commit index from the next AppendEntries, so heartbeats must carry it. A server that is alone commits nothing.
        explain: show raft
        faults:
          - []
          - [node s* crash, { alice: put k 1, expect: { outcome: ok }, within: 10s }, node s* restart, wait 2s]
        steps:
          - alice: put __X__ __OLD__
            expect: { outcome: ok }
          - bob: cas __X__ __OLD__ __NEW__
            expect: { outcome: ok }
          - wait 500ms
          - check eventual
          - check linearizable
          - node __S1__,__S2__ crash
          - alice: put __X__ 3
            expect: { outcome: { not: ok } }
      - id: once
        title: A command that is sent again takes effect once, and gets its first answer
        points: 2
        needs: replicate
        hint: As you apply commands, keep each client's last sequence number and result. Every server must, since the repeat may reach another leader.
        setup: ["alice: put __X__ __OLD__"]
        faults: [[], after 600ms node s1 crash &, after 600ms node s2 crash &, after 600ms node s3 crash &]
        steps:
          - partition __S1__,__S2__,__S3__ -> alice
          - after 1s heal &
          - alice: cas __X__ __OLD__ __NEW__
            expect: { outcome: ok }

  - name: Faults
    checks:
      - id: partition
        title: With any one server cut off, the others go on and it serves nothing stale
        points: 3
        needs: replicate
        hint: A leader that is cut off does not know it. It may answer nothing, not even a get, on its own word. Once it is deposed, other entries take the places of its own.
        explain: show raft
        setup: ["alice: put __X__ __OLD__"]
        faults: ["partition __S1__,alice __S2__,__S3__,bob", "partition __S2__,alice __S1__,__S3__,bob", "partition __S3__,alice __S1__,__S2__,bob"]
        steps:
          - bob: put __X__ __NEW__
            expect: { outcome: ok }
            within: 10s
          - after 200ms heal &
          - alice: get __X__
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
          - node __S3__ crash
          - alice: put __X__ __OLD__
            expect: { outcome: ok }
          - wait 100ms
          - node __S1__,__S2__ crash
          - node __S3__ restart
          - wait 2s
          - node __S2__ restart
          - bob: get __X__
            expect: { value: __OLD__ }
            within: 10s
      - id: durable
        title: An acknowledged write outlasts a crash of every server
        points: 3
        needs: replicate
        hint: The term, the vote and the log must be synced before you send anything that depends on them.
        # A server that is paused for longer than its timeout campaigns as soon as it is resumed.
        setup: &s1-leads
          - node s2,s3 crash
          - node s1 pause
          - wait 1100ms
          - node s2,s3 restart
          - node s1 resume
          - &put-k { alice: put k 1, expect: { outcome: ok }, within: 10s }
          - wait 300ms
        steps:
          # s2 crashes in the instant in which it acknowledges an entry.
          - node s3 crash
          - hold messages --from s1 --to s2 --containing __NEW__
          - "alice: put k __NEW__ &"
          - wait 250ms
          - crash sender --from s2 --to s1
          - release messages
          - wait 20ms
          - node s1,s2 crash
          - heal
          - node s2,s3 restart
          - wait jobs
          - bob: get k
            expect: { outcome: ok }
            within: 10s
          - check linearizable
          - node s1 restart
          - alice: put __X__ __OLD__
            expect: { outcome: ok }
            within: 10s
          - node s* crash
          - node s* restart
          - bob: get __X__
            expect: { value: __OLD__ }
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
          - alice: put __X__ __OLD__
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
          - "bob: get __X__ --from s1"
          - node s1 crash
          - node s2 restart
          - bob: get __X__
            expect: { outcome: ok }
            within: 10s
          - check linearizable
      - id: chaos
        title: The store is linearizable through random crashes, pauses, losses and partitions
        points: 4
        needs: [partition, durable]
        seeds: 2
        varySeed: true
        hint: Emit `decided` for each entry that you apply, and `check consensus` will name the first index at which logs differ.
        explain: [show raft, check consensus]
        steps:
          - "alice: put __X__ __OLD__"
          - workload --duration 6s --think 200ms --keys 2 --reads 40% --cas 30% &
          - chaos 6s --faults crashes,pauses,loss,partitions --nodes s* --every 600ms --max 2
          - wait jobs
          - bob: put __X__ __NEW__
            expect: { outcome: ok }
            within: 10s
          - check linearizable
          - check durable

  # The servers' parts are fixed here, since these orders depend on which one a client tries first.
  - name: Unlucky orders
    setup: wait 100ms
    checks:
      - id: one-vote
        title: Of two candidates in one term, only one is elected
        needs: replicate
        hint: s1 and s2 both ask s3. A server votes for one candidate in a term, and keeps its vote when it hears from that term's leader (§5.2).
        explain: [show raft, check consensus]
        faults: [[], hold messages --from s2 --to s3]
        steps:
          - partition s1,alice s2,bob
          - node s3 crash
          - node s1,s2 pause
          - wait 1100ms
          - node s3 restart
          - node s1,s2 resume
          - wait 50ms
          - release messages
          - wait 50ms
          - "alice: put __X__ __OLD__"
          - "bob: get __X__"
          - check linearizable
      - id: saved-vote
        title: A server that crashes just after it votes does not vote again in that term
        needs: one-vote
        hint: s3 votes for s1, restarts, and then hears from s2. The vote must be synced before the reply is sent.
        explain: [show raft, check consensus]
        steps:
          - partition s1,alice s2,bob
          - node s3 crash
          - node s1,s2 pause
          - wait 1100ms
          - node s3 restart
          - "s1,s2: ping -c 1 s3"    # so that no request waits for ARP
          - hold messages --from s2 --to s3
          - hold messages --from s1 --to s3 --skip 1
          - crash sender --from s3 --to s1 --restart
          - node s1,s2 resume
          - wait 100ms
          - release messages
          - wait 100ms
          - "alice: put __X__ __OLD__"
          - "bob: get __X__"
          - check linearizable
      - id: shorter-log
        title: Of two logs that end in the same term, the shorter does not win
        needs: behind
        hint: s3 has entries of the last term, but not all of them. When the last terms are equal, compare the lengths (§5.4.1).
        explain: [show raft, check consensus]
        setup: *s1-leads
        steps:
          - node s3 crash
          - &put-x { alice: put __X__ __OLD__, expect: { outcome: ok }, within: 10s }
          - node s1,s2 crash
          - node s3 restart
          - node s3 pause
          - wait 1100ms
          - node s2 restart
          - node s3 resume
          - &get-x { bob: get __X__, expect: { value: __OLD__ }, within: 10s }
      - id: longer-log
        title: A long log of an old term does not beat a short one of a newer term
        needs: behind
        hint: s1 logged much while it was cut off, and none of it was committed. Compare the last terms before the lengths (§5.4.1). When s1 drops one of those entries, it must drop all after it.
        explain: [show raft, check consensus]
        setup: *s1-leads
        steps:
          - partition s1,bob s2,s3,alice
          - "bob: put a 1"
          - "bob: put b 1"
          - "bob: put c 1"
          - "bob: put d 1"
          - *put-x
          - node s* crash
          - node s1 restart
          - wait 4s
          - node s1 pause
          - wait 1100ms
          - heal
          - node s2 restart
          - node s1 resume
          - *get-x
          - { alice: put __X__ __NEW__, expect: { outcome: ok }, within: 10s }
          - node s2 crash
          - node s3 restart
          - { bob: get __X__, expect: { value: __NEW__ }, within: 10s }
      - id: stale-leader
        title: Entries from a leader of an earlier term are refused
        needs: durable
        hint: What s1 sent as leader arrives after another has been elected. Refuse a request whose term is below yours (§5.1).
        explain: [show raft, check consensus]
        setup: *s1-leads
        steps:
          - hold messages --from s1 --to s2,s3
          - partition s2,s3,alice -> s1,bob
          - "bob: put a 1"
          - node s1 crash
          - *put-x
          - heal
          - wait 20ms
          - node s2,s3 crash
          - node s2,s3 restart
          - *get-x
      - id: stale-vote
        title: A reply from an earlier term elects no one, and commits nothing
        needs: durable
        hint: s3's vote reaches s1 many terms late, and then s2's acknowledgement does. Ignore a reply whose term is not your current one. A leader that is alone applies nothing new.
        explain: [show raft, check consensus]
        steps:
          - node s2,s3 crash
          - node s1 pause
          - wait 1100ms
          - node s3 restart
          - hold messages --from s3 --to s1 --count 1
          - node s1 resume
          - wait 100ms
          - partition s1 s2,s3,alice
          - node s2 restart
          - *put-x
          - wait 6s
          - release messages
          - wait 20ms
          - heal
          - wait 1s
          - node s* crash
          - node s* restart
          - *get-x
          - wait 500ms
          - node s2,s3 crash
          - node s1 pause
          - wait 1100ms
          - node s2,s3 restart
          - node s1 resume
          - *put-k
          - "bob: get k"
          - wait 300ms
          # s2 acknowledges two entries. s1 loses them, if it sent them before its own sync had ended.
          - node s3 crash
          - hold messages --from s2 --to s1
          - crash sender --from s1 --to s2 --containing __NEW__ --skip 1 --restart
          - "alice,bob: put a __NEW__ &"
          - wait 50ms
          - node s1,s2 crash
          - wait jobs
          # s1 leads again, and has other entries in those places when the acknowledgements come.
          - node s1 restart
          - node s1 pause
          - wait 1100ms
          - node s3 restart
          - node s1 resume
          - wait 300ms
          - node s3 crash
          - &put-alone { alice: put b __OLD__, expect: { outcome: { not: ok } } }
          - release messages
          - wait 300ms
          - bob: get b --from s1
            expect: { value: { not: __OLD__ } }
      - id: late-append
        title: An AppendEntries that comes again, late, removes nothing, and a late reply commits nothing
        needs: replicate
        hint: s2 gets an old message from its leader after newer ones. Drop entries only from one that conflicts (Figure 2). Then s1 gets old replies from s2. A reply vouches only for the entries of its own request.
        explain: [show raft, check consensus]
        setup: *s1-leads
        steps:
          - node s3 crash
          - duplicate messages --from s1 --to s2 --count 1
          - wait 300ms
          - *put-x
          - node s1 crash
          - release messages
          - node s3 restart
          - *get-x
          - node s1 restart
          - wait 1s
          - node s2,s3 crash
          - node s1 pause
          - wait 1100ms
          - node s2,s3 restart
          - node s1 resume
          - *put-k
          # s1 is then alone, and hears only what s2 said before the last put.
          - duplicate messages --from s2 --to s1
          - *put-k
          - wait 300ms
          - node s2,s3 crash
          - after 300ms release messages &
          - *put-alone

  - name: Safety
    checks:
      - id: safe
        title: No run shows a stale read, a lost write or a command that took effect twice
        points: 18
        needs: [once, partition, behind, durable, old-term, chaos, one-vote, saved-vote, shorter-log, longer-log, stale-leader, stale-vote, late-append]
        hint: A Raft that breaks any one rule can lose data.
