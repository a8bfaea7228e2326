library_sources += files(
  'big_list.c',
  'drawing.c',
  'figure.c',
  'markup.c',
  'parts.c',
  'progress.c',
  'render.c',
  'replay.c',
  'reports.c',
  'rocks.c',
  'snapshot.c',
  'sprites.c',
  'style.c',
  'terminal.c',
)
library_sources += custom_target(
  'replay-page',
  input: files(
    'replay/page.html',
    'replay/referee.js',
    'replay/play.js',
    'replay/view.js',
    'replay/controls.js',
  ),
  output: 'replay_page.c',
  command: embed,
)
