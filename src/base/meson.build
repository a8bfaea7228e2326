library_sources += files(
  'array.c',
  'big.c',
  'child.c',
  'error.c',
  'key_set.c',
  'limits.c',
  'options.c',
  'output.c',
  'random.c',
  'text.c',
)

# Compiles text files into the library.
embed = [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@']
