mistake: Whatever is inside is trusted.
fails: office
edits:
  - { replace: "{ in: office }", with: "{ in: [office, dmz, public] }" }
