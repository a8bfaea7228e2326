library_sources += custom_target(
  'built-in-suites',
  input: files(
    '../instances/smoke.suite',
    '../instances/ci.suite',
    '../instances/hard.suite',
    '../instances/formulas.suite',
    '../instances/reductions.suite',
    '../reductions/constructions/atlas/free-ijo.construction',
    '../reductions/constructions/atlas/hard-drop-ijlo.construction',
    '../reductions/constructions/atlas/hard-drop-ijot.construction',
  ),
  output: 'built_in_suites.c',
  command: embed,
)

library_sources += files(
  'execution.c',
  'export.c',
  'files.c',
  'generate.c',
  'grading.c',
  'job.c',
  'plan.c',
  'random_games.c',
  'report.c',
  'report_page.c',
  'report_text.c',
  'results.c',
  'results_file.c',
  'solver.c',
  'suite.c',
)
