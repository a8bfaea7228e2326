// forward
#include "render/render.h"
