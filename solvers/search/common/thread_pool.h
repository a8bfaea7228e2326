// forward
#include "solvers/search/thread_pool.h"
