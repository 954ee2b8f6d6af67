mistake: Each new value makes it send all its values, in messages that are small enough.
fails: [small]
