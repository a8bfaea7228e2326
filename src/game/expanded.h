// forward
#include "game/game.h"
