// forward
#include "game/trajectories.h"
