mistake: A packet that has waited for ARP in vain is reported, even if it is an error.
fails: [restraint]
edits:
  - file: router.ts
    replace: if (fragmentOffset > 0) return;
    with: if (fragmentOffset > 0 && error !== 'host unreachable') return;
  - file: router.ts
    replace: ERROR_TYPES.includes(payload[0]))
    with: ERROR_TYPES.includes(payload[0]) && error !== 'host unreachable')
