import Hardtris.Window

/-!
# Buckets of every depth

A pattern is a list of rows in which some runs may be of any length. Every window of every bucket
that a pattern spells is one of finitely many (`Spells.cut`), and shortening long runs loses no bucket
(`Spells.shorten`).
-/

namespace Hardtris

inductive Part
  | row (row : Row)
  /-- These rows, any number of times. -/
  | more (rows : List Row)
  deriving DecidableEq, Hashable

abbrev Pattern := List Part

def exactly (rows : List Row) : Pattern := rows.map .row

inductive Spells : Pattern → List Row → Prop
  | nil : Spells [] []
  | row {p w} (r : Row) : Spells p w → Spells (.row r :: p) (r :: w)
  | more {p w} (rows : List Row) (n : Nat) : Spells p w → Spells (.more rows :: p) (repeated n rows ++ w)

namespace Pattern

/-- The ways to take the first row off a pattern. -/
def heads : Pattern → List (Row × Pattern)
  | [] => []
  | .row r :: p => [(r, p)]
  | .more [] :: p => heads p
  | .more (r :: rows) :: p => (r, exactly rows ++ .more (r :: rows) :: p) :: heads p

/-- The ways to take the first `n` rows off a pattern. -/
def starts : Nat → Pattern → List (List Row × Pattern)
  | 0, p => [([], p)]
  | n + 1, p => (heads p).flatMap fun (r, q) => (starts n q).map fun (rows, rest) => (r :: rows, rest)

/-- The ways to split a pattern in two. -/
def splits : Pattern → List (Pattern × Pattern)
  | [] => [([], [])]
  | .row r :: p => ([], .row r :: p) :: (splits p).map fun (a, b) => (.row r :: a, b)
  | .more rows :: p =>
    ((List.range rows.length).map fun n =>
      (.more rows :: exactly (rows.take n), exactly (rows.drop n) ++ .more rows :: p)) ++
    (splits p).map fun (a, b) => (.more rows :: a, b)

/-- The ways to cut a window of `n` rows out of a pattern. -/
def cuts (n : Nat) (p : Pattern) : List (Pattern × List Row × Pattern) :=
  (splits p).flatMap fun (a, b) => (starts n b).map (a, ·)

def run (rows : List Row) (keep count : Nat) (more : Bool) : Pattern :=
  exactly (repeated (min count keep) rows) ++ if more || keep < count then [.more rows] else []

/-- Forgets the length of each run of `rows` that is longer than `keep`. -/
def shorten (rows : List Row) (keep : Nat) : (fuel count : Nat) → (more : Bool) → Pattern → Pattern
  | fuel + 1, count, more, part :: p =>
    if part = .more rows then shorten rows keep fuel count true p
    else if (exactly rows).isPrefixOf (part :: p) then
      shorten rows keep fuel (count + 1) more ((part :: p).drop rows.length)
    else run rows keep count more ++ part :: shorten rows keep fuel 0 false p
  | _, count, more, p => run rows keep count more ++ p

/-- Every bucket that the pattern spells has at least `least` room. -/
def hasRoom (least : Int) : Pattern → Bool
  | [] => least ≤ 0
  | .row r :: p => hasRoom (least - Setting.room [r]) p
  | .more rows :: p => 0 ≤ Setting.room rows && hasRoom least p

end Pattern

open Setting (room)

theorem room_append (a b : List Row) : room (a ++ b) = room a + room b := by simp [room]

theorem room_repeated (n : Nat) (rows : List Row) : room (repeated n rows) = n * room rows := by
  induction n with
  | zero => simp [room]
  | succ n ih => rw [repeated_succ', room_append, ih]; simp [Int.add_mul]

namespace Spells

theorem exactly (rows : List Row) : Spells (exactly rows) rows := by
  induction rows with
  | nil => exact .nil
  | cons r _ ih => exact .row r ih

theorem append {p q : Pattern} {v w : List Row} (hp : Spells p v) (hq : Spells q w) :
    Spells (p ++ q) (v ++ w) := by
  induction hp with
  | nil => exact hq
  | row r _ ih => exact .row r ih
  | more rows n _ ih => rw [List.append_assoc]; exact .more rows n ih

theorem of_exactly {rows : List Row} {p : Pattern} {w : List Row}
    (h : Spells (Hardtris.exactly rows ++ p) w) : ∃ rest, w = rows ++ rest ∧ Spells p rest := by
  induction rows generalizing w with
  | nil => exact ⟨w, rfl, h⟩
  | cons r rows ih =>
    cases h with
    | row _ h => obtain ⟨rest, rfl, spelt⟩ := ih h; exact ⟨rest, rfl, spelt⟩

theorem head {p : Pattern} {w : List Row} (h : Spells p w) {r : Row} {rest : List Row}
    (e : w = r :: rest) : ∃ q, (r, q) ∈ p.heads ∧ Spells q rest := by
  induction h with
  | nil => cases e
  | row _ h => cases e; exact ⟨_, by simp [Pattern.heads], h⟩
  | @more p w rows n h ih =>
    match rows, n with
    | [], n => exact ih (by simpa [repeated] using e)
    | _ :: _, 0 => obtain ⟨q, hq, h⟩ := ih e; exact ⟨q, by simp [Pattern.heads, hq], h⟩
    | x :: rows, n + 1 =>
      rw [repeated_succ, List.append_assoc] at e
      cases e
      exact ⟨_, by simp [Pattern.heads], (exactly rows).append (.more (r :: rows) n h)⟩

theorem start {p : Pattern} {rows rest : List Row} (h : Spells p (rows ++ rest)) :
    ∃ q, (rows, q) ∈ Pattern.starts rows.length p ∧ Spells q rest := by
  induction rows generalizing p with
  | nil => exact ⟨p, by simp [Pattern.starts], h⟩
  | cons r rows ih =>
    obtain ⟨q, hq, h⟩ := h.head rfl
    obtain ⟨q', hq', h⟩ := ih h
    exact ⟨q', List.mem_flatMap.2 ⟨_, hq, List.mem_map.2 ⟨_, hq', rfl⟩⟩, h⟩

theorem split {p : Pattern} {w : List Row} (h : Spells p w) (n : Nat) :
    ∃ a b, (a, b) ∈ p.splits ∧ Spells a (w.take n) ∧ Spells b (w.drop n) := by
  induction h generalizing n with
  | nil => exact ⟨[], [], by simp [Pattern.splits], by simpa using .nil, by simpa using .nil⟩
  | @row p w r h ih =>
    cases n with
    | zero => exact ⟨[], _, by simp [Pattern.splits], .nil, .row r h⟩
    | succ n =>
      obtain ⟨a, b, hab, ha, hb⟩ := ih n
      exact ⟨.row r :: a, b, .tail _ (List.mem_map.2 ⟨_, hab, rfl⟩), .row r ha, hb⟩
  | @more p w rows k h ih =>
    by_cases hn : k * rows.length ≤ n
    · obtain ⟨a, b, hab, ha, hb⟩ := ih (n - k * rows.length)
      refine ⟨.more rows :: a, b, List.mem_append_right _ (List.mem_map.2 ⟨_, hab, rfl⟩), ?_, ?_⟩
      · rw [List.take_append, List.take_of_length_le (by simpa using hn), length_repeated]
        exact .more rows k ha
      · rwa [List.drop_append, List.drop_of_length_le (by simpa using hn), length_repeated]
    · have pos : 0 < rows.length := Nat.pos_of_ne_zero fun e => by simp [e] at hn
      have hi : n / rows.length < k := (Nat.div_lt_iff_lt_mul pos).2 (by omega)
      have hj := Nat.mod_lt n pos
      have hn := Nat.div_add_mod' n rows.length
      generalize n / rows.length = i, n % rows.length = j at *
      obtain ⟨k, rfl⟩ : ∃ k', k = i + (k' + 1) := ⟨k - i - 1, by omega⟩
      have e : repeated (i + (k + 1)) rows ++ w =
          (repeated i rows ++ rows.take j) ++ (rows.drop j ++ (repeated k rows ++ w)) := by
        rw [List.append_assoc, ← List.append_assoc (rows.take j), List.take_append_drop]
        simp [repeated_add, repeated_succ]
      have len : (repeated i rows ++ rows.take j).length = n := by simp; omega
      refine ⟨_, _, List.mem_append_left _ (List.mem_map.2 ⟨j, List.mem_range.2 hj, rfl⟩), ?_, ?_⟩
      · rw [e, List.take_left' len]; exact .more rows i (exactly _)
      · rw [e, List.drop_left' len]; exact (exactly _).append (.more rows k h)

theorem cut {p : Pattern} {before rows after : List Row} (h : Spells p (before ++ rows ++ after)) :
    ∃ a b, (a, rows, b) ∈ p.cuts rows.length ∧ Spells a before ∧ Spells b after := by
  obtain ⟨a, q, haq, ha, hq⟩ := h.split before.length
  rw [List.append_assoc] at ha hq
  rw [List.take_left] at ha
  rw [List.drop_left] at hq
  obtain ⟨b, hb, h⟩ := hq.start
  exact ⟨a, b, List.mem_flatMap.2 ⟨_, haq, List.mem_map.2 ⟨_, hb, rfl⟩⟩, ha, h⟩

theorem run (rows : List Row) (keep : Nat) {count n : Nat} {more : Bool}
    (h : n = count ∨ more ∧ count ≤ n) : Spells (Pattern.run rows keep count more) (repeated n rows) := by
  unfold Pattern.run
  split
  · have := (exactly (repeated (min count keep) rows)).append (.more rows (n - min count keep) .nil)
    rwa [List.append_nil, ← repeated_add, Nat.add_sub_cancel' (by omega)] at this
  · have : min count keep = n := by grind
    simpa [this] using exactly (repeated n rows)

theorem shorten (rows : List Row) (keep fuel : Nat) {count n : Nat} {more : Bool} {p : Pattern}
    {w : List Row} (h : Spells p w) (hn : n = count ∨ more ∧ count ≤ n) :
    Spells (Pattern.shorten rows keep fuel count more p) (repeated n rows ++ w) := by
  fun_induction Pattern.shorten rows keep fuel count more p generalizing n w with
  | case1 _ _ _ _ ih =>
    cases h with
    | more _ k h => rw [← List.append_assoc, ← repeated_add]; exact ih h (.inr ⟨rfl, by omega⟩)
  | case2 _ _ _ part p _ hp ih =>
    obtain ⟨q, e⟩ := List.isPrefixOf_iff_prefix.1 hp
    rw [← e] at h ih ⊢
    obtain ⟨rest, rfl, spelt⟩ := h.of_exactly
    rw [List.drop_left' (by simp [Hardtris.exactly])] at ih ⊢
    rw [← List.append_assoc, ← repeated_succ']
    exact ih spelt (by grind)
  | case3 _ _ _ part p _ _ ih =>
    refine (run rows keep hn).append ?_
    cases h with
    | row r h => exact .row r (ih (n := 0) h (.inl rfl))
    | more rows k h => exact .more rows k (ih (n := 0) h (.inl rfl))
  | case4 => exact (run rows keep hn).append h

theorem le_room {p : Pattern} {w : List Row} (h : Spells p w) {least : Int} (hp : p.hasRoom least) :
    least ≤ room w := by
  induction h generalizing least with
  | nil => simpa [Pattern.hasRoom, room] using hp
  | @row _ w r _ ih => have := ih hp; have := room_append [r] w; simp only [List.singleton_append] at this; omega
  | more rows n _ ih =>
    simp only [Pattern.hasRoom, Bool.and_eq_true, decide_eq_true_eq] at hp
    have := ih hp.2
    have := Int.mul_nonneg (Int.natCast_nonneg n) hp.1
    rw [room_append, room_repeated]; omega

end Spells
end Hardtris
