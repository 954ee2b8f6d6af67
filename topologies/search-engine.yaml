# Crawling, PageRank and a sharded index.
# A search engine: a spider crawls three sites by their DNS names, and two shards of two replicas serve the index.
name: search-engine

routers:
  isp: {}

hosts:
  alice: {}
  ns: {}
  handbook: { services: { http: { folder: sites/handbook } } }
  blog:
    services:
      http:
        pages:
          /: |
            <title>A reader's blog</title>
            I learned link state routing from <a href="http://www.example.com/routing/ospf.html">this page</a>.
            See also <a href="http://archive.example.org/">the archive</a> and <a href="/old.html">my first post</a>.
          /robots.txt: |
            User-agent: *
            Crawl-delay: 1
  archive: { services: { http: { generate: { pages: 20, words: 40 } } } }
  spider: {}
  front: {}
  index1a: {}
  index1b: {}
  index2a: {}
  index2b: {}

lans:
  home: { members: [isp, alice], delay: 5ms }
  web: { members: [isp, ns, handbook, blog, archive], delay: 10ms }
  engine: { members: [isp, spider, front, index1a, index1b, index2a, index2b] }

systems:
  dns:
    root: ns
    zones: { example.com: ns, example.org: ns }
    resolvers: [isp]
    names:
      www.example.com: handbook
      blog.example.org: blog
      archive.example.org: archive
  search:
    start: http://www.example.com/
    spider: spider
    shards: [[index1a, index1b], [index2a, index2b]]
    frontends: front

script:
  - run: wait indexed
    expect: { pages: 26 }

  - say: The spider keeps out of the drafts, and sees that two URLs are one page.
    view: console
  - spider: show crawl disallowed
    expect: [{ url: http://www.example.com/drafts/quantum.html }]
  - spider: show crawl duplicate
    expect: [{ url: http://www.example.com/index.html }]

  - say: A page ranks high when pages that rank high link to it.
    view: console
  - spider: show pagerank --limit 5
  - spider: show backlinks www.example.com/routing/ospf.html
    expect: [{ url: http://blog.example.org/ }]

  - say: Each shard lists its pages that hold a word. Words are stemmed, so a search for clock finds clocks too.
    view: map search postings clock
  - alice: search drifting clock
    expect: { total: 1, hits: [{ title: Clocks }] }

  - say: Four pages have both words. A phrase must stand together, and only three have that.
    view: console
  - alice: search link state
    expect: { total: 4 }
  - alice: search "link state"
    expect: { total: 3 }

  - say: A page's meta keywords count too.
    view: console
  - alice: search dijkstra
    expect: { hits: [{ title: OSPF }] }

  - say: The loss of a replica costs only time. The loss of a shard is admitted.
    view: map search roles
  - node index1a crash
  - run: workload search --on alice --ops 20
    expect: { availability: 1 }
  - node index1b crash
  - alice: search link state
    expect: { complete: false, missing: [1] }

  - say: A replica that has lost its disk fetches its shard again.
    view: map search roles
  - node index1a wipe
  - node index1a restart
  - wait 5s
  - show search
  - check search
