mistake: The bank's prefix is never taken from lax, true or not.
fails: honest
edits:
  - { replace: 'asPath: "_64520(_65001)+$" }', with: 'asPath: "_64520(_65001)+$" }, action: reject' }
