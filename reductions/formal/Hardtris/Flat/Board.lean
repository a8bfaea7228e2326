import Hardtris.Slices

/-!
# The board of `flat`

Three filled rows: a lock in the first nine columns, and then the buckets, lying down as tunnels.
-/

namespace Hardtris
namespace Flat

/-- A slice is a column, its lowest cell first. The head starts with a full column. -/
def gadget : Gadget where
  width := 3
  head := [cells% "###", cells% "...", cells% "...", cells% "...", cells% "..#", cells% "...",
    cells% "..#", cells% "..#", cells% "..#"]
  period := [cells% "..#", cells% "..#", cells% "..#", cells% "..#", cells% "...",
    cells% "..#", cells% "..#", cells% "...", cells% "..#", cells% "..#", cells% "..#"]
  foot := []
  opening := kinds% "O"
  filler := kinds% "STTJJJ"
  closing := kinds% "STTLL"
  cap := kinds% "OSTLO"
  periodsPerFiller := 1
  spare := 3

/-- The first nine columns. -/
def lock : List Slice := [cells% ".#.", cells% ".#.", cells% ".#.", cells% ".#.", cells% "###",
  cells% "#.#", cells% "#.#", cells% "#.#", cells% "#.#"]

/-- Row `y` of these columns. -/
def across (y : Nat) (columns : List Slice) : List Bool := columns.map (·.getD y true)

def rowWord (y : Nat) : Word Bool :=
  .append (.letters (across y lock)) (.times (.append (.letters (across y gadget.head))
    (.times (.letters (across y gadget.period)) gadget.periodsCount)) .s)

def widthCount : Count := .add (.of 9) (.mul .s (.add (.mul (.of 11) .T) (.of 42)))

end Flat

open Flat in
def flat : Construction where
  width := widthCount
  rows := .append (.letters [rowWord 0, rowWord 1, rowWord 2])
    (.times (.letters [.times (.letters [false]) widthCount]) (.of 5))
  queue := .append gadget.piecesWord (.letters (kinds% "III"))

namespace Flat

/-- Rows 0 to 2 of every column, from the left. -/
def slices (i : Instance) : List Slice := lock ++ repeated i.s (gadget.slices i.T)

def boardWidth (i : Instance) : Nat := 9 + i.s * gadget.depth i.T

theorem depth_eq (T : Nat) : gadget.depth T = 11 * T + 42 := by
  simp [Gadget.depth, Gadget.periods, gadget]; omega

theorem gadget_isRectangle : gadget.IsRectangle := by decide

@[simp] theorem length_slices (i : Instance) : (slices i).length = boardWidth i := by
  simp [slices, boardWidth, lock]; omega

theorem length_of_mem_slices (i : Instance) : ∀ slice ∈ slices i, slice.length = 3 :=
  List.forall_mem_append.2 ⟨by decide, fun _ h => gadget_isRectangle.bucket _ _ (mem_of_mem_repeated h)⟩

theorem spell_queue (i : Instance) : flat.queue.spell i = gadget.pieces i ++ kinds% "III" := rfl

theorem spell_rowWord (i : Instance) (y : Nat) : (rowWord y).spell i = across y (slices i) := by
  simp only [across, slices, Gadget.slices, Gadget.bucket, show gadget.foot = [] from rfl,
    List.map_append, map_repeated, List.append_nil]
  rfl

theorem board_eq (i : Instance) : flat.board i = ⟨boardWidth i,
    [across 0 (slices i), across 1 (slices i), across 2 (slices i)] ++ skyRows 5 (boardWidth i)⟩ := by
  have : widthCount.value i 0 = boardWidth i := by rw [boardWidth, depth_eq]; rfl
  simp only [Construction.board, flat, Word.spell_times, Word.spell_append, Word.spell_letters,
    List.map_append, List.map_cons, spell_rowWord, repeated_singleton, List.map_replicate, this]
  rfl

@[simp] theorem width_board (i : Instance) : (flat.board i).width = boardWidth i := by rw [board_eq]

theorem length_board (i : Instance) : (flat.board i).rows.length = 8 := by simp [board_eq]

theorem valid_board (i : Instance) : (flat.board i).Valid := by
  rw [board_eq]
  refine Board.valid_append_skyRows (by unfold boardWidth; omega) ?_
  have (y : Nat) (hy : y < 3) : (across y (slices i)).length = boardWidth i ∧ false ∈ across y (slices i) := by
    refine ⟨by simp [across], ?_⟩
    rw [across, slices, List.map_append]
    exact List.mem_append_left _ (by revert y; decide)
  simp [this]

theorem staysBelow_board (i : Instance) : (flat.board i).StaysBelow 3 := by
  rw [board_eq]; exact Board.staysBelow_append_skyRows [_, _, _] _ _

theorem nth_across {columns : List Slice} {x : Int} {y : Nat} :
    nth (across y columns) x = some false ↔ isOpen columns (y, x) := by
  have (slice : Slice) : slice[y]?.getD true = false ↔ slice[y]? = some false := by
    cases slice[y]? <;> simp
  simp [across, nth_map, isOpen_iff, this]

theorem isOpen_across {columns : List Slice} {x y : Int} (three : ∀ slice ∈ columns, slice.length = 3) :
    isOpen [across 0 columns, across 1 columns, across 2 columns] (x, y) ↔ isOpen columns (y, x) := by
  simp only [isOpen_cons, nth_across, isOpen_nil]
  constructor
  · rintro (⟨e, h⟩ | ⟨e, h⟩ | ⟨e, h⟩ | h)
    all_goals first | contradiction | (refine Eq.trans ?_ h; congr 2 <;> omega)
  · intro h
    have := isOpen_inside three h
    obtain rfl | rfl | rfl : y = 0 ∨ y = 1 ∨ y = 2 := by omega
    all_goals simp [h]

/-- A free cell is in the sky, or in one of the columns. -/
theorem isFree_board (i : Instance) (x y : Int) : (flat.board i).isFree (x, y) ↔
    (0 ≤ x ∧ x < boardWidth i ∧ 3 ≤ y ∧ y < 8) ∨ isOpen (slices i) (y, x) := by
  rw [board_eq, Board.isFree_eq_isOpen, isOpen_append, isOpen_skyRows, or_comm]
  exact or_congr (by simp; omega) (isOpen_across (length_of_mem_slices i))

/-- Bucket `j` starts at column `9 + j * depth`. -/
theorem isOpen_slices (i : Instance) (u v : Int) : isOpen (slices i) (u, v) ↔ isOpen lock (u, v) ∨
    ∃ j < i.s, isOpen (gadget.slices i.T) (u, v - 9 - (j * gadget.depth i.T : Nat)) := by
  rw [slices, isOpen_append, isOpen_repeated, Gadget.length_slices]
  rfl

end Flat
end Hardtris
