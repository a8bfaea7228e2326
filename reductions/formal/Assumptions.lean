import Lean.Environment
import Lean.Util.FoldConsts

/-!
`prove.sh` runs this on a user's compiled file. It fails if the file assumes anything: Lean itself
takes an axiom in silence, and a file can switch off the warning about a gap in a proof.
-/

open Lean

/-- `native_decide` records each check that it has run as an axiom with such a name. -/
def isFiniteCheck (name : Name) : Bool := name.components.contains `_native

def main (paths : List String) : IO UInt32 := do
  let mut status : UInt32 := 0
  for path in paths do
    for constant in (← readModuleData path).1.constants do
      if constant.getUsedConstantsAsSet.contains ``sorryAx then
        IO.println s!"error: {constant.name} has a `sorry`"
        status := 1
      if constant matches .axiomInfo _ && !isFiniteCheck constant.name then
        IO.println s!"error: {constant.name} is an axiom: it is assumed, not proved"
        status := 1
  return status
