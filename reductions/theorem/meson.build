library_sources += files(
  'doomed_windows.c',
  'filling.c',
  'flights.c',
  'normal_form.c',
  'paper.c',
  'paper_figures.c',
  'strays.c',
  'theorem.c',
)
library_sources += custom_target(input: 'paper.tex', output: 'paper_text.c', command: embed)
