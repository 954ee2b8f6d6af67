mistake: The register has one version vector for all its values, so a replaced value survives beside a concurrent one.
fails: [siblings]
edits:
  - file: replica.js
    replace: const register = new TaggedSet();
    with: |-
      const covers = (a, b) => Object.keys(b).every((name) => a[name] >= b[name]);
      const register = {
        state: { values: [], clock: {} },
        remove() {},
        insert(value) {
          this.state = { values: [value], clock: { ...this.state.clock, [me()]: ++changes } };
        },
        elements: () => register.state.values,
        merge({ values, clock }) {
          const own = this.state;
          if (covers(own.clock, clock)) return;
          own.values = covers(clock, own.clock) ? values : [...new Set([...own.values, ...values])];
          for (const name in clock) own.clock[name] = Math.max(own.clock[name] ?? 0, clock[name]);
        },
      };
