name: pagerank-large

hosts:
  alice:
  engine:
  web:
    services:
      http:
        generate: { pages: 150, words: 5 }

lans:
  rack: { members: [alice, engine, web] }

systems:
  search:
    start: web
    spider: engine
    shards: [engine]
    frontends: engine
    program: ranker.ts

script:
  - wait indexed
  - engine: show pagerank
  - check pagerank
