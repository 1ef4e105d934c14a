# The parts of the book, in order. An entry is a prose page in this folder, or a notebook, which gives one page for
# each of its files in params/. "chapter > study" puts the study's pages beneath the chapter.
# The first entry is the front page.
Start here: [index, choice, explorer, overview]
Methods (Assefa et al.):
  - chapter_datasets > datasets
  - chapter_normalization > normalization
  - summary > concordance
  - chapter_simulation > simulation
Normalizers (Li et al.):
  - chapter_maqc > maqc
  - chapter_intra_group > intra_group
  - chapter_read_depth > read_depth
  - chapter_between_groups > between_groups
Beyond the papers:
  - chapter_simulators > simulators
  - chapter_workflows > workflows
  - chapter_blocks > blocks
  - chapter_advice > audit
Checking the papers: [scorecard, figures.md, agreement]
A short course:
  - lesson1_counts
  - lesson2_normalization
  - lesson3_shrinkage
  - lesson4_tests
  - lesson5_multiple_testing
  - lesson6_simulation
  - lesson7_pairs_and_batches
  - lesson8_low_counts
  - teachers.md
  - glossary.md
About: [credits]
