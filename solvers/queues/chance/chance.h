// forward
#include "solvers/queues/chance.h"
