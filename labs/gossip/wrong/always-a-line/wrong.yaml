mistake: Its neighbours are the nodes whose numbers are next to its own, whatever the topology.
fails: [batches]
edits:
  - file: gossip.js
    replace: of topology[node.id]
    with: of node.others.filter((id) => Math.abs(id[1] - node.id[1]) === 1)
  - file: gossip.js
    replace: ROUND = 200
    with: ROUND = 110
