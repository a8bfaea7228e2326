library_sources += files(
  'bitmap.c',
  'certificate_file.c',
  'fumen.c',
  'fumen_string.c',
  'game_file.c',
  'instance_file.c',
  'lists.c',
  'solver_output.c',
)
