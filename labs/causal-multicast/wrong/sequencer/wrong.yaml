mistake: All messages go through the first member. That order is causal, but makes messages wait that need not.
fails: [concurrent]
