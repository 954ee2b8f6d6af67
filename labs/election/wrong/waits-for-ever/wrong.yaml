mistake: After an answer, a member waits for the coordinator for ever.
fails: [twice]
edits:
  - { file: elect.ts, replace: "silence.restart(SILENCE);\n      } else", with: "silence.stop();\n      } else" }
  - { file: elect.ts, replace: "if (leader === undefined) elect();", with: "if (leader === undefined && from === lower.at(-1)) elect();" }
