# Lamport clocks and vector clocks.
# Three processes, two messages and two local events: which are ordered, and which concurrent?
name: logical-clocks

routers:
  west: { ospf: true }
  east: { ospf: true }

hosts: { p1: {}, p2: {}, p3: {} }

lans:
  west-site: { members: [west, p1, p2] }
  east-site: { members: [east, p3] }

links:
  - { members: [west, east], delay: 20ms }

systems:
  logical:
    members: [p1, p2, p3]

script:
  - say: p1 tells p2, and p2 tells p3. Each has events of its own as well.
    view: console
  - wait converged
  - p1: event a
  - p1: tell p2 m1
  - p3: event e
  - wait 10ms
  - p2: tell p3 m2
  - p1: event g
  - wait 100ms
  - show spacetime

  - say: A chain of messages leads from a to the receipt of m2.
    view: console
  - run: show order a receive:m2
    expect: { order: before }

  - say: e has the lower Lamport time and came first, but only the vectors can tell that nothing links them.
    view: console
  - run: show order e send:m2
    expect: { order: concurrent, events: [{ event: p3.1, lamport: 1 }, { event: p2.2, lamport: 4 }] }

  - say Both kinds of clock have kept their promises.
  - p3: show logical
    expect: { lamport: 5, vector: { p1: 2, p2: 2, p3: 2 } }
  - check logical

  - say The diagram can go on a slide, as Mermaid.
  - show spacetime --format mermaid
