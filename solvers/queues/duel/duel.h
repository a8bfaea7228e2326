// forward
#include "solvers/queues/duel.h"
