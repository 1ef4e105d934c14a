# The parts of the book, in order. An entry is a prose page in this folder, or a notebook,
# which gives one page for each of its files in params/. The first entry is the front page.
Start here: [index, scorecard, explorer, summary]
The data: [datasets]
Normalization: [normalization]
Do the tools agree?: [concordance]
Simulations: [simulation]
Does the simulator matter?: [simulators]
Against TaqMan: [maqc]
False positives: [intra_group]
Read depth: [read_depth]
Calls between groups: [between_groups]
A short course: [lesson1_counts, lesson2_normalization, lesson3_shrinkage, lesson4_tests, lesson5_multiple_testing, lesson6_simulation, teachers.md, glossary.md]
About: [agreement, credits]
