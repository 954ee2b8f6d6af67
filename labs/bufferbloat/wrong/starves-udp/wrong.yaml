mistake: All UDP but the calls goes into a band that can send next to nothing, so that one CoDel queue will do.
fails: [flood]
edits:
  - replace: "handle 2: prio bands 2"
    with: "handle 2: prio bands 3"
  - replace: parent 2:2 fq_codel target 15ms
    with: |-
      parent 2:2 codel target 15ms
            tc qdisc add dev enp__BUS__s__SLOT__ parent 2:3 tbf rate 1kbit burst 1600 limit 1600
  - replace: u32 match ip tos 0xb8 0xfc flowid 2:1
    with: |-
      prio 1 u32 match ip tos 0xb8 0xfc flowid 2:1
            tc filter add dev enp__BUS__s__SLOT__ parent 2: protocol ip prio 2 u32 match ip protocol 17 0xff flowid 2:3
