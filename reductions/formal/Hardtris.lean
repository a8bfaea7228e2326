import Hardtris.Beside.Reduces
