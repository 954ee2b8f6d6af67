mistake: r2 advertises the outside address slowly, which shows only once it is that address's master.
fails: [quick]
edits:
  - file: r2/etc/keepalived/keepalived.conf
    replace: |-
      advert_int 0.4
        state BACKUP
    with: |-
      advert_int 1
        state BACKUP
