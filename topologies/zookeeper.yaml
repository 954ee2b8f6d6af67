# Watches, sessions and locks in ZooKeeper.
# A ZooKeeper-style ensemble, and three workers that coordinate through it.
name: zookeeper

routers:
  near: { routes: { 10.0.2.0/24: 10.0.0.2 } }
  far: { routes: { 10.0.1.0/24: 10.0.0.1 } }

hosts: { z1: {}, z2: {}, z3: {}, w1: {}, w2: {}, w3: {}, alice: {}, bob: {} }

lans:
  centre: { subnet: 10.0.1.0/24, members: [near, z2, z3, w1, w2, w3, alice] }
  branch: { subnet: 10.0.2.0/24, members: [far, z1, bob] }

links:
  - { members: { near: 10.0.0.1, far: 10.0.0.2 }, subnet: 10.0.0.0/30, delay: 30ms }

systems:
  zookeeper:
    members: [z1, z2, z3]
  recipes:
    members: [w1, w2, w3]

script:
  - say: With equal histories, the last member is elected.
    view: map zookeeper roles
  - wait 2s
  - run: show zookeeper
    expect: [{ node: z3, role: leader, epoch: 1 }, { node: z1, phase: broadcast }]

  - say: A write can name the version that it expects, and fails if that is out of date.
    view: console
  - alice: zk connect z3
  - alice: zk create /config blue
  - alice: zk set /config green -v 0
  - alice: zk set /config red -v 0
    expect: { error: bad-version }

  - say: Watches have pushed the configuration to the workers.
    view: console
  - w*: show recipes
    expect: { config: green, members: [w1, w2, w3] }
    within: 2s

  - say: A read is local, so the far server is stale until a sync.
    view: console
  - bob: zk connect z1
  - alice: zk set /config yellow
  - bob: zk get /config
    expect: { data: green }
  - bob: zk sync
  - bob: zk get /config
    expect: { data: yellow }

  - say: The leader crashes. The others start epoch 2.
    view: map zookeeper roles
  - alice: zk create /alice here -e
  - alice: zk get /config -w
  - node z3 crash
  - wait 4s
  - run: show zookeeper
    expect: [{ role: leader, epoch: 2 }]

  - say: alice's session has moved to another server, with its watch and its znode.
    view: console
  - bob: zk set /config violet
  - alice: show zk
    expect: { state: connected, events: [{ type: data-changed, path: /config }] }
    within: 1s
  - bob: zk exists /alice
    expect: { exists: true }

  - say: The old leader restarts, and will join as a follower.
    view: map zookeeper roles
  - node z3 restart

  - say: A paused worker's session expires. It loses the lock, which goes on with a higher token.
    view: map recipes roles
  - w1: zk lock
  - node w1 pause
  - w2: zk lock

  - say: It has left the group too, although it does not know that yet.
    view: map recipes roles
  - w2: show recipes
    expect: { members: { length: 2 }, leader: { not: w1 } }
    within: 2s

  - say The worker wakes, and joins the group again with a new session.
  - node w1 resume
  - w2: zk unlock
  - w*: show recipes
    expect: { members: [w1, w2, w3] }
    within: 5s

  - say: The old leader has caught up, and no two servers ever disagreed.
    view: console
  - z3: show znodes
  - check consensus
