library_sources += files(
  'array.c',
  'big.c',
  'buffer.c',
  'child.c',
  'error.c',
  'json.c',
  'key_set.c',
  'limits.c',
  'named.c',
  'output.c',
  'random.c',
  'scanner.c',
  'text.c',
)

# Compiles text files into the library.
embed = [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@']
