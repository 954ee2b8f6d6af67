mistake: The offsets and the drifts are copied from network.yaml, and the server is never asked.
fails: [accurate, holdover]
