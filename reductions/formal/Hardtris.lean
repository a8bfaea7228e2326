import Hardtris.Gadget
