# The network of the first stage. Work its tree out on paper, and then run it to see if you were right.
name: puzzle

switches:
  ash: { stp: { priority: __ASH__ } }
  birch: { stp: { priority: __BIRCH__ } }
  cedar: { stp: { priority: __CEDAR__ } }
  elm: { stp: { priority: __ELM__ } }
  fir: { stp: { priority: __FIR__ } }

links:
  - { members: [ash, birch], stp: { cost: __AB__ } }
  - { members: [ash, cedar], stp: { cost: __AC__ } }
  - { members: [birch, cedar], stp: { cost: __BC__ } }
  - { members: [birch, elm], stp: { cost: __BE__ } }
  - { members: [cedar, fir], stp: { cost: __CF__ } }
  - { members: [elm, fir], stp: { cost: __EF__ } }
