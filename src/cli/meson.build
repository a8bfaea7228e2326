# The table of commands, in the order of --help. NAME is in NAME.c.
commands = [
  'gen',
  'partition',
  'reduce',
  'certify',
  'verify',
  'extract',
  'audit',
  'discover',
  'solve',
  'count',
  'chance',
  'duel',
  'combine',
  'encode',
  'decode',
  'bench',
  'show',
  'render',
  'fumen',
  'rocks',
  'collide',
]

cli_sources = files(
  'commands.c',
  'files.c',
  'help.c',
  'inputs.c',
  'options.c',
  'process.c',
  'reduce_options.c',
  'solution_output.c',
)

command_list = ''
foreach name : commands
  cli_sources += files(name + '.c')
  command_list += ' X(@0@)'.format(name)
endforeach
configure_file(output: 'command_list.h', configuration: {'COMMANDS(X)': command_list})

# All of the command but its main(), which the manual's maker and the fuzzer use too.
cli = static_library(
  'hardtris-cli',
  cli_sources,
  c_args: strict_warnings,
  dependencies: core_dependency,
)
cli_dependency = declare_dependency(link_with: cli, dependencies: core_dependency)
