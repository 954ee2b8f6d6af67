mistake: The wildcard is below the delegation, in a zone that is not asked.
fails: wildcard
edits:
  - { file: lab.example.com.zone, replace: "*           A       203.0.113.80\n", with: "" }
  - { file: example.com.zone, replace: "shop ", with: "*.lab A 203.0.113.80\nshop " }
