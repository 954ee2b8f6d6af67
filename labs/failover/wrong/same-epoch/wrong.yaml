mistake: Every failover uses epoch 1.
fails: [twice]
edits:
  - file: manager.ts
    replace: "failOver(live, epoch + 1,"
    with: "failOver(live, 1,"
