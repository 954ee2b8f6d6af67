#!/bin/bash
# subnets.sh INTERFACE says in which of the block's subnets each of the interface's addresses is.
for address in $(ip -6 address show dev "$1" | grep -o "2001:db8:__SITE__:__BLOCK__[0-9a-f][0-9a-f]:[0-9a-f:/]*"); do
  group=$(echo $address | cut -d : -f 4)
  echo "subnet $((0x$group % 256)), ending in :$(echo $address | cut -d : -f 5-)"
done
