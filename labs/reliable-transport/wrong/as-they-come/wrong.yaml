mistake: Copies are dropped, but segments are handed over in the order of their arrival.
fails: disorder
edits:
  - { file: transport.ts, replace: "      this.inbox.push(this.early.get(this.next)!);\n", with: "" }
  - { file: transport.ts, replace: "if (seq >= this.next) this.early", with: "if (seq >= this.next && !this.early.has(seq)) this.inbox.push(text);\n    if (seq >= this.next) this.early" }
