title: Find back links, and rank pages by them
track: distributed-systems
order: 320

files: [pagerank.ts]

vary:
  SITE: { from: 1, to: 9999 }
  PAGE: word
  TO: { shuffle: [a, b, c] }
  DAMPING: { from: 70, to: 89 }
  LOW: { from: 30, to: 60 }

setup: wait indexed
stages:
  - name: Back links
    checks:
      - id: back-links
        title: Each page lists the pages that link to it
        hint: Go through the links once, and add each link's source to its target's list.
        steps:
          - 'web: set services http pages /__PAGE__ "<a href=__TO1__>one</a> <a href=d>two</a>"'
          - 'web: set services http pages /d "<a href=__PAGE__>one</a> <a href=__TO2__>two</a>"'
          - &crawl-again set systems search damping 0.__DAMPING__1
          - wait indexed
          - &back-links { run: check pagerank, expect: { properties: { backLinks: true } } }
      - id: tidy
        title: A repeated link counts once, and a link from a page to itself not at all
        points: 2
        topology: untidy.yaml
        hint: A Set drops repeats.
        steps:
          - *back-links
          - 'web: set services http pages /d "<a href=__TO1__>one</a> <a href=d>top</a> <a href=__TO2__>two</a> <a href=__TO1__>again</a>"'
          - *crawl-again
          - wait indexed
          - *back-links

  - name: Ranks
    checks:
      - id: ranks
        title: The four pages have the right ranks, and a search puts the best linked first
        points: 2
        hint: Start with 1 everywhere and apply the formula again and again. Divide by the links of the page that votes.
        explain: "engine: show pagerank"
        steps:
          - check pagerank
          - alice: search --limit 1 apples
            expect: { hits: [{ title: C }] }
          - *crawl-again
          - wait indexed
          - check pagerank
      - id: large
        title: The ranks are right on a site of 150 pages
        points: 5
        needs: ranks
        topology: large.yaml
        hint: Find the back links once, before the first round, so that a round costs one step for each link. Count repeated links once, and links to the page itself not at all.
        steps:
          - "web: set services http generate seed __SITE__"
          - *crawl-again
          - wait indexed
          - check pagerank
      - id: dead-ends
        title: The ranks are right with repeated links and with pages that link nowhere
        points: 2
        needs: large
        topology: untidy.yaml
        hint: C(T) counts the different other pages that T links to. A page with none passes nothing on.
        explain: "engine: show pagerank"
        steps: check pagerank
      - id: damping
        title: The ranks are right for other damping factors
        points: 3
        needs: large
        topology: farm.yaml
        hint: The nearer d is to 1, the more slowly the ranks settle. Stop by how much they still change, not by a count. What is left of the error can be d / (1 − d) times the last round's change.
        faults:
          - set systems search damping 0.__LOW__
          - set systems search damping 0.99
          # Rank leaks slowly into a dead end, so each round changes little while much is still wrong.
          - - 'web: set services http pages /end "the end"'
            - 'web: set services http pages /1 "<a href=shop>0</a> <a href=2>2</a> <a href=3>3</a> <a href=4>4</a> <a href=end>5</a>"'
            - set systems search damping 0.99
        steps: [wait indexed, check pagerank]

  - name: Questions
    checks:
      - id: unloved
        title: What is the rank of a page that no other links to, with d = 0.85?
        needs: large
        hint: What is left of the formula when the sum is empty?
        steps: "engine: show pagerank"
        answer: { where: { title: D }, take: rank, tolerance: 1% }
      - id: farm
        title: In farm.yaml, what is the rank of the shop?
        needs: large
        topology: farm.yaml
        hint: All five fans have the same rank, so there are two equations in two unknowns.
        steps: "engine: show pagerank"
        answer: { where: { title: Shop }, take: rank, tolerance: 1% }
