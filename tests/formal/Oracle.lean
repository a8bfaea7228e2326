import Hardtris

/-! Prints what the definitions of `Statement.lean` say, for `test_lean.py` to compare with the C. -/

open Hardtris

def letter (kind : Kind) : String := toString ((reprStr kind).takeEnd 1)

def picture (b : Board) : String :=
  "/".intercalate (b.rows.map fun row => String.ofList (row.map fun filled => if filled then '#' else '.'))

def printGame (name : String) (c : Construction) (s T : Nat) (numbers : List Nat)
    (valid : 0 < s ∧ numbers.length = 3 * s ∧ numbers.sum = s * T ∧ ∀ a ∈ numbers, T < 4 * a ∧ 2 * a < T := by decide) :
    IO Unit :=
  let i : Instance := ⟨s, T, numbers, valid.1, valid.2.1, valid.2.2.1, valid.2.2.2⟩
  IO.println s!"{name} {(c.board i).width} {c.height.value i 0} {picture (c.board i)} {String.join ((c.queue.spell i).map letter)}"

instance : (agility : Agility) → (drops moves : Nat) → Decidable (agility.allows drops moves)
  | .free, _, _ => isTrue trivial
  | .hardDrop, drops, _ => inferInstanceAs (Decidable (drops = 0))
  | .atMost n, _, moves => inferInstanceAs (Decidable (moves < n))

/-- Each flight carries its proof, so every pose that is printed is one that `Lands` allows. -/
structure Flight (rules : Rules) (b : Board) (kind : Kind) where
  pose : Pose
  drops : Nat
  moves : Nat
  reach : Reach rules b kind pose drops moves

def Flight.next {rules b kind} (f : Flight rules b kind) : List (Flight rules b kind) :=
  (if h : fits rules b kind (f.pose.shift (0, -1)) then [⟨_, _, _, f.reach.drop h⟩] else []) ++
  if allowed : rules.agility.allows f.drops f.moves then
    let slide (dx : Int) (hdx : dx = 1 ∨ dx = -1) : List (Flight rules b kind) :=
      if h : fits rules b kind (f.pose.shift (dx, 0)) then [⟨_, _, _, f.reach.slide dx allowed hdx h⟩] else []
    let turned (to : Fin 4) (hto : to = f.pose.orientation + 1 ∨ to = f.pose.orientation - 1) : List (Flight rules b kind) :=
      match h : turn rules b kind f.pose to with
      | some _ => [⟨_, _, _, f.reach.turn to allowed hto h⟩]
      | none => []
    slide 1 (.inl rfl) ++ slide (-1) (.inr rfl) ++ turned _ (.inl rfl) ++ turned _ (.inr rfl)
  else []

def landings (rules : Rules) (b : Board) (kind : Kind) : List Pose := Id.run do
  let mut todo : List (Flight rules b kind) :=
    if h : fits rules b kind (entry rules b kind) then [⟨_, _, _, .enter h⟩] else []
  let mut seen : Std.HashSet (Int × Int × Nat × Bool × Nat) := {}
  let mut found := []
  while !todo.isEmpty do
    let flights := todo
    todo := []
    for f in flights do
      let key := (f.pose.x, f.pose.y, f.pose.orientation.val, f.drops == 0, if rules.agility matches .atMost _ then f.moves else 0)
      unless seen.contains key do
        seen := seen.insert key
        todo := f.next ++ todo
        unless fits rules b kind (f.pose.shift (0, -1)) do found := f.pose :: found
  return found

/-- A line for each landing: its cells, and the board that it leaves. -/
def printLandings (name : String) (rules : Rules) (rows : List String) (kind : Kind) : IO Unit := do
  let b : Board := ⟨(rows.headD "").length, rows.map (·.toList.map (· == '#'))⟩
  for p in landings rules b kind do
    let cells := covers rules kind p
    IO.println s!"{name} {";".intercalate (cells.map fun (x, y) => s!"{x},{y}")} {picture (b.fill cells).vanish}"
