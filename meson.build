project(
  'hardtris',
  'c',
  version: '2.0.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DHARDTRIS_VERSION="@0@"'.format(meson.project_version()),
  language: 'c',
)

# For the source, not the tests. ./dev builds with -Dwerror=true where it checks types.
strict_warnings = cc.get_supported_arguments(
  '-Wpedantic',
  '-Wconversion',
  '-Wsign-conversion',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wcast-qual',
  '-Wformat=2',
  '-Wvla',
  '-Wundef',
)

libraries = [
  dependency('glib-2.0', include_type: 'system'),
  dependency('gmp'),
  dependency('jansson'),
  dependency('libxxhash'),
  dependency('threads'),
  cc.find_library('m'),
  cc.find_library('picosat', has_headers: 'picosat/picosat.h'),
  cc.find_library('glpk', has_headers: 'glpk.h'),
]
includes = include_directories('.', 'src', 'src/include')

# Each layer adds to these.
library_sources = []
library_arguments = []

# From the lowest layer to the highest.
subdir('src/base')
subdir('src/rules')
subdir('src/game')
subdir('src/formats')
subdir('src/cycles')
subdir('src/verify')
subdir('src/rocks')
subdir('src/sprites')
subdir('src/render')
subdir('solvers')
subdir('reductions')
subdir('reductions/theorem')
subdir('bench')

# The command and the tests use the internal functions, which the installed library hides.
core = static_library(
  'hardtris-core',
  library_sources,
  c_args: strict_warnings + library_arguments,
  include_directories: includes,
  dependencies: libraries,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dependency = declare_dependency(
  link_with: core,
  compile_args: library_arguments,
  include_directories: includes,
  dependencies: libraries,
)

subdir('src/cli')

hardtris = executable(
  'hardtris',
  'src/cli/main.c',
  c_args: strict_warnings,
  dependencies: cli_dependency,
  install: true,
)

# What ./dev bench times in process.
foreach name : ['perfect_clears', 'rocks']
  executable(
    'speed-' + name,
    'bench/speed' / name + '.c',
    c_args: strict_warnings,
    dependencies: core_dependency,
    build_by_default: false,
  )
endforeach

exports = files('src/install/exports.map')
export_arguments = ['-Wl,--version-script=' + meson.current_source_dir() / 'src/install/exports.map', '-Wl,--gc-sections']

subdir('src/python/hardtris')
if not get_option('wheel')
  subdir('src/install')
  subdir('tests')
endif
