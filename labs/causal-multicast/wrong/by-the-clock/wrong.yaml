mistake: There are no vectors. Each message is delivered 200 ms after it was sent, by the clock.
fails: [answer]
