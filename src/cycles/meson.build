library_sources += files(
  'cycle_finder.c',
  'pump.c',
  'rope.c',
  'strips.c',
)
