// forward
#include "verify/verify.h"
