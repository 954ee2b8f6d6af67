# Who gets how much of a shared link.
# Three senders share one slow link. Their shares depend on their round trips, their manners and the queue.
name: tcp-fairness

tcp: { congestion: reno, sack: true }

routers:
  left: { routes: { default: right } }
  right: { routes: { default: left } }

hosts:
  near:
  twin:
  far:
  sink: { services: { iperf: {} } }

links:
  - [near, left]
  - [twin, left]
  - { members: [far, left], delay: 120ms }
  - { name: shared, members: [left, right], bandwidth: 4Mbps, delay: 40ms, queue: 25 }
  - [right, sink]

script:
  - say: Near has the link to itself for five seconds, and then its twin joins.
    view: plots throughput
  - record flows
  - near: iperf -t 25 sink &
  - wait 5s
  - twin: iperf -t 20 sink
  - wait jobs

  - say: Each loss halves a window, so the larger window gives up more, and the two meet.
    view: console
  - plot flows throughput
  - plot flows window --from 2s

  - say Jain's index is 1 for equal shares, and 0.5 if one of two has everything.
  - plot flows fairness

  - say Far has four times near's round trip. A window grows once a round trip, so far falls behind.
  - record flows
  - near,far: iperf -t 20 sink
  - run: show flows
    expect: { fairness: '< 0.9' }

  - say UDP does not slow down when it loses packets, so TCP is left with the crumbs.
  - record flows
  - twin: iperf -u -b 4Mbps -t 10 sink &
  - near: iperf -t 10 sink
  - wait jobs
  - run: show flows
    expect: { fairness: '< 0.7' }

  - say FQ-CoDel serves the flows in turn. Now a share does not depend on its sender's manners.
  - link shared set qdisc=fq_codel
  - record flows
  - twin: iperf -u -b 4Mbps -t 10 sink &
  - near: iperf -t 10 sink
  - wait jobs
  - run: show flows
    expect: { fairness: '> 0.95' }
