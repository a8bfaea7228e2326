// forward
#include "base/options.h"
