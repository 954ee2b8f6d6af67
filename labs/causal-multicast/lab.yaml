title: Deliver a group's messages in causal order, with vector clocks
track: distributed-systems
prerequisites: [clock-sync]
order: 200

files: [causal.ts, lib/*.ts]

vary:
  M: { shuffle: [ann, bob, cat, dan] }
  QUESTION: word
  ANSWER: word
  NEWS: word
  LAST: word
  ASIDE: word

# The greetings open every connection, so that the checks time the messages alone.
setup:
  - ann,bob,cat,dan: group send hello
  - wait 1s

stages:
  - name: Causal order
    checks:
      - id: everyone
        title: Every member delivers every message, once
        hint: A member delivers its own messages too. Pass `host.emit('deliver', ...)` the message as you got it.
        steps:
          - workload group --ops 12
          - check group integrity reliable
      - id: light
        title: A multicast carries a vector, and not the messages that came before it
        needs: everyone
        hint: A vector has one number for each member, however long the talk has been. An earlier message travels again only when someone lacks it.
        steps:
          - __M1__: group send __QUESTION__
          - wait 500ms
          - record messages
          - __M1__,__M2__: group send __ANSWER__
          - wait 500ms
          - run: show sent --containing __QUESTION__
            expect: { messages: 0 }
          - workload group --ops 24
          - wait 500ms
          - record messages
          - __M2__: group send last
          - wait 100ms
          - run: show sent --from __M2__
            expect: { largest: "<= 500" }
      - id: answer
        title: A question is delivered at once, and an answer waits for it
        points: 3
        needs: light
        hint: __M2__'s vector says that it has delivered a message of __M1__'s which __M3__ has not.
        explain: "__M3__: show deliveries"
        steps:
          - link __M1__-__M3__ set delay=150ms
          - __M1__: group send __QUESTION__
          - wait 30ms
          # Nothing holds the question back at __M2__. Until it is delivered there, what follows is no answer.
          - __M2__: show deliveries
            expect: { messages: [{ text: __QUESTION__ }] }
          - __M2__: group send __ANSWER__
          - wait 300ms
          - check group integrity causal reliable
      - id: chain
        title: One arrival frees a whole chain of held messages
        points: 2
        needs: answer
        hint: They reach __M3__ in reverse. After each delivery, look through all that is held again.
        explain: "__M3__: show deliveries"
        steps:
          - link __M1__-__M3__ set delay=150ms
          - link __M2__-__M3__ set delay=75ms
          - __M1__: group send __QUESTION__
          - wait 10ms
          - __M2__: group send __ANSWER__
          - wait 10ms
          - __M4__: group send __NEWS__
          - wait 10ms
          - __M2__: group send __LAST__
          - wait 125ms
          - __M3__: show deliveries
            expect: { order: { contains: "__QUESTION__, __ANSWER__, __NEWS__, __LAST__" } }
      - id: busy
        title: The order holds when all talk at once over uneven, lossy paths
        points: 3
        needs: answer
        varySeed: true
        hint: A vector must count what its sender has delivered. What is still held back does not count.
        steps:
          - link __M1__-__M3__ set delay=60ms loss=5%
          - link __M2__-__M4__ set delay=90ms
          - link __M3__-__M4__ set delay=25ms loss=5%
          - workload group --ops 40 --think 40ms
          - check group integrity causal reliable
  - name: No more than causal
    checks:
      - id: concurrent
        title: A message waits for nothing that did not happen before it
        points: 2
        needs: answer
        hint: __M4__ has seen neither the question nor the answer, so its news depends on neither. A message that is still held back is the cause of nothing. No member is special.
        explain: "__M3__: show deliveries"
        steps:
          - link __M1__-__M3__ set delay=150ms
          - link __M1__-__M4__ set delay=150ms
          - link __M2__-__M4__ set delay=150ms
          - __M1__: group send __QUESTION__
          - wait 10ms
          - __M2__: group send __ANSWER__
          - wait 10ms
          - __M4__: group send __NEWS__
          - wait 20ms
          - __M3__,__M4__: show deliveries
            expect: { messages: [{ text: __NEWS__ }] }
          # __M3__ has received the answer, but has not delivered it.
          - __M3__: group send __ASIDE__
          - wait 20ms
          - __M3__,__M4__: show deliveries
            expect: { messages: [{ text: __ASIDE__ }] }
          - wait 1s
          - check group integrity causal reliable
          - partition __M1__,__M3__ __M2__,__M4__
          - __M1__,__M2__: group send __LAST__
          - wait 200ms
          - __M3__,__M4__: show deliveries
            expect: { messages: [{ text: __LAST__ }] }
      - id: thrifty
        title: While nothing fails, a multicast costs one message for each other member
        points: 2
        needs: answer
        maxFrames: 330
        hint: Passing every message on to everyone does give causal order, at N times the price. Use the vectors.
        explain: show messages
        steps:
          - workload group --ops 24
          - check group integrity causal reliable
  - name: A sender dies
    checks:
      - id: orphan
        title: A held message is freed even if what it waits for died with its sender
        points: 3
        needs: answer
        hint: __M1__ will never send the question again, but another member has delivered it. Keep all that you deliver, and ask everyone, even while other messages arrive.
        explain: "__M3__: show deliveries"
        setup: link __M1__-__M3__ down
        faults:
          # __M2__ alone has the question, and the talk goes on.
          - [link __M1__-__M4__ down, workload group --on __M4__ --duration 5s --think 400ms &]
          # __M2__ dies too, and __M4__ alone has it.
          - after 100ms node __M2__ crash &
        steps:
          - __M1__: group send __QUESTION__
          - __M1__: group send __NEWS__
          - wait 30ms
          - node __M1__ crash
          - __M2__: group send __ANSWER__
          - wait 5s
          - __M3__: show deliveries
            expect: { messages: [{ text: __ANSWER__ }] }
          - wait jobs
          - check group integrity causal atomic
      - id: late
        title: A message that was fetched, and then comes after all, is delivered once
        points: 2
        needs: orphan
        hint: A message whose number at its sender is not above yours is old. Drop it.
        explain: "__M3__: show deliveries"
        steps:
          - partition __M1__ __M3__
          - __M1__: group send __QUESTION__
          - wait 30ms
          - __M2__: group send __ANSWER__
          - wait 5s
          - __M3__: show deliveries
            expect: { order: { contains: "__QUESTION__, __ANSWER__" } }
          - heal
          - __M1__: group send thanks
          - wait 10s
          - check group integrity causal reliable

  - name: Safety
    checks:
      - id: safe
        title: No run delivers a message before its cause
        points: 8
        needs: [answer, busy]
        hint: Causal order must hold in every run.
