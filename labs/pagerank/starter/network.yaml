name: pagerank-lab

hosts:
  alice:
  engine:
  web:
    services:
      http:
        pages:
          /a: <title>A</title> apples <a href=b>next</a> <a href=c>next</a>
          /b: <title>B</title> apples <a href=c>next</a>
          /c: <title>C</title> apples <a href=a>next</a>
          /d: <title>D</title> apples apples apples <a href=c>next</a>

lans:
  rack: { members: [alice, engine, web] }

systems:
  search:
    start: [web/a, web/d]
    spider: engine
    shards: [engine]
    frontends: engine
    program: ranker.ts

script:
  - wait indexed
  - engine: show pagerank
  - check pagerank
