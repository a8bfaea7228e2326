// forward
#include "base/text.h"
