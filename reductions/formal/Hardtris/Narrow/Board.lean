import Hardtris.Slices

/-!
# The board of `narrow`

Seven columns: buckets one above another in columns 0 to 2, a corridor in columns 3 and 4, a wall,
and a well that only an I fits. A number a is padded to 4a + 3, so that every count is whole.
-/

namespace Hardtris
namespace Narrow

/-- A bucket with its part of the corridor. The head starts with the bucket's roof. -/
def gadget : Gadget where
  width := 5
  head := [cells% "###..", cells% ".....", cells% ".....", cells% ".....", cells% ".....", cells% ".....",
    cells% "..#..", cells% "..#..", cells% ".....", cells% "..#..", cells% "..#..", cells% "..#.."]
  period := [cells% "..#..", cells% "..#..", cells% "..#..", cells% "..#..", cells% ".....",
    cells% "..#..", cells% "..#..", cells% ".....", cells% "..#..", cells% "..#..", cells% "..#.."]
  foot := []
  opening := kinds% "O"
  filler := kinds% "STTJJJ"
  closing := kinds% "STTLL"
  cap := kinds% "OSTTLOJ"
  scale := 4
  shift := 3
  periodsPerFiller := 1
  spare := 3

/-- The rows above the buckets. -/
def top : List Slice := [cells% "###..", cells% "###..", cells% "###.."]

/-- The corridor's floor, from the top. -/
def floor : List Slice := [cells% "###..", cells% "##...", cells% "###..", cells% "###..", cells% "##...",
  cells% "###..", cells% "###..", cells% "###..", cells% "#####"]

/-- The rows of these slices, the lowest first, with the wall and the well. -/
def rowsWord (slices : List Slice) : Word (Word Bool) :=
  .letters (slices.reverse.map fun slice => .letters (slice ++ cells% "#."))

end Narrow

open Narrow in
def narrow : Construction where
  width := .of 7
  rows := .append (.append (.append (rowsWord floor)
    (.times (.append (.times (rowsWord gadget.period) gadget.periodsCount) (rowsWord gadget.head)) .s))
    (rowsWord top)) (.times (.letters [.letters (cells% ".......")]) (.of 5))
  queue := .append gadget.piecesWord (.append (.letters (kinds% "OZTT")) (.append
    (.times (.letters [.O]) (.add (.of 2) (.mul .s (.add (.mul (.of 22) .T) (.of 72)))))
    (.times (.letters [.I]) (.add (.of 3) (.mul .s (.add (.mul (.of 11) .T) (.of 36)))))))

namespace Narrow

/-- Columns 0 to 4 of the rows that are not empty, from the top. -/
def slices (i : Instance) : List Slice := top ++ repeated i.s (gadget.slices i.T) ++ floor

/-- The number of rows that are not empty. -/
def height (i : Instance) : Nat := 12 + i.s * gadget.depth i.T

theorem depth_eq (T : Nat) : gadget.depth T = 44 * T + 144 := by
  simp [Gadget.depth, Gadget.periods, gadget]; omega

theorem gadget_isRectangle : gadget.IsRectangle := by decide

@[simp] theorem length_slices (i : Instance) : (slices i).length = height i := by
  simp [slices, height, top, floor]; omega

theorem length_of_mem_slices (i : Instance) : ∀ slice ∈ slices i, slice.length = 5 :=
  List.forall_mem_append.2 ⟨List.forall_mem_append.2
    ⟨by decide, fun _ h => gadget_isRectangle.bucket _ _ (mem_of_mem_repeated h)⟩, by decide⟩

theorem spell_queue (i : Instance) : narrow.queue.spell i = gadget.pieces i ++ (kinds% "OZTT" ++
    (repeated (2 + i.s * (22 * i.T + 72)) [.O] ++ repeated (3 + i.s * (11 * i.T + 36)) [.I])) := rfl

theorem board_eq (i : Instance) :
    narrow.board i = ⟨7, ((slices i).map (· ++ cells% "#.")).reverse ++ skyRows 5 7⟩ := by
  simp only [Construction.board, narrow, rowsWord, slices, Gadget.slices, Gadget.bucket,
    show gadget.foot = [] from rfl, Word.spell_times, Word.spell_append, Word.spell_letters,
    List.map_append, map_repeated, List.map_map, Function.comp_def, List.map_reverse,
    List.reverse_append, reverse_repeated, List.append_assoc, List.append_nil]
  rfl

@[simp] theorem width_board (i : Instance) : (narrow.board i).width = 7 := rfl

theorem length_board (i : Instance) : (narrow.board i).rows.length = height i + 5 := by
  simp [board_eq]

theorem valid_board (i : Instance) : (narrow.board i).Valid := by
  rw [board_eq]
  refine Board.valid_append_skyRows (by decide) fun row hr => ?_
  obtain ⟨slice, hs, rfl⟩ := List.mem_map.1 (List.mem_reverse.1 hr)
  simp [length_of_mem_slices i slice hs]

theorem staysBelow_board (i : Instance) : (narrow.board i).StaysBelow (height i) := by
  simpa [board_eq] using Board.staysBelow_append_skyRows ((slices i).map (· ++ cells% "#.")).reverse 5 7

/-- A free cell is in the sky, in the well or in columns 0 to 4. Slices count from the top. -/
theorem isFree_board (i : Instance) (x y : Int) : (narrow.board i).isFree (x, y) ↔
    (0 ≤ x ∧ x < 7 ∧ height i ≤ y ∧ y < height i + 5) ∨ (x = 6 ∧ 0 ≤ y ∧ y < height i) ∨
    isOpen (slices i) (x, height i - 1 - y) := by
  rw [board_eq, Board.isFree_eq_isOpen, isOpen_append, isOpen_skyRows, isOpen_reverse,
    List.length_reverse, List.length_map, length_slices, or_comm]
  refine or_congr (by omega) ?_
  simp only [isOpen_iff, nth_map]
  cases h : nth (slices i) (height i - 1 - y) with
  | none =>
    have : ¬ (0 ≤ y ∧ y < height i) := fun hy => by
      simpa [h] using exists_nth (xs := slices i) (k := height i - 1 - y) (by simp; omega)
    simp [this]
  | some slice =>
    have := length_slices i ▸ nth_inside h
    simp [nth_append, nth_cons, length_of_mem_slices i slice (mem_of_nth h)]
    grind

/-- Bucket `j`, counted from the top, starts at slice `3 + j * depth`. -/
theorem isOpen_slices (i : Instance) (u v : Int) : isOpen (slices i) (u, v) ↔ isOpen top (u, v) ∨
    (∃ j < i.s, isOpen (gadget.slices i.T) (u, v - 3 - (j * gadget.depth i.T : Nat))) ∨
    isOpen floor (u, v - 3 - (i.s * gadget.depth i.T : Nat)) := by
  rw [slices, List.append_assoc, isOpen_append, isOpen_append, isOpen_repeated, length_repeated,
    Gadget.length_slices]
  rfl

end Narrow
end Hardtris
