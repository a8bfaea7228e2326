import Hardtris.Board

/-!
# Gadgets, and the boards that are made of them

Definitions only. A gadget is a bucket with the pieces that fill it. Its s copies stand side by side
(`Beside`), one above another (`narrow`), or lie in a row (`flat`).
-/

namespace Hardtris

/-- `cells% "#.."` is `[true, false, false]`. -/
macro "cells% " text:str : term => do
  let letters ← text.getString.toList.toArray.mapM fun
    | '#' => `(true)
    | '.' => `(false)
    | _ => Lean.Macro.throwErrorAt text "a cell is # or ."
  `(([$letters,*] : List Bool))

/-- `kinds% "OJ"` is `[.O, .J]`. -/
macro "kinds% " text:str : term => do
  let letters := text.getString.toList.toArray.map fun letter =>
    Lean.mkIdent (.str `Hardtris.Kind letter.toString)
  `(([$letters,*] : List Kind))

/-- A cut across a bucket: a row from the left, or a column from below if the bucket lies down. -/
abbrev Slice := List Bool

/-- A bucket, from its mouth to its far end, and the pieces that fill it. -/
structure Gadget where
  /-- The length of every slice. -/
  width : Nat
  head : List Slice
  period : List Slice
  foot : List Slice
  opening : List Kind
  filler : List Kind
  closing : List Kind
  /-- The pieces that top off a bucket after all the numbers. -/
  cap : List Kind
  /-- A number a is padded to `scale * a + shift`, which makes every count whole. -/
  scale : Nat := 1
  shift : Nat := 0
  /-- A bucket has so many periods for each filler of a triple, and `spare` more. -/
  periodsPerFiller : Nat
  spare : Nat

namespace Gadget
variable (g : Gadget)

def periods (T : Nat) : Nat := g.periodsPerFiller * (g.scale * T + 3 * g.shift) + g.spare

/-- The slices of a bucket with `n` periods. -/
def bucket (n : Nat) : List Slice := g.head ++ repeated n g.period ++ g.foot

/-- The pieces of the number `a`. -/
def number (a : Nat) : List Kind :=
  g.opening ++ repeated (g.scale * a + g.shift) g.filler ++ g.closing

/-- All the pieces that are meant for the buckets. -/
def pieces (i : Instance) : List Kind := i.numbers.flatMap g.number ++ repeated i.s g.cap

def periodsCount : Count :=
  .add (.mul (.of g.periodsPerFiller) (.add (.mul (.of g.scale) .T) (.of (3 * g.shift)))) (.of g.spare)

def piecesWord : Word Kind :=
  .append
    (.each (.append (.append (.letters g.opening)
      (.times (.letters g.filler) (.add (.mul (.of g.scale) .a) (.of g.shift)))) (.letters g.closing)))
    (.times (.letters g.cap) .s)

end Gadget

/-- Buckets side by side, each with a wall, and beside them a well under a lock. -/
structure Beside extends Gadget where
  /-- The top rows of the well. Only the key opens them. -/
  lock : List Slice := []
  /-- Each of the well's other rows. -/
  well : Slice
  wellOnLeft : Bool := false
  /-- The full columns on the side that has no well. -/
  margin : Nat := 0
  key : List Kind := []
  /-- After the key these pieces come `roundsPerT * T + rounds` times, and drain the board. -/
  round : List Kind
  roundsPerT : Nat
  rounds : Nat
  /-- There are five empty rows above the board, and so many more. -/
  moreSky : Count := .of 0

namespace Beside
variable (g : Beside)

/-- The row that has `slice` in every bucket and `well` in the well. -/
def row (slice well : Slice) : Word Bool :=
  let margin := Word.letters (List.replicate g.margin true)
  if g.wellOnLeft then .append (.append (.letters well) (.times (.letters (true :: slice)) .s)) margin
  else .append (.append margin (.times (.letters (slice ++ [true])) .s)) (.letters well)

def widthCount : Count := .add (.mul .s (.of (g.width + 1))) (.of (g.margin + g.well.length))

def construction : Construction where
  width := g.widthCount
  rows :=
    let rows (slices : List Slice) := Word.letters (slices.reverse.map (g.row · g.well))
    .append (.append (.append (.append (rows g.foot) (.times (rows g.period) g.periodsCount))
      (rows (g.head.drop g.lock.length))) (.letters (List.zipWith g.row g.head g.lock).reverse))
      (.times (.letters [.times (.letters [false]) g.widthCount]) (.add (.of 5) g.moreSky))
  queue := .append g.piecesWord (.append (.letters g.key)
    (.times (.letters g.round) (.add (.mul (.of g.roundsPerT) .T) (.of g.rounds))))
  height := .add (.mul g.periodsCount (.of g.period.length)) (.of (g.head.length + g.foot.length))

end Beside

end Hardtris
