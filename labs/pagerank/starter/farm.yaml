# A link farm: five pages that exist only to link to the shop.
name: pagerank-farm

hosts:
  alice:
  engine:
  web:
    services:
      http:
        pages:
          /shop: <title>Shop</title> <a href=1>1</a> <a href=2>2</a> <a href=3>3</a> <a href=4>4</a> <a href=5>5</a>
          /1: <title>Fan 1</title> <a href=shop>the best shop</a>
          /2: <title>Fan 2</title> <a href=shop>the best shop</a>
          /3: <title>Fan 3</title> <a href=shop>the best shop</a>
          /4: <title>Fan 4</title> <a href=shop>the best shop</a>
          /5: <title>Fan 5</title> <a href=shop>the best shop</a>

lans:
  rack: { members: [alice, engine, web] }

systems:
  search:
    start: web/shop
    spider: engine
    shards: [engine]
    frontends: engine
    program: ranker.ts

script:
  - wait indexed
  - engine: show pagerank
  - check pagerank
