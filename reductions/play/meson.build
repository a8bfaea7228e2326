library_sources += files(
  'candidates.c',
  'intended.c',
  'planner.c',
  'rehearsal.c',
  'repeated.c',
  'route_search.c',
  'sample.c',
  'script.c',
  'stepwise.c',
)
