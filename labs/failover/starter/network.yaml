name: failover-lab

hosts: { db1: {}, db2: {}, db3: {}, zk: {}, manager: {}, app: {} }

lans:
  lan: { members: [db1, db2, db3, zk, manager, app], delay: 1ms }

systems:
  zookeeper:
    members: [zk]
    sessionTimeout: 2s
  mysql:
    semiSync: { timeout: 1h }
    servers:
      db1: {}
      db2: { source: db1, applyTime: 50ms }
      db3: { source: db1, applyTime: 50ms }
    failover: { managers: manager, program: manager.ts }
