mistake: Its own true LSA, when that comes back, is taken for one of an earlier life.
fails: [ghost]
edits:
  - file: router.ts
    replace: "if (seq > held!.seq || contentOf(lsa) !== contentOf(held!)) "
    with: ""
