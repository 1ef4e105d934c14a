# The parts of the book, in order. An entry is a prose page in this folder, or a notebook,
# which gives one page for each of its files in params/. The first entry is the front page.
Start here: [index, choice, scorecard, explorer]
Tools (Assefa et al.): [datasets, normalization, concordance, summary, simulation, simulators]
Normalizers (Li et al.): [maqc, intra_group, read_depth, between_groups]
Beyond the papers: [workflows, blocks]
A short course:
  - lesson1_counts
  - lesson2_normalization
  - lesson3_shrinkage
  - lesson4_tests
  - lesson5_multiple_testing
  - lesson6_simulation
  - teachers.md
  - glossary.md
About: [agreement, credits]
