title: Build a counter, a set and a register that merge without conflict
track: distributed-systems
prerequisites: [gossip]
order: 207

files: [replica.js, "*.js"]

vary:
  N: { shuffle: [n0, n1, n2] }
  X: word
  Y: word
  Z: word
  # SUM is UP + DOWN, and ALL is SUM + MORE.
  DELTAS:
    - { UP: 41, DOWN: -17, SUM: 24, MORE: 6, ALL: 30 }
    - { UP: 23, DOWN: -58, SUM: -35, MORE: 9, ALL: -26 }
    - { UP: 77, DOWN: -12, SUM: 65, MORE: 31, ALL: 96 }
    - { UP: 36, DOWN: -29, SUM: 7, MORE: 14, ALL: 21 }

varySeed: true
budget: 200000
setup: [node store crash, start maelstrom]

stages:
  - name: Counter
    checks:
      - id: counter
        title: The replicas agree on the sum of all adds, also of negative ones
        points: 2
        hint: A merge must not count an add twice. If it takes a maximum, what becomes of a number that has gone down?
        steps:
          - workload maelstrom pn-counter --rate 30 --time-limit 3s
          - check maelstrom --recovery 2s --availability total
      - id: partition
        title: Each side of a partition counts for itself, and the sums are joined afterwards
        points: 2
        needs: counter
        hint: What was sent during the partition is lost, and nothing tells you when the partition ends.
        steps:
          - partition __N1__ __N2__,__N3__
          - ask maelstrom __N1__ add delta=__UP__
          - ask maelstrom __N2__ add delta=__DOWN__
          - { run: ask maelstrom __N1__ read, expect: { value: __UP__ } }
          - wait 20s
          - { run: ask maelstrom __N3__ read, expect: { value: __DOWN__ } }
          - heal
          - wait 2s
          - { run: ask maelstrom __N1__ read, expect: &sum { value: __SUM__ } }
          - { run: ask maelstrom __N3__ read, expect: *sum }
      - id: relay
        title: Two replicas that cannot reach each other agree through the third
        needs: counter
        hint: A replica's state holds all that it has heard of, and not only its own changes.
        steps:
          - partition __N1__ __N3__
          - ask maelstrom __N1__ add delta=__UP__
          - ask maelstrom __N3__ add delta=__DOWN__
          - wait 2s
          - { run: ask maelstrom __N3__ read, expect: *sum }
      - id: late
        title: An old message that arrives after newer ones changes nothing
        points: 2
        needs: counter
        hint: The message that came last is not always the newest.
        steps:
          - hold messages --from __N1__ --to __N2__ --count 1
          - ask maelstrom __N1__ add delta=__UP__
          - wait 2s
          - ask maelstrom __N1__ add delta=__DOWN__
          - ask maelstrom __N1__ add delta=__MORE__
          - wait 2s
          - release messages
          - { run: ask maelstrom __N2__ read, expect: &all { value: __ALL__ } }
      - id: small
        title: After hundreds of adds, no message has more than 600 bytes
        points: 2
        needs: partition
        hint: The counter's state may grow with the number of replicas, but not with the number of adds.
        steps:
          - record messages
          - partition __N1__ __N2__,__N3__
          - workload maelstrom pn-counter --rate 200 --time-limit 2s
          - heal
          - check maelstrom --recovery 2s
          - { run: show sent --from n* --to n*, expect: { largest: "<= 600" } }

  - name: Set
    setup:
      - ask maelstrom __N1__ insert element=__X__
      - ask maelstrom __N2__ insert element=__X__
      - ask maelstrom __N2__ insert element=__Y__
    checks:
      - id: set
        title: Inserts and removes reach every replica, and a removed element can come back
        points: 3
        hint: A union alone brings back what was removed. A list of removed words bans them for ever.
        steps:
          - wait 2s
          - { run: ask maelstrom __N3__ list, expect: &both { elements: [__X__, __Y__] } }
          - { run: ask maelstrom __N3__ list, expect: { elements: { length: 2 } } }
          - ask maelstrom __N3__ remove element=__X__
          - wait 2s
          - { run: ask maelstrom __N1__ list, expect: &only-y { elements: { length: 1, every: __Y__ } } }
          - ask maelstrom __N1__ insert element=__X__
          - wait 2s
          - { run: ask maelstrom __N3__ list, expect: *both }
      - id: insert-wins
        title: A remove undoes only the inserts that its replica has heard of
        points: 4
        needs: set
        hint: Inserting an element that is there already is a change too. It makes no difference which replica acted later, or more often.
        steps:
          - wait 2s
          - partition __N1__ __N2__,__N3__
          - ask maelstrom __N1__ insert element=__X__
          - ask maelstrom __N1__ insert element=__Z__
          - ask maelstrom __N1__ remove element=__Y__
          - ask maelstrom __N2__ remove element=__X__
          - ask maelstrom __N2__ insert element=__X__
          - ask maelstrom __N2__ remove element=__X__
          - ask maelstrom __N2__ remove element=__Z__
          - heal
          - wait 2s
          - { run: ask maelstrom __N2__ list, expect: &survivors { elements: [__X__, __Z__] } }
          - { run: ask maelstrom __N1__ list, expect: *survivors }
          - { run: ask maelstrom __N3__ list, expect: { elements: { length: 2 } } }
      - id: stays-removed
        title: Neither an old message nor a replica that was cut off brings a removed element back
        points: 2
        needs: set
        hint: When one state has an element and the other has not, the merge must tell "not heard of yet" from "removed". It must do so for each insert of the element.
        steps:
          - wait 2s
          - hold messages --from __N1__,__N3__ --to __N2__ --count 2
          - wait 2s
          - partition __N1__ __N2__,__N3__
          - ask maelstrom __N2__ remove element=__X__
          - wait 20s
          - heal
          - { run: ask maelstrom __N2__ list, expect: *only-y }
          - wait 2s
          - { run: ask maelstrom __N1__ list, expect: *only-y }
          # An insert wins over a concurrent remove, and is then removed by a replica that has not heard of that.
          - drop messages --from __N2__ --to __N1__,__N3__
          - ask maelstrom __N1__ insert element=__Y__
          - ask maelstrom __N2__ remove element=__Y__
          - wait 2s
          - ask maelstrom __N1__ remove element=__Y__
          - heal
          - wait 2s
          - { run: ask maelstrom __N2__ list, expect: { elements: [] } }

  - name: Register
    setup:
      - ask maelstrom __N1__ assign value=first
      - wait 2s
    checks:
      - id: register
        title: A value replaces the one before it, whatever the clocks say, and an old value can be assigned again
        points: 2
        hint: Here the second replica's clock is behind. What counts is that it had heard of the first value. An assign replaces earlier assigns, and bans no word.
        steps:
          - { run: ask maelstrom __N3__ get, expect: { values: [first] } }
          - node __N2__ jump -1h
          - ask maelstrom __N2__ assign value=__X__
          - wait 2s
          - { run: ask maelstrom __N1__ get, expect: { values: { length: 1, every: __X__ } } }
          - ask maelstrom __N3__ assign value=first
          - wait 2s
          - { run: ask maelstrom __N2__ get, expect: { values: { length: 1, every: first } } }
      - id: siblings
        title: Concurrent values are all kept, until an assign that has heard of them
        points: 4
        needs: register
        hint: One number cannot tell "later" from "concurrent". Each assign must record what it replaces. A value may be replaced while the one beside it is not.
        steps:
          - drop messages --from __N1__ --to __N2__,__N3__
          - ask maelstrom __N1__ assign value=__X__
          - ask maelstrom __N2__ assign value=second
          - wait 2s
          - ask maelstrom __N2__ assign value=__Y__
          - heal
          - wait 2s
          - { run: ask maelstrom __N3__ get, expect: { values: [__X__, __Y__] } }
          - { run: ask maelstrom __N1__ get, expect: { values: { length: 2 } } }
          - ask maelstrom __N3__ assign value=__Z__
          - wait 2s
          - { run: ask maelstrom __N1__ get, expect: { values: { length: 1, every: __Z__ } } }

  - name: Restarts
    checks:
      - id: recount
        title: A replica that restarts empty and cut off loses no add, old or new
        points: 3
        needs: partition
        hint: The others remember more of this replica's part than it does itself. Whose part should its new adds go into?
        steps:
          - ask maelstrom __N1__ add delta=__UP__
          - ask maelstrom __N1__ add delta=__DOWN__
          - wait 2s
          - partition __N1__ __N2__,__N3__
          - node __N1__ wipe
          - node __N1__ restart
          - ask maelstrom __N1__ add delta=__MORE__
          - heal
          - wait 2s
          - { run: ask maelstrom __N1__ read, expect: *all }
          - { run: ask maelstrom __N2__ read, expect: *all }
      - id: retag
        title: Its new inserts and assigns are not mistaken for old ones
        points: 3
        needs: [insert-wins, siblings]
        hint: Has the name of the new change been used before?
        steps:
          - ask maelstrom __N1__ insert element=__X__
          - ask maelstrom __N1__ assign value=__X__
          - ask maelstrom __N1__ insert element=__Y__
          - ask maelstrom __N1__ remove element=__X__
          - wait 2s
          - partition __N1__ __N2__,__N3__
          - node __N1__ wipe
          - node __N1__ restart
          - ask maelstrom __N1__ insert element=__X__
          - ask maelstrom __N1__ assign value=__Z__
          - heal
          - wait 2s
          - { run: ask maelstrom __N1__ list, expect: *both }
          - { run: ask maelstrom __N2__ list, expect: *both }
          - { run: ask maelstrom __N2__ get, expect: { values: [__X__, __Z__] } }
