# Consistency or availability under a partition.
# One partition and two stores on the same three servers. One stays consistent, the other available.
name: cap

routers:
  europe: { ospf: true }
  america: { ospf: true }

hosts:
  alice:
  bob:
  s1:
  s2:
  s3:

lans:
  paris: { members: [europe, s1, s2, alice] }
  boston: { members: [america, s3, bob] }

links:
  - { members: [europe, america], delay: 40ms }

systems:
  quorum: { members: [s1, s2, s3] }
  causal: { members: [s1, s2, s3] }

script:
  - say: Two stores run on the same three servers, and both hold a free seat.
    view: map quorum values seat
  - wait converged
  - alice: put seat free --store quorum
  - alice: put seat free --store causal
  - wait 1s

  - say: The cable is cut. bob is left with one server of the three.
    view: map at bob
  - link europe-america down

  - say: The consistent store serves the majority, and refuses bob.
    view: map quorum values seat
  - alice: put seat alice --store quorum
    expect: { outcome: ok }
  - bob: put seat bob --store quorum
    expect: { outcome: failed }
  - bob: get seat --store quorum
    expect: { outcome: failed }

  - say: The available store serves both, and sells the seat twice.
    view: map causal values seat
  - alice: put seat alice --store causal
    expect: { outcome: ok }
  - bob: put seat bob --store causal
    expect: { outcome: ok }
  - alice: get seat --store causal
    expect: { value: alice }
  - bob: get seat --store causal
    expect: { value: bob }

  - say: The cable is mended, and the replicas converge. One of the two buyers loses the seat.
    view: map causal values seat
  - link europe-america up
  - wait converged
  - wait 10s
  - "alice,bob: get seat --store causal"
  - bob: get seat --store quorum
    expect: { value: alice }

  - say: The quorum store stayed linearizable. The causal store kept only its weaker promises.
    view: console
  - check linearizable --store quorum
  - check causal --store causal
  - check eventual --store causal
  - run: check linearizable --store causal
    expect: { verdict: invalid }
