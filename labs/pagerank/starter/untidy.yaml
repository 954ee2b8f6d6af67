# Repeated links, links from a page to itself, and pages that link nowhere.
name: pagerank-untidy

hosts:
  alice:
  engine:
  web:
    services:
      http:
        pages:
          /a: <title>A</title> <a href=b>one</a> <a href=b>two</a> <a href=b>three</a> <a href=c>next</a>
          /b: <title>B</title> <a href=b>top</a> <a href=a>back</a> <a href=d>next</a>
          /c: <title>C</title> <a href=c>top</a>
          /d: <title>D</title> the end

lans:
  rack: { members: [alice, engine, web] }

systems:
  search:
    start: web/a
    spider: engine
    shards: [engine]
    frontends: engine
    program: ranker.ts

script:
  - wait indexed
  - engine: show pagerank
  - check pagerank
