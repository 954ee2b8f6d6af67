title: Keep a drifting clock right, over a network that delays and loses
track: distributed-systems
order: 190

files: [sync.ts, lib/*.ts]

vary:
  FAST: { from: 150, to: 250 }
  SLOW: { from: 150, to: 250 }
  WAY: { shuffle: [up, down] }
  NEAR: { from: 8, to: 25 }
  FAR: { from: 55, to: 75 }
  JAM: { from: 100, to: 160 }
  LULL: { from: 0, to: 5000 }
  JUMP:
    - { JUMP: 600ms, AFTER: "> 590 < 610" }
    - { JUMP: 730ms, AFTER: "> 720 < 740" }
    - { JUMP: 880ms, AFTER: "> 870 < 890" }
    - { JUMP: 1000ms, AFTER: "> 990 < 1010" }

stages:
  - name: Cristian
    checks:
      - id: accurate
        title: After 30 s, ann and ben stay within 5 ms
        points: 3
        hint: The answer has been under way for about half the round trip, which you must measure. And a clock drifts, so ask again.
        explain: show clocks
        # Only by asking can a program tell these runs apart.
        faults: &drifts
          - [link up set delay=__NEAR__ms, link down set delay=__NEAR__ms]
          - - link up set delay=__FAR__ms
            - link down set delay=__FAR__ms
            - "ann: set clock drift -__SLOW__ppm"
            - "ben: set clock drift __FAST__ppm"
        steps:
          - wait 30s
          - check clocks accuracy --within 5ms --over 20s
      - id: follows
        title: When the server's clock is set forward or back, the others follow within 30 s
        needs: accurate
        hint: Readings from before the change are of another clock. One that is off by more than a round trip shows it.
        explain: show clocks plot
        steps:
          - wait 10s
          - wait __LULL__ms
          - node server jump __JUMP__
          - wait 30s
          - run: show clocks
            expect: [{ node: ann, error: '__AFTER__' }, { node: ben, error: '__AFTER__' }]
          - node server jump -__JUMP__
          - wait 30s
          - check clocks accuracy --within 10ms
      - id: bias
        title: If `up` took 110 ms from the start, by how many milliseconds would ann be ahead once she had settled?
        needs: accurate
        hint: The algorithm assumes that the two ways take equally long.
        steps: [link up set delay=110ms, wait 30s, show clocks]
        answer: { where: { node: ann }, take: error, tolerance: 15% }
  - name: A real network
    checks:
      - id: loss
        title: It goes on after lost packets
        points: 2
        needs: accurate
        hint: A call that is not answered throws. Catch that, and ask again later.
        explain: show clocks plot
        steps:
          - link __WAY1__ set loss=100%
          - wait 15s
          - link __WAY1__ set loss=20%
          - wait 35s
          - check clocks accuracy --within 5ms
      - id: congestion
        title: Spells of congestion on one way do not move the clocks
        points: 3
        needs: accurate
        hint: A reading that is even a little slow may have been slow one way only. Keep the last several, and believe the quickest.
        explain: show clocks plot --last 30s
        steps:
          - wait 30s
          - wait __LULL__ms
          - link __WAY1__ set delay=__JAM__ms
          - check clocks accuracy --within 5ms --over 10s
          - link __WAY1__ set delay=40ms
          - check clocks accuracy --within 5ms --over 10s
          - link __WAY2__ set delay=56ms
          - check clocks accuracy --within 5ms --over 10s
      - id: thrifty
        title: Each host asks no more than about once a second
        needs: accurate
        setup: wait 20s
        maxFrames: 300
        hint: More questions cost the server, and after the first few they add little. Wait also after one that is not answered.
        explain: show messages
        faults: [[], link down set loss=100%]
        steps:
          - record messages
          - wait 20s
          - run: show sent --from ann,ben
            expect: { messages: "<= 50" }
  - name: A clock to rely on
    checks:
      - id: monotonic
        title: No clock is ever set back
        points: 2
        needs: accurate
        hint: ann starts 900 ms ahead. Slew it back, fast enough to be right within 30 s. Slew also when the server's clock is set back.
        steps:
          - wait 30s
          - check clocks accuracy monotonic --within 5ms
          - node server jump -__JUMP__
          - wait 30s
          - check clocks monotonic
      - id: holdover
        title: For two minutes after the server dies, the clocks stay within 5 ms
        points: 3
        needs: follows
        hint: Compare how far the server's clock and your monotonic one moved between two readings, and go on slewing by that.
        explain: show clocks plot --last 2m
        faults: *drifts
        steps:
          - wait 1m
          - wait __LULL__ms
          - node server crash
          - check clocks accuracy --within 5ms --over 2m
