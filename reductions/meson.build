library_sources += files(
  'base_rows.c',
  'certify.c',
  'extract.c',
  'gap.c',
  'labels.c',
  'normalise.c',
  'partition/any_sizes.c',
  'partition/cover.c',
  'partition/generate_no.c',
  'partition/generate_yes.c',
  'partition/partition.c',
  'partition/planting.c',
  'partition/values.c',
  'partition/walk.c',
  'picture.c',
  'record.c',
  'reduce.c',
  'reduce_options.c',
  'reduction.c',
)

subdir('construction')
subdir('constructions')
subdir('play')
subdir('audit')
subdir('discover')
