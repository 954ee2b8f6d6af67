mistake: The puzzle is changed to fit the answers.
refused: links elm-fir stp cost
edits:
  - file: puzzle.yaml
    replace: "[elm, fir], stp: { cost: __EF__"
    with: "[elm, fir], stp: { cost: 1"
