// forward
#include "formats/formats.h"
