mistake: The customer's own customer is shut out.
fails: customer-served
edits:
  - { replace: "            - { match: { prefix: [100.65.0.0/24], asPath: \"_65011$\" } }\n", with: "" }
