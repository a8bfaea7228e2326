// forward
#include "formats/game_file.h"
