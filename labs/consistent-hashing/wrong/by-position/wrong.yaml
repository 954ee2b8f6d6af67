mistake: A store's points come from its place in the list, so all later stores shift when one leaves.
fails: remove
edits:
  - { file: ring.ts, replace: "${store}/", with: "${stores.indexOf(store)}/" }
