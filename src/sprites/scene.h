// forward
#include "sprites/sprites.h"
