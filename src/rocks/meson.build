library_sources += files(
  'pit.c',
  'rock_game.c',
  'tower.c',
  'tower_game.c',
  'witness.c',
)
