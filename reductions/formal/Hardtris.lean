import Hardtris.Theorems
