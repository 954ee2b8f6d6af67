mistake: The routes were worked out by hand, and nothing is sent.
fails: [reach]
