// forward
#include "base/output.h"
