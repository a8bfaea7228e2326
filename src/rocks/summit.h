// forward
#include "rocks/tower.h"
