mistake: Each element has a flag and a version vector, and is kept whenever two vectors are concurrent.
fails: [stays-removed]
edits:
  - file: replica.js
    replace: const set = new TaggedSet();
    with: |-
      const covers = (a, b) => Object.keys(b).every((name) => a[name] >= b[name]);
      const set = {
        state: {},
        mark(element, present) {
          this.state[element] = { present, clock: { ...this.state[element]?.clock, [me()]: ++changes } };
        },
        insert: (element) => set.mark(element, true),
        remove: (matches) => set.elements().filter(matches).forEach((element) => set.mark(element, false)),
        elements: () => Object.keys(set.state).filter((element) => set.state[element].present),
        merge(theirs) {
          for (const [element, { present, clock }] of Object.entries(theirs)) {
            const own = (this.state[element] ??= { present, clock });
            if (covers(own.clock, clock)) continue;
            own.present = present || (own.present && !covers(clock, own.clock));
            for (const name in clock) own.clock[name] = Math.max(own.clock[name] ?? 0, clock[name]);
          }
        },
      };
