// forward
#include "solvers/drat.h"
