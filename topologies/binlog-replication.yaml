# MySQL-style replication, switchover and failover.
# A primary with two replicas behind a proxy: lag, a planned switchover, and a failover through ZooKeeper.
name: binlog-replication

hosts: { db1: {}, db2: {}, db3: {}, proxy: {}, z1: {}, z2: {}, z3: {}, alice: {} }

lans:
  lan: { members: [db1, db2, db3, proxy, z1, z2, z3, alice], delay: 1ms }

systems:
  zookeeper:
    members: [z1, z2, z3]
    sessionTimeout: 2s
  mysql:
    format: mixed
    semiSync: { timeout: 10s }
    servers:
      db1: {}
      db2: { source: db1, applyTime: 300ms }
      db3: { source: db1, applyTime: 300ms }
    tables:
      users: { columns: [name, token], unique: name }
    proxies: proxy
    failover: { managers: [z1, z2] }

script:
  - say: In mixed format a statement is logged as it is, unless it could give another result on a replica.
    view: map mysql roles
  - wait 2s
  - alice: db insert users name=ann
    expect: { id: 1, server: db1, gtid: "db1:1" }
  - alice: db insert users name=bob token=uuid()
  - alice: db insert users name=ann
    expect: { code: duplicate-key }
  - db1: show binlog
    expect: [{ gtid: "db1:1", formats: [statement] }, { gtid: "db1:2", formats: [row] }]

  - say: A semi-synchronous commit waits for a replica's relay log, not for its tables.
    view: console
  - alice: db select users --at db2
    expect: { rows: [] }
  - db2: show mysql
    expect: { received: "db1:1-2", secondsBehindMaster: "> 0" }

  - say: A switchover that puts reliability first takes no writes until db2 has caught up.
    view: map mysql roles
  - alice: db switchover db2
    expect: { from: db1, unavailable: "> 0.3", moved: [db3] }
  - alice: db insert users name=cy
    expect: { id: 3, server: db2 }

  - say: db1 is cut off, so only db3 gets the next write. Then the primary dies.
    view: map mysql roles
  - partition db1 db2
  - alice: db insert users name=di
  - node db2 crash
  - heal

  - say: Its session expires. The manager promotes the most advanced replica, and no acknowledged write is lost.
    view: map mysql roles
  - wait 5s
  - run: show mysql
    expect: [{ server: db3, role: primary, epoch: 1 }, { server: db1, sources: [db3] }]
  - alice: zk get /mysql/sets/db1
    expect: { data: 1 db3 }
  - alice: db select users
    expect: { server: db3, rows: [{ name: ann }, { name: bob }, { name: cy }, { name: di }] }
    within: 5s

  - say: The old primary comes back as a replica.
    view: map mysql roles
  - node db2 restart
  - wait 2s
  - check mysql
