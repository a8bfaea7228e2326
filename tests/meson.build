# Links only under clang: see ./dev fuzz.
executable(
  'fuzz-readers',
  'fuzz/readers.c',
  link_args: '-fsanitize=fuzzer',
  dependencies: cli_dependency,
  build_by_default: false,
)

# The command, with allocation that fails on request: see ./dev starve.
wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'open_memstream', 'asprintf', 'vasprintf']
  wrapped += '-Wl,--wrap=' + name
endforeach
executable(
  'hardtris-starved',
  '../src/cli/main.c',
  'starve/allocator.c',
  link_args: wrapped,
  dependencies: cli_dependency,
  build_by_default: false,
)

# ./dev test builds these as the target `unit-tests`, and tests/run.py runs them.
cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

support = static_library(
  'test-support',
  'support/plain_player.c',
  'support/support.c',
  dependencies: [core_dependency, cmocka],
  build_by_default: false,
)

unit_tests = [
  'backends',
  'child',
  'contacts',
  'cut_answers',
  'drat',
  'encodings',
  'floods',
  'formulas',
  'key_set',
  'moves',
  'mutants',
  'partition',
  'proofs',
  'public',
  'pump',
  'queues',
  'reductions',
  'ropes',
  'search',
  'search_moves',
  'search_rules',
  'shaft',
  'snapshot',
  'threads',
  'tower',
  'traces',
]
unit_programs = []
foreach name : unit_tests
  unit_programs += executable(
    'test_' + name,
    'unit' / 'test_' + name + '.c',
    link_with: support,
    dependencies: [core_dependency, cmocka],
    build_by_default: false,
  )
endforeach
alias_target('unit-tests', unit_programs)
