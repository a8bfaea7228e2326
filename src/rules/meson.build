library_sources += files(
  'bounds.c',
  'rule_lines.c',
  'rules.c',
)

rule_files = files(
  'builtin/dominoes.rules',
  'builtin/instant.rules',
  'builtin/nes.rules',
  'builtin/pentominoes.rules',
  'builtin/srs.rules',
  'builtin/srs_plus.rules',
  'builtin/trominoes.rules',
)
library_sources += custom_target(input: rule_files, output: 'builtin_rules.c', command: embed)
install_data(rule_files, install_dir: get_option('datadir') / 'hardtris/rules')
