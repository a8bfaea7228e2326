// forward
#include "game/board.h"
