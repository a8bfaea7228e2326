import Hardtris.Statement

/-!
# Boards and flights

What filling cells does to a board, and the three properties of a rotation system without kicks that
the proofs use.
-/

namespace Hardtris

/-- A list, `n` times over. -/
def repeated {α} (n : Nat) (xs : List α) : List α := (List.replicate n xs).flatten

@[simp] theorem repeated_zero {α} (xs : List α) : repeated 0 xs = [] := rfl

theorem repeated_succ {α} (n : Nat) (xs : List α) : repeated (n + 1) xs = xs ++ repeated n xs := by
  simp [repeated, List.replicate_succ]

theorem repeated_add {α} (m n : Nat) (xs : List α) :
    repeated (m + n) xs = repeated m xs ++ repeated n xs := by
  simp [repeated, ← List.replicate_append_replicate]

theorem repeated_succ' {α} (n : Nat) (xs : List α) : repeated (n + 1) xs = repeated n xs ++ xs := by
  rw [repeated_add]; simp [repeated]

@[simp] theorem length_repeated {α} (n : Nat) (xs : List α) :
    (repeated n xs).length = n * xs.length := by
  simp [repeated]

theorem map_repeated {α β} (f : α → β) (n : Nat) (xs : List α) :
    (repeated n xs).map f = repeated n (xs.map f) := by
  simp [repeated]

theorem mem_of_mem_repeated {α} {n : Nat} {xs : List α} {x : α} (h : x ∈ repeated n xs) : x ∈ xs := by
  obtain ⟨l, hl, hx⟩ := List.mem_flatten.1 h
  exact (List.mem_replicate.1 hl).2 ▸ hx

theorem getElem?_repeated {α} {n i j : Nat} {xs : List α} (hi : i < n) (hj : j < xs.length) :
    (repeated n xs)[i * xs.length + j]? = xs[j]? := by
  obtain ⟨k, rfl⟩ : ∃ k, n = i + (k + 1) := ⟨n - i - 1, by omega⟩
  rw [repeated_add, repeated_succ, List.getElem?_append_right (by simp)]
  simp [List.getElem?_append_left hj]

namespace Board

/-- Every row is as long as the board is wide. -/
def IsRectangle (b : Board) : Prop := ∀ row ∈ b.rows, row.length = b.width

theorem Valid.isRectangle {b : Board} (h : b.Valid) : b.IsRectangle := fun row hr => (h row hr).1

theorem isFree_natCast (b : Board) (x y : Nat) :
    b.isFree (x, y) ↔ ∃ row, b.rows[y]? = some row ∧ row[x]? = some false := by
  simp [isFree, Option.bind_eq_some_iff]

theorem isFree_iff (b : Board) (c : Cell) :
    b.isFree c ↔ ∃ (x y : Nat) (row : List Bool),
      c = ((x : Int), (y : Int)) ∧ b.rows[y]? = some row ∧ row[x]? = some false := by
  constructor
  · obtain ⟨x, y⟩ := c
    intro h
    simp only [isFree, Bool.and_eq_true, decide_eq_true_eq, beq_iff_eq, Option.bind_eq_some_iff] at h
    obtain ⟨⟨hx, hy⟩, row, h⟩ := h
    exact ⟨x.toNat, y.toNat, row, by simp only [Prod.mk.injEq]; omega, h⟩
  · rintro ⟨x, y, row, rfl, h⟩
    exact (isFree_natCast b x y).2 ⟨row, h⟩

theorem isFree_inside {b : Board} (hb : b.IsRectangle) {c : Cell} (h : b.isFree c) :
    0 ≤ c.1 ∧ c.1 < b.width ∧ 0 ≤ c.2 ∧ c.2 < b.rows.length := by
  obtain ⟨x, y, row, rfl, hy, hx⟩ := (isFree_iff b c).1 h
  have := hb row (List.mem_of_getElem? hy)
  have := (List.getElem?_eq_some_iff.1 hy).1
  have := (List.getElem?_eq_some_iff.1 hx).1
  simp only; omega

@[simp] theorem width_fill (b : Board) (cells : List Cell) : (b.fill cells).width = b.width := rfl

@[simp] theorem length_fill (b : Board) (cells : List Cell) :
    (b.fill cells).rows.length = b.rows.length := by simp [fill]

theorem isFree_fill (b : Board) (cells : List Cell) (c : Cell) :
    (b.fill cells).isFree c ↔ b.isFree c ∧ c ∉ cells := by
  obtain ⟨x, y⟩ := c
  by_cases h : 0 ≤ x ∧ 0 ≤ y
  · obtain ⟨x, rfl⟩ := Int.eq_ofNat_of_zero_le h.1
    obtain ⟨y, rfl⟩ := Int.eq_ofNat_of_zero_le h.2
    simp only [isFree_natCast, fill, List.getElem?_mapIdx]
    cases b.rows[y]? with
    | none => simp
    | some row => cases hx : row[x]? <;> simp [List.getElem?_mapIdx, hx]
  · simp only [isFree]; grind

theorem IsRectangle.fill {b : Board} (hb : b.IsRectangle) (cells : List Cell) :
    (b.fill cells).IsRectangle := by
  intro row hr
  obtain ⟨y, hy, rfl⟩ := List.mem_mapIdx.1 hr
  simpa using hb _ (List.getElem_mem hy)

/-- No row vanishes if each has an empty cell. -/
theorem vanish_eq_self {b : Board} (h : ∀ y < b.rows.length, ∃ x : Int, b.isFree (x, y)) :
    b.vanish = b := by
  have : b.rows.filter (·.contains false) = b.rows := by
    refine List.filter_eq_self.2 fun row hr => ?_
    obtain ⟨y, hy, rfl⟩ := List.getElem_of_mem hr
    obtain ⟨x, hx⟩ := h y hy
    obtain ⟨x', y', row, e, hr, hx⟩ := (isFree_iff _ _).1 hx
    obtain rfl : y = y' := by have := (Prod.mk.inj e).2; omega
    rw [(List.getElem?_eq_some_iff.1 hr).2]
    simpa using List.mem_of_getElem? hx
  simp only [vanish, this]; simp

end Board

/-- A rotation system in which a turn is about a cell of the piece, with no kicks. -/
structure Rotation.Plain (r : Rotation) : Prop where
  noKicks : ∀ kind old new, r.kicks kind old new = [(0, 0)]
  pivot : ∀ kind o, (0, 0) ∈ r.cells kind o
  four : ∀ kind o, (r.cells kind o).length = 4 ∧ (r.cells kind o).Nodup
  near : ∀ kind o, ∀ d ∈ r.cells kind o, -2 ≤ d.1 ∧ d.1 ≤ 2 ∧ -2 ≤ d.2 ∧ d.2 ≤ 2
  joined : ∀ kind o, ∀ d ∈ r.cells kind o, d.1 = 2 ∨ d.1 = -2 → (d.1 / 2, d.2) ∈ r.cells kind o

theorem instant_plain : instant.Plain := by
  refine ⟨fun _ _ _ => rfl, ?_, ?_, ?_, ?_⟩ <;> intro kind <;> cases kind <;> decide

theorem nes_plain : nes.Plain := by
  refine ⟨fun _ _ _ => rfl, ?_, ?_, ?_, ?_⟩ <;> intro kind <;> cases kind <;> decide

theorem fits_iff {rules : Rules} {b : Board} {kind : Kind} {p : Pose} :
    fits rules b kind p ↔
      ∀ d ∈ rules.rotation.cells kind p.orientation, b.isFree (p.x + d.1, p.y + d.2) := by
  simp [fits, covers]

theorem mem_covers {rules : Rules} {kind : Kind} {p : Pose} {c : Cell} :
    c ∈ covers rules kind p ↔
      ∃ d ∈ rules.rotation.cells kind p.orientation, (p.x + d.1, p.y + d.2) = c := by
  simp [covers]

/-- Without kicks, a turn changes only the orientation. -/
theorem turn_eq_some {rules : Rules} (plain : rules.rotation.Plain) {b : Board} {kind : Kind}
    {p q : Pose} {to : Fin 4} :
    turn rules b kind p to = some q ↔ q = { p with orientation := to } ∧ fits rules b kind q := by
  simp only [turn, plain.noKicks, List.map, Pose.shift, Int.add_zero, List.find?]
  split <;> grind

theorem Reach.fits {rules : Rules} {b : Board} {kind : Kind} {p : Pose} {d m : Nat}
    (h : Reach rules b kind p d m) : fits rules b kind p := by
  cases h with
  | enter h | drop _ h | slide _ _ _ _ h => exact h
  | turn _ _ _ _ h => exact List.find?_some h

end Hardtris
