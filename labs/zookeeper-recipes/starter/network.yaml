name: zookeeper-recipes-lab

hosts: { z1: {}, z2: {}, z3: {}, w1: {}, w2: {}, w3: {}, admin: {} }

lans:
  lan: { members: [z1, z2, z3, w1, w2, w3, admin], delay: 1ms }

systems:
  zookeeper:
    members: [z1, z2, z3]
    sessionTimeout: 4s
  recipes:
    members: [w1, w2, w3]
    program: worker.ts
