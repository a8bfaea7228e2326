// forward
#include "rules/rule_lines.h"
