import Std.Data.HashSet
import Hardtris.Gadget
import Hardtris.Patterns
import Hardtris.Triples

/-!
# Each number stays in one bucket

Between two numbers every bucket *rests*: it is spelt by one of a few patterns. Within a number, a
*state* is the list of the patterns of the buckets that the number has touched. The check follows the
number's pieces into every bucket in every way that leaves no doomed window. It holds if each number
ends with just one bucket touched, which rests again and still has room for its cap.

`Check.loads` draws the conclusion, for any play whose pieces act on rows as `Setting.place` says.
-/

namespace Hardtris

open Setting (room)

/-- Remembers values of `f`. Each carries its proof, so looking one up is the same as calling `f`. -/
structure Memo {α β : Type} [BEq α] [Hashable α] (f : α → β) where
  table : Std.DHashMap α fun a => { b // b = f a } := {}

namespace Memo
variable {α β : Type} [BEq α] [LawfulBEq α] [Hashable α] {f : α → β}

def get (memo : Memo f) (a : α) : β :=
  match memo.table.get? a with
  | some b => b
  | none => f a

theorem get_eq (memo : Memo f) : memo.get = f := by
  funext a; unfold get; split
  next b _ => exact b.2
  next => rfl

def learn (memo : Memo f) (a : α) (quick : α → β) (same : quick = f) : Memo f :=
  if memo.table.contains a then memo else ⟨memo.table.insert a ⟨quick a, same ▸ rfl⟩⟩

end Memo

deriving instance Hashable for Kind

abbrev State := List Pattern

/-- What a piece can make of a bucket, or `none` if it may reach out of the bucket. -/
abbrev Successors := Pattern × Kind → Option (List Pattern)

namespace State

def moves (next : Successors) (resting : List Pattern) (kind : Kind) (state : State) : List State :=
  ((state.flatMap fun p => ((next (p, kind)).getD []).map (· :: state.erase p)) ++
    resting.flatMap fun p => ((next (p, kind)).getD []).map (· :: state)).map
    (·.mergeSort fun a b => hash a ≤ hash b)

def advance (next : Successors) (resting : List Pattern) (states : List State) (kind : Kind) :
    Option (List State) :=
  if states.all fun state => (state ++ resting).all fun p => (next (p, kind)).isSome
  then some (Std.HashSet.ofList (states.flatMap (moves next resting kind))).toList else none

/-- The pieces lead from `states` only to states with the property. -/
def lead (next : Successors) (resting : List Pattern) (pieces : List Kind) (states : List State)
    (property : State → Bool) : Bool :=
  (pieces.foldlM (advance next resting) states).any (·.all property)

end State

/-- The finite check of a gadget. -/
structure Check where
  σ : Setting
  gadget : Gadget
  /-- A window has so many rows on each side of a piece's pivot. -/
  reach : Nat
  /-- Blocks of rows that come in runs, each with the length up to which a run is told apart. -/
  runs : List (List Row × Nat)
  /-- The lanes at the start. -/
  initial : List Pattern

namespace Check
variable (check : Check)

def shorten (p : Pattern) : Pattern :=
  check.runs.foldl (fun p (rows, keep) => p.shorten rows keep p.length 0 false) p

def place (key : List Row × Kind) : Option (List (List Row)) := check.σ.place key.1 key.2

def successors (place : List Row × Kind → Option (List (List Row))) : Successors := fun (p, kind) =>
  let cuts := (p.cuts (2 * check.reach + 1)).map fun (a, rows, b) => (a, place (rows, kind), b)
  if cuts.all (·.2.1.isSome) then
    some (cuts.flatMap fun (a, results, b) =>
      (results.getD []).map fun rows => check.shorten (a ++ exactly rows ++ b)).eraseDups
  else none

/-- `resting` and `looping`, the states after a filler, are closed under the pieces of a number. -/
def closed (next : Successors) (resting : List Pattern) (looping : List State) : Bool :=
  let g := check.gadget
  let loops := Std.HashSet.ofList looping
  check.initial.all (check.shorten · ∈ resting) &&
    State.lead next resting (g.opening ++ g.filler) [[]] loops.contains &&
    State.lead next resting g.filler looping loops.contains &&
    State.lead next resting g.closing looping fun
      | [p] => p ∈ resting && p.hasRoom (4 * g.cap.length)
      | _ => false

/-! The search for the two sets. No proof depends on it. -/

abbrev Memory := Memo check.place × Memo (check.successors check.place)

def learn (kind : Kind) (memory : check.Memory) (p : Pattern) : check.Memory :=
  let ⟨places, next⟩ := memory
  if next.table.contains (p, kind) then ⟨places, next⟩ else
    let places := (p.cuts (2 * check.reach + 1)).foldl (fun m cut => m.learn (cut.2.1, kind) _ rfl) places
    ⟨places, next.learn (p, kind) (check.successors places.get) (by rw [Memo.get_eq])⟩

def follow (resting : List Pattern) (pieces : List Kind) (states : List State) :
    StateT check.Memory Option (List State) :=
  pieces.foldlM (init := states) fun states kind => do
    guard (states.length ≤ 20000)
    modify fun memory => (resting ++ states.flatten).foldl (check.learn kind) memory
    State.advance (← get).2.get resting states kind

def findLooping (resting : List Pattern) : (fuel : Nat) → (new : List State) → (seen : Std.HashSet State) →
    StateT check.Memory Option (List State)
  | 0, _, _ => failure
  | fuel + 1, new, seen => do
    if new.isEmpty then return seen.toList
    let seen := seen.insertMany new
    findLooping resting fuel ((← check.follow resting check.gadget.filler new).filter (!seen.contains ·)) seen

def findResting : (fuel : Nat) → List Pattern → StateT check.Memory Option (List Pattern × List State)
  | 0, _ => failure
  | fuel + 1, resting => do
    let g := check.gadget
    let looping ← check.findLooping resting 200 (← check.follow resting (g.opening ++ g.filler) [[]]) {}
    let ends ← check.follow resting g.closing looping
    guard (ends.all (·.length == 1))
    let new := ends.flatten.filter (· ∉ resting)
    if new.isEmpty then return (resting, looping) else findResting fuel (resting ++ new)

@[irreducible] def find : Option ((List Pattern × List State) × check.Memory) :=
  check.findResting 200 (check.initial.map check.shorten) ({}, {})

def holds : Bool := check.find.any fun found => check.closed found.2.2.get found.1.1 found.1.2

/-! ## What the check shows -/

theorem spells_shorten {p : Pattern} {w : List Row} (h : Spells p w) : Spells (check.shorten p) w := by
  unfold shorten
  induction check.runs generalizing p with
  | nil => exact h
  | cons run runs ih => exact ih (h.shorten (n := 0) _ _ _ (.inl rfl))

/-- `Position queue lanes`: the lanes have these rows, and these pieces of numbers are still to come.
Each piece acts on a window of one lane, as `place` says. -/
def Follows (count : Nat) (Position : List Kind → (Nat → List Row) → Prop) : Prop :=
  ∀ kind queue lanes, Position (kind :: queue) lanes → ∃ i < count, ∃ before rows after,
    lanes i = before ++ rows ++ after ∧ rows.length = 2 * check.reach + 1 ∧
    ∀ results, check.σ.place rows kind = some results → ∃ rows' ∈ results, room rows' + 4 = room rows ∧
      Position queue fun j => if j = i then before ++ rows' ++ after else lanes j

/-- After `placed` pieces of a number, which began with the lanes `start`, this is the state. -/
def Abstracts (count : Nat) (start lanes : Nat → List Row) (placed : Nat) (state : State) : Prop :=
  ∃ (touched : List Nat) (pattern : Nat → Pattern), touched.Nodup ∧ (touched.map pattern).Perm state ∧
    (∀ i ∈ touched, i < count ∧ Spells (pattern i) (lanes i)) ∧ (∀ i ∉ touched, lanes i = start i) ∧
    ∀ j, (∀ i ∈ touched, i = j) → room (lanes j) + 4 * placed = room (start j)

variable {check} {count : Nat} {Position : List Kind → (Nat → List Row) → Prop} {resting : List Pattern}
  {start lanes : Nat → List Row} {queue : List Kind} {placed : Nat}

def Rests (count : Nat) (resting : List Pattern) (lanes : Nat → List Row) : Prop :=
  ∀ i < count, ∃ p ∈ resting, Spells p (lanes i)

theorem moves_sound (follows : check.Follows count Position) (rests : Rests count resting start)
    {kind : Kind} {state : State} (position : Position (kind :: queue) lanes)
    (abstracts : Abstracts count start lanes placed state)
    (safe : ∀ p ∈ state ++ resting, (check.successors check.place (p, kind)).isSome) :
    ∃ lanes', ∃ state' ∈ State.moves (check.successors check.place) resting kind state,
      Position queue lanes' ∧ Abstracts count start lanes' (placed + 1) state' := by
  obtain ⟨i, lt, before, rows, after, split, length, acts⟩ := follows _ _ _ position
  obtain ⟨touched, pattern, nodup, perm, spelt, same, rooms⟩ := abstracts
  -- The piece's lane has the pattern `p`, and the other touched lanes have the patterns `others`.
  obtain ⟨p, others, mem, spells, perm', move⟩ : ∃ p others, p ∈ state ++ resting ∧ Spells p (lanes i) ∧
      ((touched.erase i).map pattern).Perm others ∧ ∀ q ∈ (check.successors check.place (p, kind)).getD [],
        (q :: others).mergeSort (fun a b => hash a ≤ hash b) ∈
          State.moves (check.successors check.place) resting kind state := by
    by_cases old : i ∈ touched
    · have mem := perm.mem_iff.1 (List.mem_map_of_mem (f := pattern) old)
      exact ⟨_, state.erase (pattern i), List.mem_append_left _ mem, (spelt i old).2,
        (((List.perm_cons_erase old).map pattern).symm.trans (perm.trans (List.perm_cons_erase mem))).cons_inv,
        fun q hq => List.mem_map_of_mem (List.mem_append_left _
          (List.mem_flatMap.2 ⟨_, mem, List.mem_map.2 ⟨q, hq, rfl⟩⟩))⟩
    · obtain ⟨p, mem, spells⟩ := rests i lt
      exact ⟨p, state, List.mem_append_right _ mem, same i old ▸ spells, by rwa [List.erase_of_not_mem old],
        fun q hq => List.mem_map_of_mem (List.mem_append_right _
          (List.mem_flatMap.2 ⟨_, mem, List.mem_map.2 ⟨q, hq, rfl⟩⟩))⟩
  obtain ⟨a, b, cut, ha, hb⟩ := (split ▸ spells).cut
  obtain ⟨found, e⟩ := Option.isSome_iff_exists.1 (safe p mem)
  rw [e] at move
  simp only [successors, Option.ite_none_right_eq_some, Option.some.injEq] at e
  have cut := List.mem_map_of_mem (f := fun (a, rows, b) => (a, check.place (rows, kind), b)) (length ▸ cut)
  obtain ⟨results, placed⟩ := Option.isSome_iff_exists.1 (List.all_eq_true.1 e.1 _ cut)
  obtain ⟨rows', result, smaller, position⟩ := acts results placed
  let q := check.shorten (a ++ exactly rows' ++ b)
  have mem {j} : j ∈ touched.erase i ↔ j ≠ i ∧ j ∈ touched := nodup.mem_erase_iff
  refine ⟨_, _, move q (e.2 ▸ List.mem_eraseDups.2 (List.mem_flatMap.2 ⟨_, cut,
      List.mem_map.2 ⟨rows', by rwa [placed], rfl⟩⟩)), position,
    i :: touched.erase i, fun j => if j = i then q else pattern j,
    List.nodup_cons.2 ⟨by simp [mem], nodup.erase i⟩, .trans ?_ (List.mergeSort_perm _ _).symm, ?_, ?_, ?_⟩
  · rw [List.map_cons, if_pos rfl, List.map_congr_left (g := pattern) fun j hj => if_neg (mem.1 hj).1]
    exact perm'.cons q
  · refine List.forall_mem_cons.2 ⟨⟨lt, ?_⟩, fun j hj => by simpa [(mem.1 hj).1] using spelt j (mem.1 hj).2⟩
    simp only [if_true]
    exact check.spells_shorten ((ha.append (.exactly rows')).append hb)
  · intro j hj
    simp only [List.mem_cons, mem] at hj
    have ne : j ≠ i := fun e => hj (.inl e)
    simpa [ne] using same j fun old => hj (.inr ⟨ne, old⟩)
  · intro j only
    obtain rfl := only i (.head _)
    have := rooms i fun j hj => Classical.byContradiction fun ne => ne (only j (.tail _ (mem.2 ⟨ne, hj⟩)))
    simp only [split, if_true, room_append] at this ⊢
    omega

theorem lead_sound (follows : check.Follows count Position) (rests : Rests count resting start)
    {pieces : List Kind} {states : List State} {state : State} {property : State → Bool}
    (leads : State.lead (check.successors check.place) resting pieces states property) (mem : state ∈ states)
    (position : Position (pieces ++ queue) lanes) (abstracts : Abstracts count start lanes placed state) :
    ∃ lanes' state', property state' ∧ Position queue lanes' ∧
      Abstracts count start lanes' (placed + pieces.length) state' := by
  induction pieces generalizing states state lanes placed with
  | nil => exact ⟨lanes, state, List.all_eq_true.1 leads _ mem, position, abstracts⟩
  | cons kind pieces ih =>
    rw [State.lead, List.foldlM_cons, State.advance] at leads
    split at leads
    next safe =>
      obtain ⟨lanes', state', move, position, abstracts⟩ :=
        moves_sound follows rests position abstracts (List.all_eq_true.1 (List.all_eq_true.1 safe _ mem))
      rw [List.length_cons, Nat.add_comm _ 1, ← Nat.add_assoc]
      exact ih leads (by simpa [Std.HashSet.mem_toList] using ⟨_, mem, move⟩) position abstracts
    next => cases leads

/-- A number goes into one lane, which then rests and has room for a cap. -/
theorem number_sound (follows : check.Follows count Position) (rests : Rests count resting start)
    {looping : List State} (closed : check.closed (check.successors check.place) resting looping) {a : Nat}
    (positive : 0 < check.gadget.scale * a + check.gadget.shift)
    (position : Position (check.gadget.number a ++ queue) start) :
    ∃ lanes, ∃ i < count, Position queue lanes ∧ Rests count resting lanes ∧ (∀ j, j ≠ i → lanes j = start j) ∧
      room (lanes i) + 4 * (check.gadget.number a).length = room (start i) ∧
      4 * check.gadget.cap.length ≤ room (lanes i) := by
  simp only [Check.closed, Bool.and_eq_true] at closed
  obtain ⟨⟨⟨-, opens⟩, loops⟩, closes⟩ := closed
  have filled (n queue) (position : Position (check.gadget.opening ++ repeated (n + 1) check.gadget.filler ++ queue) start) :
      ∃ lanes state, (Std.HashSet.ofList looping).contains state ∧ Position queue lanes ∧
        Abstracts count start lanes (check.gadget.opening ++ repeated (n + 1) check.gadget.filler).length state := by
    induction n generalizing queue with
    | zero =>
      simpa [repeated] using lead_sound (lanes := start) (placed := 0) follows rests opens (.head _)
        (by simpa [repeated] using position) ⟨[], fun _ => [], .nil, .nil, nofun, fun _ _ => rfl, by simp⟩
    | succ n ih =>
      rw [repeated_succ', ← List.append_assoc] at position ⊢
      obtain ⟨lanes, state, mem, position, abstracts⟩ := ih _ (List.append_assoc .. ▸ position)
      rw [List.length_append]
      exact lead_sound follows rests loops (by simpa using mem) position abstracts
  obtain ⟨n, e⟩ := Nat.exists_eq_add_one.2 positive
  rw [Gadget.number, e] at position ⊢
  obtain ⟨_, _, mem, position, abstracts⟩ := filled n _ (List.append_assoc .. ▸ position)
  obtain ⟨lanes, state, ends, position, touched, pattern, -, perm, spelt, same, rooms⟩ :=
    lead_sound follows rests closes (by simpa using mem) position abstracts
  split at ends
  next p =>
    obtain ⟨i, rfl, rfl⟩ := List.map_eq_singleton_iff.1 (List.perm_singleton.1 perm)
    simp only [List.mem_singleton, forall_eq, Bool.and_eq_true, decide_eq_true_eq] at spelt same rooms ends
    refine ⟨lanes, i, spelt.1, position, fun j lt => ?_, same, List.length_append ▸ rooms i rfl, spelt.2.le_room ends.2⟩
    by_cases e : j = i
    · exact ⟨_, ends.1, e ▸ spelt.2⟩
    · exact same j e ▸ rests j lt
  next => cases ends

theorem load_eq_zero {cost : Nat → Nat} {numbers bucket : List Nat} {j : Nat} (h : j ∉ bucket) :
    load cost numbers bucket j = 0 := by
  fun_induction load cost numbers bucket j <;> grind

theorem exists_closed (holds : check.holds) :
    ∃ resting looping, check.closed (check.successors check.place) resting looping := by
  simp only [Check.holds, Option.any_eq_true, Memo.get_eq] at holds
  obtain ⟨_, -, closed⟩ := holds
  exact ⟨_, _, closed⟩

/-- Each number goes into one lane, and the numbers of a lane leave room for a cap. -/
theorem loads (holds : check.holds) (follows : check.Follows count Position)
    (initial : ∀ i < count, ∃ p ∈ check.initial, Spells p (lanes i)) {numbers : List Nat}
    (positive : ∀ a ∈ numbers, 0 < check.gadget.scale * a + check.gadget.shift)
    (position : Position (numbers.flatMap check.gadget.number) lanes) :
    ∃ bucket : List Nat, bucket.length = numbers.length ∧ ∀ j ∈ bucket, j < count ∧
      4 * (load (fun a => (check.gadget.number a).length) numbers bucket j + check.gadget.cap.length) ≤
        room (lanes j) := by
  obtain ⟨resting, looping, closed⟩ := exists_closed holds
  have rests : Rests count resting lanes := fun i lt => by
    obtain ⟨p, mem, spells⟩ := initial i lt
    simp only [Check.closed, Bool.and_eq_true, List.all_eq_true, decide_eq_true_eq] at closed
    exact ⟨_, closed.1.1.1 p mem, check.spells_shorten spells⟩
  clear initial
  induction numbers generalizing lanes with
  | nil => exact ⟨[], rfl, nofun⟩
  | cons a numbers ih =>
    obtain ⟨lanes', i, lt, position, rests, same, smaller, cap⟩ :=
      number_sound follows rests closed (positive a (.head _)) position
    obtain ⟨bucket, length, fits⟩ := ih (fun a ha => positive a (.tail _ ha)) position rests
    refine ⟨i :: bucket, by simp [length], fun j mem => ?_⟩
    simp only [load]
    by_cases e : i = j
    · subst e
      by_cases again : i ∈ bucket
      · have := fits i again; simp only [if_true]; omega
      · simp only [load_eq_zero again, if_true]; omega
    · simpa [e, same j (Ne.symm e)] using fits j (by simpa [Ne.symm e] using mem)

end Check
end Hardtris
