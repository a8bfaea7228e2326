subdir('search')
subdir('encoding')
subdir('sat')
subdir('ilp')
subdir('queues')

library_sources += files(
  'combine.c',
  'count.c',
  'excerpt.c',
  'judge.c',
  'next_placements.c',
  'questions.c',
  'solution.c',
  'solve.c',
  'split.c',
)
