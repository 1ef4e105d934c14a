# After the summary, whose clusters it reads.
order: 2
nominal: 0.05
