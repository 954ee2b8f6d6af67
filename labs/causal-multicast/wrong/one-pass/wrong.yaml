mistake: The held messages are looked through once, and not again after a delivery.
fails: [chain]
edits:
  - file: causal.ts
    replace: "for (let next = held.find(isNext); next; next = held.find(isNext)) deliver(next);"
    with: "for (const each of [...held].reverse()) if (isNext(each)) deliver(each);"
