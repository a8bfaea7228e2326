library_sources += files(
  'board.c',
  'certificate.c',
  'expanded.c',
  'fold.c',
  'game.c',
  'grid.c',
  'instance.c',
  'moves.c',
  'repeat.c',
  'trajectories.c',
)
