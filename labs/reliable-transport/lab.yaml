title: Build a reliable transport on UDP, with a window and congestion control
track: networks
prerequisites: [sockets]
order: 135

files: [transport.ts, lib/*.ts]

vary:
  # The texts themselves are always drawn. The checks that time a transfer keep their sizes, so that a mark does not hang on luck.
  SIZE: { from: 4000, to: 7000 }
  BACK: { from: 2400, to: 3700 }
  LOST: { from: 1, to: 3 }
  OUTAGE: { from: 27, to: 30 }

stages:
  - name: Reliable
    checks:
      - id: clean
        title: Texts of any size arrive, one after another and in both directions at once
        hint: Keep the numbers running from one `send` to the next, and keep the two directions apart.
        steps:
          - alice: transfer -n 1 bob
          - alice: transfer -n __SIZE__ bob &
          - bob: transfer -n __BACK__ alice
      - id: acked
        title: "`send` ends when the peer has said that it has the text, and no sooner"
        needs: clean
        hint: A few ACKs are lost here, and later all of them. Wait for an ACK, not for time to pass, and answer a copy too.
        steps:
          - drop messages --from bob --count __LOST__
          - alice: transfer -n 1 bob
          - drop messages --from bob
          - alice: transfer -n 1 --timeout 2m bob
            expect: { fault: null, acknowledged: false }
      - id: loss
        title: The text arrives when a quarter of all packets are lost
        points: 3
        needs: acked
        seeds: 2
        hint: ACKs are lost too, the last one as well. What should the receiver do with a segment that it already has?
        explain: show drops
        steps:
          - link wan set loss=25%
          - alice: transfer -n 12kB --timeout 10m bob
          - alice: transfer -n 1 --timeout 10m bob
          - alice: transfer -n 1 --timeout 10m bob
      - id: disorder
        title: It arrives once and in order when packets are copied, damaged and overtaken
        points: 3
        needs: acked
        hint: A late copy may come when you have moved on, even to the next `send`. One bit of sequence number is too few.
        steps:
          - link wan set delay=100ms jitter=99ms duplicate=30% corrupt=5%
          - alice: transfer -n 20kB --timeout 10m bob
          - alice: transfer -n 10kB --timeout 10m bob
      - id: outage
        title: It goes on after the link has been down for up to 30 s
        points: 2
        needs: loss
        hint: Never give up, and never resolve `send` on a guess.
        steps:
          - after 80ms link wan down &
          - after __OUTAGE__s link wan up &
          - alice: transfer -n 30kB --timeout 2m bob

  - name: Fast
    checks:
      - id: window
        title: 150 kB take at most 2.5 s, with a round trip of 200 ms
        points: 3
        needs: [loss, disorder, outage]
        hint: How many segments does the link carry in one round trip? Have that many on their way.
        steps:
          - link wan set delay=100ms
          - alice: transfer -n 150kB bob
            expect: { fault: null, acknowledged: true, seconds: "<= 2.5" }
      - id: selective
        title: With 10% loss, a byte of text costs at most 1.6 on the wire
        points: 2
        needs: window
        hint: Keep the segments that come early, and let the ACK say which they are.
        steps:
          - link wan set loss=10%
          - alice: transfer -n 80kB bob
            expect: &thrifty { fault: null, acknowledged: true, cost: "<= 1.6" }
      - id: one-loss
        title: When only the first segment of a wide window is lost, the others are not sent again
        needs: window
        hint: A receiver that throws early segments away, or does not tell of them, makes the sender repeat the whole window.
        steps:
          - link wan set delay=100ms
          - alice: transfer -n 60kB bob
          - drop messages --from alice --count 1
          - alice: transfer -n 20kB bob
            expect: *thrifty

  - name: Considerate
    checks:
      - id: near
        title: With a round trip of 50 ms, a lost segment is made good within 2 s
        needs: window
        hint: Nothing follows this segment, so only the timer can tell. A timeout that suits a long path is far too long here.
        steps:
          - alice: transfer -n __SIZE__ bob
          - drop messages --from alice --count 1
          - alice: transfer -n 100 bob
            expect: { fault: null, acknowledged: true, seconds: "<= 2" }
      - id: far
        title: With a round trip of 3 s, a byte costs at most 1.6
        points: 2
        needs: near
        hint: Measure the round trip. An ACK for a segment that was sent twice tells nothing, unless it says which copy it answers.
        steps:
          - link wan set delay=1500ms
          - alice: transfer -n 60kB --timeout 5m bob
            expect: *thrifty
      - id: narrow
        title: On a link of 100 kbps with a queue of 3, 80 kB take at most 13 s, and a byte costs at most 1.6
        points: 3
        needs: window
        hint: No fixed window suits both this link and the fast one. Halve it at a loss, once for each round trip.
        explain: show drops
        steps:
          - link wan set bandwidth=100kbps queue=3
          - alice: transfer -n 80kB bob
            expect: { fault: null, acknowledged: true, cost: "<= 1.6", seconds: "<= 13" }
      - id: back-off
        title: A minute's outage draws at most 60 frames
        points: 2
        needs: near
        setup: ["alice: transfer -n 1 bob", link wan set loss=100%]
        # Each is sent twice: by alice, and by west. A few more are ARP's.
        maxFrames: 130
        hint: Double the timeout each time that it runs out.
        steps:
          - alice: transfer -n 3000 --timeout 1m bob
            expect: { fault: null, acknowledged: false }
