# What `meson install` adds to the command.

install_subdir('../include/hardtris', install_dir: get_option('includedir'))

shared = shared_library(
  'hardtris',
  link_whole: core,
  link_args: export_arguments,
  link_depends: exports,
  dependencies: libraries,
  # Of the interface. The first number rises whenever a program must be changed or compiled again.
  version: '2.0.0',
  install: true,
)

custom_target(
  'static-library',
  input: core,
  output: 'libhardtris.a',
  command: [files('seal_archive.sh'), '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: get_option('libdir'),
)

import('pkgconfig').generate(
  shared,
  libraries_private: libraries,
  description: 'Reductions, certificates and solvers for research on the complexity of Tetris',
)

manual_maker = executable(
  'make-manual',
  'make_manual.c',
  c_args: strict_warnings,
  dependencies: cli_dependency,
)
foreach kind, file : {
  'page': ['hardtris.1', get_option('mandir') / 'man1'],
  'completion': ['hardtris', get_option('datadir') / 'bash-completion' / 'completions'],
}
  custom_target(
    kind,
    output: file[0],
    command: [manual_maker, kind],
    capture: true,
    install: true,
    install_dir: file[1],
  )
endforeach

# So that the linters and the sanitizers see them. The tests also build them against the installed library.
foreach name : ['prove', 'lowest']
  executable('example-' + name, '../../docs/examples' / name + '.c', c_args: strict_warnings, dependencies: core_dependency)
endforeach

install_subdir('../../docs', install_dir: get_option('datadir') / 'doc' / 'hardtris', strip_directory: true)
install_subdir('../../instances', install_dir: get_option('datadir') / 'hardtris')

install_subdir('../../reductions/formal', install_dir: get_option('datadir') / 'hardtris', exclude_directories: '.lake', exclude_files: 'prove.sh')
install_data('../../reductions/formal/prove.sh', install_dir: get_option('bindir'), rename: 'hardtris-prove', install_mode: 'rwxr-xr-x')
