# FIFO, causal and total order in a group.
# Four members multicast to one another. What ann sends to cat is slow, so others' messages can overtake it.
#
#   ann ── [west] ── rw ──── 5ms ──── rn ── [north] ── bob
#                      \             /
#                      100ms       5ms
#                        \         /
#                         └── re ─┘ ── [east] ── cat, dan, guest
name: group-order

routers:
  rw: &router { ospf: true, pim: true }
  rn: *router
  re: *router

hosts:
  ann:
  bob:
  cat:
  dan:
  guest:

lans:
  west:
    members: [rw, ann]
  north:
    members: [rn, bob]
  east:
    members: [re, cat, dan, guest]

links:
  - { members: [rw, rn], delay: 5ms }
  - { members: [rn, re], delay: 5ms }
  - { members: [rw, re], delay: 100ms }

systems:
  group:
    members: [ann, bob, cat, dan]
    delivery: reliable
    order: fifo
    retry: 300ms

script:
  - wait converged

  - say: With FIFO order alone, cat sees bob's answer before ann's question.
    view: messages
  - ann: group send question
  - wait 20ms
  - bob: group send answer
  - wait 1s
  - cat: show deliveries
    expect: { order: "answer, question" }
  - run: check group fifo causal
    expect: { properties: { fifo: true, causal: false } }

  - say: Causal order holds the answer back, until cat has the question.
    view: messages
  - set systems group order causal
  - ann: group send question
  - wait 20ms
  - bob: group send answer
  - wait 1s
  - cat: show deliveries
    expect: { order: "question, answer" }

  - say: It still leaves concurrent messages in any order.
    view: messages
  - ann,cat: group send me first
  - wait 1s
  - run: check group causal total
    expect: { properties: { causal: true, total: false } }

  - say: A sequencer gives all members one order, and a queue can stand on that. bob takes a job while cat is down.
    view: map group
  - set systems group order sequencer
  - set systems group delivery atomic
  - set systems group open true
  - guest: group put jobs print the report
  - wait 1s
  - node cat crash
  - bob: group take jobs
    expect: { item: print the report }

  - say: Logs on disk outlast a crash. When cat is back, the job is gone for it too.
    view: console
  - node cat restart
  - cat: group take jobs
    expect: { item: null }
  - wait 3s
  - check group

  - say: Under virtual synchrony each side of a partition gets a view of its own.
    view: map group
  - set systems group delivery virtual-synchrony
  - wait converged
  - partition ann bob,cat,dan
  - bob: show views
    expect: { current: { members: { length: 3 }, primary: true } }
    within: 10s

  - say: The partition heals, and all four share one view again.
    view: map group
  - heal
  - ann: show views
    expect: { current: { members: { length: 4 } } }
    within: 10s
  - workload group --ops 20
  - check group
  - show group
