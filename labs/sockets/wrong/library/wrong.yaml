mistake: It leaves the work to the host's HTTP helpers.
refused: does not let you use
