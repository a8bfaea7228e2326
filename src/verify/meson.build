library_sources += files(
  'direct.c',
  'flight.c',
  'placements.c',
  'skipping.c',
  'verdict.c',
  'verify.c',
)
