# What only the answers use. Students are not given this file.
- { BIG: web1, BIG_HOST: 11, SMALL_HOST: 12, OTHER_HOST: 13 }
- { BIG: web2, BIG_HOST: 12, SMALL_HOST: 13, OTHER_HOST: 11 }
- { BIG: web3, BIG_HOST: 13, SMALL_HOST: 11, OTHER_HOST: 12 }
