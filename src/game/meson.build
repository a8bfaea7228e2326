library_sources += files(
  'board.c',
  'certificate.c',
  'fold.c',
  'game.c',
  'instance.c',
  'moves.c',
  'repeat.c',
  'trajectories.c',
)
