import Hardtris.Statement

/-!
# Triples and buckets

If the numbers are dealt to s buckets and none gets more than a triple's cells, each gets a triple.
Conversely, triples give such a deal. A deal is a list that names the bucket of each number.
-/

namespace Hardtris

/-- The numbers that go to bucket `j`, in order. -/
def share : (numbers bucket : List Nat) → (j : Nat) → List Nat
  | a :: numbers, k :: bucket, j => if k = j then a :: share numbers bucket j else share numbers bucket j
  | _, _, _ => []

/-- What the numbers that go to bucket `j` cost together. -/
def load (cost : Nat → Nat) : (numbers bucket : List Nat) → (j : Nat) → Nat
  | a :: numbers, k :: bucket, j => (if k = j then cost a else 0) + load cost numbers bucket j
  | _, _, _ => 0

theorem load_eq_sum_share (cost : Nat → Nat) (numbers bucket : List Nat) (j : Nat) :
    load cost numbers bucket j = ((share numbers bucket j).map cost).sum := by
  fun_induction share numbers bucket j <;> simp_all [load]

private theorem flatMap_insert_perm (f : Nat → List Nat) (a k s : Nat) :
    ((List.range s).flatMap fun j => if k = j then a :: f j else f j).Perm
      ((if k < s then [a] else []) ++ (List.range s).flatMap f) := by
  induction s with
  | zero => simp
  | succ s ih =>
    rw [List.perm_iff_count] at ih ⊢
    intro x
    have := ih x
    simp only [List.range_succ, List.flatMap_append, List.count_append, List.flatMap_singleton] at *
    grind

theorem flatMap_share_perm {s : Nat} : ∀ {numbers bucket : List Nat}, bucket.length = numbers.length →
    (∀ j ∈ bucket, j < s) → ((List.range s).flatMap (share numbers bucket)).Perm numbers
  | [], _, _, _ => by simp [share]
  | a :: numbers, k :: bucket, hl, hs => by
    rw [List.forall_mem_cons] at hs
    refine (flatMap_insert_perm (share numbers bucket) a k s).trans ?_
    simpa [hs.1] using flatMap_share_perm (Nat.succ.inj hl) hs.2

private theorem sum_map_affine (u f : Nat) (xs : List Nat) :
    (xs.map fun a => u + f * a).sum = xs.length * u + f * xs.sum := by
  induction xs with
  | nil => simp
  | cons a xs ih => simp only [List.map_cons, List.sum_cons, List.length_cons, ih]; grind

private theorem sum_le_of_le {f : Nat → Nat} {c s : Nat} (h : ∀ j < s, f j ≤ c) :
    ((List.range s).map f).sum ≤ s * c ∧ (((List.range s).map f).sum = s * c → ∀ j < s, f j = c) := by
  induction s with
  | zero => simp
  | succ s ih =>
    have ih := ih fun j hj => h j (by omega)
    have := h s (by omega)
    simp only [List.range_succ, List.map_append, List.sum_append, List.map, List.sum_cons, List.sum_nil,
      Nat.succ_mul]
    refine ⟨by omega, fun e j hj => ?_⟩
    by_cases hjs : j = s
    · subst hjs; omega
    · exact ih.2 (by omega) j (by omega)

private theorem sum_map_flatMap (cost : Nat → Nat) (f : Nat → List Nat) (js : List Nat) :
    ((js.flatMap f).map cost).sum = (js.map fun j => ((f j).map cost).sum).sum := by
  induction js <;> simp_all

/-- Numbers between T/4 and T/2 that cost as much as a triple are one. -/
private theorem triple_of_cost {T u f : Nat} (hf : 0 < f) (hT : 0 < T) {xs : List Nat}
    (bounded : ∀ a ∈ xs, T < 4 * a ∧ 2 * a < T) (h : xs.length * u + f * xs.sum = 3 * u + f * T) :
    xs.length = 3 ∧ xs.sum = T := by
  have few : xs.length ≤ 2 → xs.sum < T := by
    match xs with
    | [] | [_] | [_, _] => simp at bounded ⊢ <;> omega
    | _ :: _ :: _ :: _ => simp
  have many : 4 ≤ xs.length → T < xs.sum := by
    match xs with
    | [] | [_] | [_, _] | [_, _, _] => simp
    | _ :: _ :: _ :: _ :: _ => simp only [List.forall_mem_cons, List.sum_cons] at bounded ⊢; omega
  have three : xs.length = 3 := by
    rcases Nat.lt_trichotomy xs.length 3 with hl | hl | hl
    · have := Nat.mul_lt_mul_of_pos_left (few (by omega)) hf
      have := Nat.mul_le_mul_right u (Nat.le_of_lt hl)
      omega
    · exact hl
    · have := Nat.mul_lt_mul_of_pos_left (many hl) hf
      have := Nat.mul_le_mul_right u (Nat.le_of_lt hl)
      omega
  exact ⟨three, Nat.eq_of_mul_eq_mul_left hf (by rw [three] at h; omega)⟩

theorem Instance.number_pos (i : Instance) {a : Nat} (h : a ∈ i.numbers) : 0 < a := by
  have := i.bounded a h; omega

theorem Instance.three_le_T (i : Instance) : 3 ≤ i.T := by
  have hl : 0 < i.numbers.length := by have := i.count; have := i.positive; omega
  have := i.bounded _ (List.getElem_mem hl); omega

theorem Instance.hasTriples_of_shares (i : Instance) (u f : Nat) (hf : 0 < f) (bucket : List Nat)
    (hl : bucket.length = i.numbers.length) (hs : ∀ j ∈ bucket, j < i.s)
    (h : ∀ j < i.s, load (fun a => u + f * a) i.numbers bucket j ≤ 3 * u + f * i.T) :
    i.HasTriples := by
  have perm := flatMap_share_perm hl hs
  simp only [load_eq_sum_share] at h
  have exact := (sum_le_of_le h).2 (by
    rw [← sum_map_flatMap, (perm.map _).sum_nat, sum_map_affine, i.count, i.total]; grind)
  refine ⟨(List.range i.s).map (share i.numbers bucket), perm, fun triple ht => ?_⟩
  obtain ⟨j, hj, rfl⟩ := List.mem_map.1 ht
  refine triple_of_cost (u := u) hf (by have := i.three_le_T; omega)
    (fun a ha => i.bounded a (perm.subset (List.mem_flatMap.2 ⟨j, hj, ha⟩))) ?_
  rw [← sum_map_affine, exact j (List.mem_range.1 hj)]

private theorem exists_deal {s : Nat} {numbers : List Nat} : ∀ {f : Nat → List Nat},
    ((List.range s).flatMap f).Perm numbers → ∃ bucket : List Nat, bucket.length = numbers.length ∧
      (∀ j ∈ bucket, j < s) ∧ ∀ j < s, (share numbers bucket j).Perm (f j) := by
  induction numbers with
  | nil => exact fun h => ⟨[], rfl, by simp, by simpa [share] using h⟩
  | cons a numbers ih =>
    intro f h
    obtain ⟨k, hk, ha⟩ := List.mem_flatMap.1 (h.symm.subset List.mem_cons_self)
    rw [List.mem_range] at hk
    let f' j := if k = j then (f j).erase a else f j
    have each j : (if k = j then a :: f' j else f' j).Perm (f j) := by
      by_cases e : k = j
      · subst e; simpa [f'] using (List.perm_cons_erase ha).symm
      · simp [f', e]
    have all (js : List Nat) :
        (js.flatMap fun j => if k = j then a :: f' j else f' j).Perm (js.flatMap f) := by
      induction js with
      | nil => rfl
      | cons j js ih => exact (each j).append ih
    obtain ⟨bucket, hl, hs, hp⟩ := ih (f := f') (by
      simpa [hk] using (flatMap_insert_perm f' a k s).symm.trans ((all _).trans h))
    refine ⟨k :: bucket, by simp [hl], List.forall_mem_cons.2 ⟨hk, hs⟩, fun j hj => .trans ?_ (each j)⟩
    simp only [share]
    split <;> simp [hp j hj]

/-- Triples give each bucket three numbers of sum T. -/
theorem Instance.HasTriples.exists_shares {i : Instance} (h : i.HasTriples) :
    ∃ bucket : List Nat, bucket.length = i.numbers.length ∧ (∀ j ∈ bucket, j < i.s) ∧
      ∀ j < i.s, (share i.numbers bucket j).length = 3 ∧ (share i.numbers bucket j).sum = i.T := by
  obtain ⟨triples, perm, ht⟩ := h
  have count : triples.length = i.s := by
    have := perm.length_eq
    rw [List.length_flatten, List.map_congr_left (g := fun _ => 3) fun t h => (ht t h).1, i.count] at this
    simp [List.map_const'] at this; omega
  have : (List.range i.s).map (fun j => triples[j]?.getD []) = triples :=
    List.ext_getElem (by simp [count]) fun j _ h => by simp [h]
  obtain ⟨bucket, hl, hs, hp⟩ := exists_deal (s := i.s) (numbers := i.numbers) (f := fun j => triples[j]?.getD [])
    (by rw [List.flatMap_def, this]; exact perm)
  refine ⟨bucket, hl, hs, fun j hj => ?_⟩
  rw [(hp j hj).length_eq, (hp j hj).sum_nat]
  exact ht _ (by simp [count, hj])

end Hardtris
