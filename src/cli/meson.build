cli_sources = files(
  'answers.c',
  'bench.c',
  'commands.c',
  'discover.c',
  'files.c',
  'fumen.c',
  'instances.c',
  'options.c',
  'pictures.c',
  'process.c',
  'queues.c',
  'reducing.c',
  'simulators.c',
  'solving.c',
)

# All of the command but its main(), which the manual's maker and the fuzzer use too.
cli = static_library(
  'hardtris-cli',
  cli_sources,
  c_args: strict_warnings,
  dependencies: core_dependency,
)
cli_dependency = declare_dependency(link_with: cli, dependencies: core_dependency)
