library_sources += files(
  'dead_windows.c',
  'filling.c',
  'flights.c',
  'normal_form.c',
  'strays.c',
  'theorem.c',
)
