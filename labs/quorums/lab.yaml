title: Choose quorums for a ledger, a catalogue and a shopping cart
track: distributed-systems
order: 225

variants:
  SKEW: { from: 30, to: 250 }
  # Warsaw stays nearer to Tromsø than Lisbon is, and the answers differ by more than their tolerance.
  NORTH: [{ HOP: 30 }, { HOP: 23 }, { HOP: 38 }]

keys:
  - systems quorum n,r,w,conflicts,readRepair,hintedHandoff,antiEntropy

setup: wait converged

stages:
  - name: The ledger
    checks:
      - id: two-down
        title: It reads and writes every key with two servers down
        points: 2
        hint: However the two fall among a key's N copies, R and W must be left.
        faults:
          - [node s1 crash, node s2 crash]
          - [node s3 crash, node s5 crash]
        steps:
          - run: workload --ops 24 --keys 20
            expect: { ok: 24 }
      - id: overlap
        title: A read on one side of a partition never misses a write on the other
        points: 2
        needs: two-down
        hint: The W replicas of a write and the R of a read must have one in common. Does a stand-in keep that true?
        faults:
          - partition alice,s1,s2 bob,carol,s3,s4,s5
          - partition alice,s1,s2,s5 bob,carol,s3,s4
          # Both reach s4. As a stand-in, it keeps alice's write for one owner, and bob asks it about another.
          - ["partition alice,s1,s4,s5 s2,s3", "partition bob s1,s5"]
          # Between the two phases of alice's write.
          - ["alice: put balance 50", wait 1s, "after 45ms partition alice,s1,s2 bob,carol,s3,s4,s5 &"]
        steps:
          - alice: put balance 100
          - bob: get balance
          - bob: put debt 5
          - alice: get debt
          - check linearizable
      - id: clocks
        title: Of two writes in turn, the later one stays
        points: 2
        needs: two-down
        hint: Look at bob's clock, and at the versions in `show quorum`.
        steps:
          - alice: put balance 100
          - bob: put balance 70
          - carol: get balance
            expect: { value: "70" }
        explain: "s*: show quorum"
      - id: half-done
        title: Once one reader has seen a half-done write, no later reader misses it
        points: 3
        needs: [overlap, clocks]
        hint: The write reached fewer than W replicas, so R + W > N does not help. Who could finish it, and by when?
        setup: ["alice: put balance 100", wait 1s]
        # Just after alice has asked Warsaw, or Tromsø too, for the version.
        faults:
          - after 45ms partition alice,s1,s2 carol,s3,s4,s5 &
          - after 105ms partition alice,s1,s2 carol,s3,s4,s5 &
        steps:
          - alice: put balance 70
          - partition bob s5
          - bob: get balance
          - carol: get balance
          - check linearizable
      - id: chaos
        title: It stays linearizable through random crashes, pauses and partitions
        points: 1
        needs: half-done
        seeds: 2
        hint: Read the counterexample from left to right, and ask which replicas each operation can have reached.
        steps:
          - chaos 4s --faults crashes,pauses,partitions --nodes s* --every 700ms &
          - workload --duration 4s --keys 2 --think 100ms
          - check linearizable

  - name: The catalogue
    topology: catalogue.yaml
    checks:
      - id: local
        title: Every site reads every key within 5 ms, also when it is cut off
        points: 2
        hint: Tromsø has one server. What must it hold, and how many answers can carol wait for?
        steps:
          - workload --ops 18 --keys 6 --reads 0
          - partition alice,s1,s2 bob,s3,s4 carol,s5
          - run: workload --ops 36 --keys 6 --reads 100%
            expect: { ok: 36, latency: { max: "< 5" } }
          - run: workload --on carol --ops 40 --keys 1000 --reads 100%
            expect: { ok: 40, latency: { max: "< 5" } }
      - id: fresh
        title: Once a change of price is acknowledged, no site shows the old one
        points: 2
        needs: local
        hint: R + W > N still has to hold, and any site may change a price, whatever its clock says.
        steps:
          - alice: put tea 3
            expect: { outcome: ok }
          - carol: get tea
            expect: { value: "3" }
          - bob: put tea 5
            expect: { outcome: ok }
          - carol: get tea
            expect: { value: "5" }
          - partition s5 alice,s1,s2,s3,s4
          - alice: put tea 4
          - carol: get tea
          - check linearizable

  - name: The carts
    topology: cart.yaml
    checks:
      - id: copies
        title: A cart has at most three copies, and outlives the loss of a disk just after it is written
        points: 2
        hint: N is the number of copies, but only W of them are certain when a write is acknowledged.
        steps:
          - alice: put cart milk
            expect: { outcome: ok }
          - wait 1s
          - s4,s5: show quorum
            expect: { keys: 0 }
          - partition carol,s5 s1,s2,s3,s4
          - workload --on carol --ops 4 --keys 1000 --reads 0
          # Or her connections would deliver the other copies once the partition ends.
          - node carol restart
          - node s5 wipe
          - node s5 restart
          - heal
          - wait 30s
          - check durable
      - id: open
        title: Lisbon and Warsaw each read and write every cart while they are cut off
        points: 2
        needs: copies
        hint: Some carts have none of their copies in Lisbon. Who else could take the write?
        steps:
          - partition alice,s1,s2 bob,s3,s4 carol,s5
          - run: workload --on alice,bob --ops 24 --keys 20
            expect: { ok: 24 }
      - id: both
        title: Items added on both sides of a partition are all there afterwards
        points: 2
        needs: open
        hint: Neither write knew of the other, so the store cannot tell which to drop.
        steps:
          - partition alice,s1,s2 bob,s3,s4 carol,s5
          - alice: put cart milk
          - bob: put cart eggs
          - heal
          - wait 20s
          - carol: get cart
            expect: { siblings: [milk, eggs] }
      - id: refill
        title: A server that lost its disk has its carts back within 30 s, though nobody reads them
        points: 2
        needs: copies
        hint: Read repair needs a reader, and a hint needs a write that failed. The disk may be lost at any moment.
        steps:
          - alice: put cart milk
          - workload --on alice --ops 10 --keys 1000 --reads 0
          - node s2 wipe
          - node s2 restart
          # `check eventual` alone would wait for the repair.
          - &refilled { s2: show quorum, expect: { keys: "> 0" }, within: 31s }
          # The replicas have just compared their data, so this is the worst moment.
          - wait 3s
          - node s2 wipe
          - node s2 restart
          - *refilled
          - check eventual

  - name: Questions
    checks:
      - id: read-time
        title: How many milliseconds does carol's read of the ledger take, when all is well and connections are open?
        needs: half-done
        hint: Sort the replicas by their round trip from carol. Which is the last that she waits for?
        steps: ["carol: put balance 1", wait 1s, "carol: get balance"]
        answer: { take: latency, tolerance: 10% }
      - id: write-time
        title: And how many her write?
        needs: half-done
        hint: Before she can write, she must know which version number to use.
        steps: ["carol: put balance 1", wait 1s, "carol: put balance 2"]
        answer: { take: latency, tolerance: 10% }
      - id: catalogue-write
        title: What is the outcome of alice's write to the catalogue while s5 is down (ok, failed or unknown)?
        needs: fresh
        topology: catalogue.yaml
        hint: A write is `failed` only if it is certain that no replica took it.
        steps: [node s5 crash, "alice: put tea 3"]
        answer: { take: outcome }
