// forward
#include "rules/rules.h"
