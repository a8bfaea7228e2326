// forward
#include "solvers/encoding/encode.h"
