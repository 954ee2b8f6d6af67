bias: 35
