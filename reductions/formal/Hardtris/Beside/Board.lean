import Hardtris.Slices

/-!
# The board of buckets side by side

The rows and the queue that `Beside.construction` spells, and which cells of its board are free.
-/

namespace Hardtris.Beside
variable (g : Beside)

/-- The board is a rectangle with no full row. -/
def WellFormed : Prop :=
  g.IsRectangle ∧ g.lock.length ≤ g.head.length ∧
    ∀ slice ∈ g.well :: g.lock, slice.length = g.well.length ∧ false ∈ slice

instance : Decidable g.WellFormed := by unfold WellFormed; infer_instance

def boardWidth (s : Nat) : Nat := s * (g.width + 1) + (g.margin + g.well.length)

/-- The number of empty rows. -/
def sky (i : Instance) : Nat := 5 + g.moreSky.value i 0

/-- The leftmost column of bucket `j`. -/
def column (j : Nat) : Nat := (if g.wellOnLeft then g.well.length + 1 else g.margin) + j * (g.width + 1)

/-- The leftmost column of the well. -/
def wellColumn (s : Nat) : Nat := if g.wellOnLeft then 0 else g.margin + s * (g.width + 1)

/-- The rows of the well, from the top. -/
def wellSlices (T : Nat) : List Slice := g.lock ++ .replicate (g.depth T - g.lock.length) g.well

def rowCells (s : Nat) (slice well : Slice) : List Bool :=
  if g.wellOnLeft then well ++ repeated s (true :: slice) ++ .replicate g.margin true
  else .replicate g.margin true ++ repeated s (slice ++ [true]) ++ well

/-- The rows that are not empty, from the top. -/
def filledRows (i : Instance) : List Slice :=
  List.zipWith (g.rowCells i.s) (g.slices i.T) (g.wellSlices i.T)

theorem spell_row (i : Instance) (slice well : Slice) :
    (g.row slice well).spell i = g.rowCells i.s slice well := by
  unfold row rowCells; split <;> rfl

theorem spell_queue (i : Instance) : g.construction.queue.spell i =
    g.pieces i ++ (g.key ++ repeated (g.roundsPerT * i.T + g.rounds) g.round) := rfl

theorem value_height (i : Instance) : g.construction.height.value i 0 = g.depth i.T := by
  simp only [construction, Count.value, Gadget.value_periodsCount, Gadget.depth]; omega

@[simp] theorem width_board (i : Instance) : (g.construction.board i).width = g.boardWidth i.s := rfl

/-- A bucket and its wall end before the next bucket starts. -/
theorem column_lt {j k : Nat} (h : j < k) : g.column j + g.width < g.column k := by
  have := Nat.mul_le_mul_right (g.width + 1) (Nat.succ_le_of_lt h)
  simp only [column, Nat.succ_mul] at *; omega

/-- A bucket lies in the board, with a wall between it and the well. -/
theorem column_inside {j s : Nat} (h : j < s) : g.column j + g.width ≤ g.boardWidth s ∧
    (g.column j + g.width < g.wellColumn s ∨ g.wellColumn s + g.well.length < g.column j) := by
  have := Nat.mul_le_mul_right (g.width + 1) (Nat.succ_le_of_lt h)
  simp only [column, wellColumn, boardWidth, Nat.succ_mul] at *; split <;> omega

theorem wellColumn_inside (s : Nat) : g.wellColumn s + g.well.length ≤ g.boardWidth s := by
  simp only [wellColumn, boardWidth]; split <;> omega

theorem nth_rowCells {s : Nat} {slice well : Slice} (hs : slice.length = g.width)
    (hw : well.length = g.well.length) (x : Int) : nth (g.rowCells s slice well) x = some false ↔
      (∃ j < s, nth slice (x - g.column j) = some false) ∨ nth well (x - g.wellColumn s) = some false := by
  unfold rowCells column wellColumn
  split
  · simp only [nth_append, nth_repeated, nth_cons, nth_replicate]
    simp [hs, hw, Int.sub_sub, or_comm, Int.add_assoc, Int.add_comm 1]
  · simp only [nth_append, nth_repeated, nth_cons, nth_replicate]
    simp [hs, Int.sub_sub]

variable {g} (wf : g.WellFormed)
include wf

theorem length_wellSlices (T : Nat) : (g.wellSlices T).length = g.depth T := by
  have := wf.2.1
  simp only [wellSlices, List.length_append, List.length_replicate, Gadget.depth]; omega

theorem of_mem_wellSlices {T : Nat} {slice : Slice} (h : slice ∈ g.wellSlices T) :
    slice.length = g.well.length ∧ false ∈ slice := by
  apply wf.2.2
  simp only [wellSlices, List.mem_append, List.mem_replicate] at h
  grind

theorem length_filledRows (i : Instance) : (g.filledRows i).length = g.depth i.T := by
  simp [filledRows, length_wellSlices wf]

theorem board_eq (i : Instance) : g.construction.board i =
    ⟨g.boardWidth i.s, (g.filledRows i).reverse ++ skyRows (g.sky i) (g.boardWidth i.s)⟩ := by
  have lock := wf.2.1
  have zip (f : Slice → Slice → Slice) (n : Nat) (xs : List Slice) (h : xs.length = n) :
      List.zipWith f xs (.replicate n g.well) = xs.map (f · g.well) := by
    subst h; induction xs <;> simp_all [List.replicate_succ]
  have split : g.slices i.T = g.head.take g.lock.length ++
      (g.head.drop g.lock.length ++ repeated (g.periods i.T) g.period ++ g.foot) := by
    simp only [← List.append_assoc, List.take_append_drop]; rfl
  have top : List.zipWith (g.rowCells i.s) (g.head.take g.lock.length) g.lock =
      List.zipWith (g.rowCells i.s) g.head g.lock := by
    rw [List.zipWith_eq_zipWith_take_min (l₁ := g.head), Nat.min_eq_right lock, List.take_length]
  rw [filledRows, split, wellSlices, List.zipWith_append (by simp [lock]), top,
    zip _ _ _ (by simp [Gadget.depth]; omega)]
  simp only [Construction.board, construction, Word.spell_times, Word.spell_append, Word.spell_letters,
    List.map_append, map_repeated, List.map_map, Function.comp_def, spell_row, List.map_reverse,
    List.map_zipWith, List.reverse_append, reverse_repeated, repeated_singleton,
    List.map_replicate, List.append_assoc]
  rfl

theorem length_board (i : Instance) : (g.construction.board i).rows.length = g.depth i.T + g.sky i := by
  simp [board_eq wf, length_filledRows wf]

theorem valid_board (i : Instance) : (g.construction.board i).Valid := by
  rw [board_eq wf]
  have := List.length_pos_of_mem (wf.2.2 _ List.mem_cons_self).2
  refine Board.valid_append_skyRows (by unfold boardWidth; omega) fun row hr => ?_
  obtain ⟨v, hv⟩ := exists_nth_of_mem (List.mem_reverse.1 hr)
  obtain ⟨slice, well, hs, hw, rfl⟩ := nth_zipWith.1 hv
  have hs := wf.1.bucket _ _ (mem_of_nth hs)
  have hw := of_mem_wellSlices wf (mem_of_nth hw)
  unfold rowCells boardWidth
  split <;> simp [hs, hw] <;> omega

theorem staysBelow_board (i : Instance) : (g.construction.board i).StaysBelow (g.depth i.T) := by
  rw [board_eq wf, ← length_filledRows wf, ← List.length_reverse]
  exact Board.staysBelow_append_skyRows _ _ _

/-- A free cell is in the sky, in a bucket or in the well. Slices count from the top. -/
theorem isFree_board (i : Instance) (x y : Int) : (g.construction.board i).isFree (x, y) ↔
    (0 ≤ x ∧ x < g.boardWidth i.s ∧ g.depth i.T ≤ y ∧ y < g.depth i.T + g.sky i) ∨
    (∃ j < i.s, isOpen (g.slices i.T) (x - g.column j, g.depth i.T - 1 - y)) ∨
    isOpen (g.wellSlices i.T) (x - g.wellColumn i.s, g.depth i.T - 1 - y) := by
  rw [board_eq wf, Board.isFree_eq_isOpen, isOpen_append, isOpen_skyRows, isOpen_reverse,
    List.length_reverse, length_filledRows wf, or_comm]
  refine or_congr (by omega) ?_
  generalize (g.depth i.T : Int) - 1 - y = v
  simp only [isOpen_iff, filledRows, nth_zipWith]
  by_cases hv : 0 ≤ v ∧ v < g.depth i.T
  · obtain ⟨slice, hs⟩ := exists_nth (xs := g.slices i.T) (by simpa using hv)
    obtain ⟨well, hw⟩ := exists_nth (xs := g.wellSlices i.T) (by rwa [length_wellSlices wf])
    simpa [hs, hw] using
      g.nth_rowCells (wf.1.bucket _ _ (mem_of_nth hs)) (of_mem_wellSlices wf (mem_of_nth hw)).1 x
  · have hs slice : nth (g.slices i.T) v ≠ some slice := fun h => hv (by simpa using nth_inside h)
    have hw slice : nth (g.wellSlices i.T) v ≠ some slice :=
      fun h => hv (length_wellSlices wf _ ▸ nth_inside h)
    simp [hs, hw]

end Hardtris.Beside
