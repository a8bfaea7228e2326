import Hardtris.Narrow.Board
import Hardtris.Lanes

/-!
# `narrow`: if the game is won, there are triples

The corridor's floor cannot be filled without the one Z. So the Z is a *gate*: it passes every row above
the floor, and the pieces before it must leave it a way. That keeps them out of the corridor.
-/

namespace Hardtris.Narrow

def setting : Setting where
  rules := ⟨instant, .free⟩
  across := 13
  stages := [⟨kinds% "OSTJL", false⟩, ⟨[.Z], true⟩, ⟨[.T], true⟩, ⟨[.T], true⟩, ⟨[.O], false⟩]
  gate := .Z

/-- The well is on the right, and under every lane lies a roof or the floor's first row. -/
def around : Around where
  left := [.rock, .rock, .rock, .rock]
  right := [.rock, .other, .rock, .rock]
  after := .replicate 7 .rock ++ [.other, .other, .rock, .other, .rock, .rock]
  beyond := .replicate 4 .rock ++ [.other, .other, .other, .other, .other, .rock, .other, .rock, .rock]

def check : Check where
  σ := setting
  gadget := gadget
  reach := 6
  runs := [(gadget.period.map (around.row true), 0), ([around.row true (cells% "###..")], 6)]
  initial := [around.bucket 6 true gadget, exactly (around.rows 6 true top), exactly (around.rows 6 false floor)]

def withoutZ : Setting := { setting with stages := [{ kinds := kinds% "OSTJL" }] }

theorem checks : check.holds && withoutZ.doomed (around.rows 4 false floor) &&
    wellKeepsOut setting.rules 1 (.replicate 6 [false]) (kinds% "OSTJLZ") := by native_decide

/-- The first slice of a lane. The lanes are the s buckets, then the rows above them, then the floor. -/
def start (i : Instance) (j : Nat) : Nat :=
  if j < i.s then 3 + j * gadget.depth i.T else if j = i.s then 0 else 3 + i.s * gadget.depth i.T

def plot (i : Instance) (j : Nat) : Plot where
  corner := (0, start i j + 1 - height i)
  slices := if j < i.s then gadget.slices i.T else if j = i.s then top else floor
  gate := j ≤ i.s

variable (i : Instance) {j k : Nat}

theorem isOpen_iff_plot (u v : Int) :
    isOpen (slices i) (u, v) ↔ ∃ j < i.s + 2, isOpen (plot i j).slices (u, v - start i j) := by
  rw [isOpen_slices, Nat.exists_lt_succ_right, Nat.exists_lt_succ_right, or_left_comm, or_assoc]
  refine or_congr (exists_congr fun j => and_congr_right fun lt => ?_) ?_ <;>
    simp [plot, start, Int.sub_sub, show ¬i.s + 1 < i.s by omega, *]

theorem length_plot (j : Nat) : (plot i j).slices.length = if j < i.s then gadget.depth i.T else if j = i.s then 3 else 9 := by
  simp only [plot, apply_ite List.length, Gadget.length_slices]; rfl

theorem plot_rectangle (j : Nat) : ∀ slice ∈ (plot i j).slices, slice.length = 5 := by
  simp only [plot]
  split
  · exact gadget_isRectangle.bucket _
  · split <;> decide

/-- Every lane ends within the board, and all but the floor end above the floor. -/
theorem plot_ends (j : Nat) : start i j + (plot i j).slices.length + (if j ≤ i.s then 9 else 0) ≤ height i := by
  have := fun lt : j < i.s => Nat.succ_mul .. ▸ Nat.mul_le_mul_right (gadget.depth i.T) lt
  simp only [length_plot, start, height]; grind

theorem plots_apart (hj : j < i.s + 2) (hk : k < i.s + 2) : j = k ∨
    start i j + (plot i j).slices.length ≤ start i k ∨ start i k + (plot i k).slices.length ≤ start i j := by
  have below (j) := fun lt : j < i.s => Nat.succ_mul .. ▸ Nat.mul_le_mul_right (gadget.depth i.T) lt
  have := below j; have := below k; have := stretches_apart j k (gadget.depth i.T)
  simp only [length_plot, start]; grind

theorem first_slice (j : Nat) {u : Int} (h : isOpen (plot i j).slices (u, 0)) : 3 ≤ u := by
  obtain ⟨rest, e⟩ : ∃ rest, (plot i j).slices = cells% "###.." :: rest := by
    simp only [plot]; split; exact ⟨_, rfl⟩; split <;> exact ⟨_, rfl⟩
  rcases isOpen_cons.1 (e ▸ h) with h | h
  · simp [nth_cons] at h; omega
  · have := isOpen_within h; omega

/-- A free cell below the sky is in the well or in a lane. -/
theorem free_below {x y : Int} (free : (narrow.board i).isFree (x, y)) (low : y < height i) :
    x = 6 ∨ 0 ≤ x ∧ x < 5 ∧ ∃ j < i.s + 2, isOpen (plot i j).slices (x, height i - 1 - y - start i j) := by
  rcases (isFree_board i x y).1 free with h | h | h
  · omega
  · exact .inl h.1
  · have := isOpen_inside (length_of_mem_slices i) h
    exact .inr ⟨this.1, this.2.1, (isOpen_iff_plot ..).1 h⟩

theorem owns_iff {σ : Setting} (upright : σ.lying = false) (c : Cell) :
    (plot i j).owns σ c ↔ isOpen (plot i j).slices (c.1, height i - 1 - c.2 - start i j) := by
  rw [Plot.owns, show ((σ.direction c).1 - (plot i j).corner.1, (σ.direction c).2 - (plot i j).corner.2) =
    (c.1, height i - 1 - c.2 - start i j) by simp [Setting.direction, upright, plot]; omega]

theorem plot_lies {σ : Setting} (upright : σ.lying = false) (wide : σ.across = 13) (lt : j < i.s + 2) :
    (plot i j).Lies σ around 5 (height i) ((narrow.board i).isFree ·) := by
  have cell (u v) : (plot i j).cell σ u v = (u, height i - 1 - (start i j + v)) := by
    simp [Plot.cell, Setting.direction, upright, plot]; omega
  refine ⟨rfl, by omega, plot_rectangle i j, fun u v _ _ _ _ => ?_, fun u v tag h => ?_⟩ <;> rw [cell]
  · refine ⟨by simp only; omega, fun free => ?_, fun h => (isFree_board ..).2 (.inr (.inr
      ((isOpen_iff_plot ..).2 ⟨j, lt, by rw [← h]; congr 2; omega⟩)))⟩
    rcases free_below i free (by omega) with _ | ⟨-, -, k, lt', h⟩
    · omega
    obtain rfl : j = k := by have := plots_apart i lt lt'; have := isOpen_within h; omega
    rw [← h]; congr 2; omega
  · cases tag <;> simp [around, nth_cons] at h
    case other => trivial
    intro free
    rcases free_below i free (by omega) with _ | ⟨_, _, k, lt', h'⟩
    · omega
    have := isOpen_within h'
    have := plots_apart i lt lt'
    have positive : 0 < (plot i j).slices.length := by rw [length_plot, depth_eq]; grind
    have zero : (height i : Int) - 1 - (height i - 1 - (start i j + v)) - start i k = 0 := by grind
    have := first_slice i k (zero ▸ h')
    omega

theorem holes_bucket (T : Nat) : holes (gadget.slices T) = 184 * T + 604 := by
  rw [Gadget.slices, Gadget.bucket, holes_append, holes_append, holes_repeated]
  show 52 + (1 * (4 * T + 9) + 3) * 46 + 0 = _; omega

theorem share_eq (T : Nat) : gadget.share T = 24 * T + 79 := by
  show 18 + (4 * T + 9) * 6 + 7 = _; omega

/-- The pieces before the first I. -/
def early : List Kind := gadget.pieces i ++ (kinds% "OZTT" ++ .replicate (2 + i.s * (22 * i.T + 72)) .O)

def stage (n : Nat) : Nat := min (n - (gadget.pieces i).length) 4

theorem kind_early {n : Nat} (lt : n < (early i).length) :
    ∃ s, setting.stages[stage i n]? = some s ∧ (early i).getD n .I ∈ s.kinds ∧ (s.single → stage i n ∈ [1, 2, 3]) := by
  rw [List.getD_eq_getElem?_getD, early, stage]
  by_cases before : n < (gadget.pieces i).length
  · rw [List.getElem?_append_left before, List.getElem?_eq_getElem before, Nat.sub_eq_zero_of_le (by omega)]
    exact ⟨_, rfl, (by decide : ∀ k ∈ gadget.kinds, k ∈ kinds% "OSTJL") _ (gadget.mem_kinds (List.getElem_mem _)), nofun⟩
  · obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le (Nat.le_of_not_lt before)
    rw [List.getElem?_append_right (by omega), Nat.add_sub_cancel_left]
    match k with
    | 0 | 1 | 2 | 3 => exact ⟨_, rfl, by simp, by decide⟩
    | k + 4 =>
      have : k < 2 + i.s * (22 * i.T + 72) := by simp [early] at lt; omega
      simp [setting, this]

theorem locked : Locked setting.rules .clear (narrow.board i) (height i) 6 1 (early i)
    (.replicate (3 + i.s * (11 * i.T + 36)) .I) := by
  have well (slice) (mem : slice ∈ slices i) : ((slice ++ cells% "#.").drop 6).take 1 = [false] := by
    simp [List.drop_append, length_of_mem_slices i slice mem, List.drop_of_length_le]
  have area (slices : List Slice) : holes (slices.map (· ++ cells% "#.")) = holes slices + slices.length := by
    induction slices with
    | nil => rfl
    | cons _ _ ih => simp [holes] at ih ⊢; omega
  have checks := checks
  simp only [Bool.and_eq_true] at checks
  refine .of_rows (rows := ((slices i).map (· ++ cells% "#.")).reverse) (sky := 5) instant_plain (valid_board i)
    (congrArg Board.rows (board_eq i)) (by simp) (by decide) (.inr rfl) (fun row mem => ?_) ?_ ?_
    ⟨fun x y low free => by have := free_below i free low; omega, fun x y _ _ _ high _ => ?_⟩ checks.2 fun kind mem => ?_
  · obtain ⟨slice, among, rfl⟩ := List.mem_map.1 (List.mem_reverse.1 mem)
    rw [well slice among]; simp
  · rw [holes_reverse, area, length_slices, slices, holes_append, holes_append, holes_repeated, holes_bucket,
      show holes top = 6 from rfl, show holes floor = 18 from rfl]
    simp only [early, List.length_append, Gadget.length_pieces, share_eq, height, depth_eq, List.length_replicate,
      List.length_cons, List.length_nil]
    grind
  · rw [List.map_reverse, holes_reverse, List.map_map, Function.comp_def, List.map_congr_left well,
      List.map_const', ← repeated_singleton, holes_repeated, length_slices, List.length_replicate, height, depth_eq,
      show holes [[false]] = 1 from rfl]
    grind
  · rw [List.length_replicate] at high
    exact isOpen_replicate.2 ⟨by omega, high, nth_cons.2 (.inl ⟨by omega, rfl⟩)⟩
  · obtain ⟨n, lt, rfl⟩ := List.getElem_of_mem mem
    obtain ⟨s, hs, mem, -⟩ := kind_early i lt
    exact (by decide : ∀ s ∈ setting.stages, ∀ k ∈ s.kinds, k ∈ kinds% "OSTJLZ") s (List.mem_of_getElem? hs) _
      (by simpa [lt] using mem)

def run (pose : Nat → Pose) : Run := ⟨setting.rules, height i, ((narrow.board i).isFree ·), early i, pose⟩

variable {i} {pose : Nat → Pose} {cavity : Cell → Prop}

/-- The Z goes down to the floor. -/
theorem gate_low (tiles : (run i pose).Tiles cavity) (inCavity : ∀ c : Cell, c.1 < 5 → cavity c) :
    (pose ((gadget.pieces i).length + 1)).y ≤ 9 := Int.not_lt.1 fun high => by
  have lies := plot_lies i (σ := withoutZ) (j := i.s + 1) rfl rfl (by omega)
  have out : ¬i.s + 1 < i.s := by omega
  have within (c) (owns : (plot i (i.s + 1)).owns withoutZ c) :=
    isOpen_inside (plot_rectangle i _) ((owns_iff i rfl c).1 owns)
  have tiled : ((plot i (i.s + 1)).lane withoutZ (height i)).TiledBy (run i pose) fun _ => 0 := by
    refine Lane.tiledBy_oneStage tiles rfl rfl rfl (fun c owns => inCavity c (within c owns).2.1)
      (fun _ h => Nat.not_succ_le_self _ (of_decide_eq_true h.1)) fun n lt c mem owns => ?_
    obtain ⟨s, hs, kind, -⟩ := kind_early i lt
    refine ((by decide : ∀ k ≤ 4, ∀ s ∈ setting.stages[k]?, ∀ kind ∈ s.kinds, kind ∈ kinds% "OSTJL" ∨ k = 1 ∧ kind = .Z)
      _ (Nat.min_le_right ..) s hs _ kind).resolve_right fun ⟨one, isZ⟩ => ?_
    obtain rfl : n = (gadget.pieces i).length + 1 := by omega
    obtain ⟨d, hd, rfl⟩ := mem_covers.1 mem
    have := (by decide : ∀ o, ∀ d ∈ instant.cells .Z o, -1 ≤ d.2) _ d ((show (run i pose).kind _ = Kind.Z from isZ) ▸ hd)
    have := (within _ owns).2.2.1
    simp only [start, out, Nat.succ_ne_self, if_false, height, run] at this
    omega
  have alive := View.not_doomed (w := ⟨(plot i (i.s + 1)).lane withoutZ (height i), _, _⟩) (now := 0)
    ⟨(lies.shows 4).mono (fun _ h => h.1) fun _ _ _ _ h => ⟨h, nofun⟩, ⟨instant_plain, lies.owned, nofun⟩,
      by simp [Around.rowsBefore, Around.rowsAfter]⟩ tiled nofun
  have checks := checks
  simp only [Bool.and_eq_true] at checks
  exact Bool.false_ne_true (Eq.trans (by simpa [Plot.lane, plot, out, Nat.not_succ_le_self, Around.rows] using alive.symm)
    checks.1.2)

theorem plot_tiled (tiles : (run i pose).Tiles cavity) (inCavity : ∀ c : Cell, c.1 < 5 → cavity c) (j : Nat) :
    ((plot i j).lane setting (height i)).TiledBy (run i pose) (stage i) where
  rules := rfl
  top := rfl
  tiles := ⟨_, tiles, fun c owns => inCavity c (isOpen_inside (plot_rectangle i _) ((owns_iff i rfl c).1 owns)).2.1⟩
  ordered m n le := by unfold stage; omega
  kinds n lt _ _ _ := (kind_early i lt).imp fun s ⟨hs, kind, single⟩ => ⟨hs, kind, fun h m same => by
    have := single h
    simp only [stage, List.mem_cons, List.not_mem_nil, or_false] at this same; omega⟩
  gate d := by
    rintro ⟨gate, low, high⟩
    have ends := plot_ends i j
    rw [if_pos (of_decide_eq_true gate)] at ends
    have := gate_low tiles inCavity
    have comes := tiles.comes ((gadget.pieces i).length + 1) (by simp [run, early])
    rw [show (run i pose).kind ((gadget.pieces i).length + 1) = .Z by simp [Run.kind, run, early]] at comes
    rw [show (plot i j).corner.2 = start i j + 1 - height i from rfl] at low high
    obtain ⟨q, comes, row⟩ := comes.passes (y := -d) (by simp only [run]; omega) (by simp only [run]; omega)
    have inside := Board.isFree_inside (valid_board i).isRectangle (comes.fits _ (pivot_mem_covers instant_plain)).1
    refine ⟨q, comes.mono fun c free => ⟨free.1, fun m _ first => free.2 m (by unfold stage at first; omega)⟩, ?_⟩
    simp only [width_board, Pose.pivot] at inside
    show -q.y = d ∧ 2 ≤ q.x - (0 - 4) ∧ q.x - (0 - 4) + 2 < 13
    omega

theorem triples_of_wins (i : Instance) (won : (narrow.game .clear i).CanBeWon ⟨instant, .free⟩) : i.HasTriples := by
  have checks := checks
  simp only [Bool.and_eq_true] at checks
  obtain ⟨pose, tiles⟩ := tiles_of_wins instant_plain (locked i) (by
    simpa only [Construction.game, spell_queue, repeated_singleton, early, List.append_assoc, setting] using won.2)
  refine Layout.hasTriples (check := check) (count := i.s + 2) (plots := plot i) (r := run i pose) (stage := stage i)
    (holds := checks.1.1) {
    plain := instant_plain
    reach := by decide
    counts := by decide
    queue := ⟨_, rfl⟩
    first := fun n (lt : n < (gadget.pieces i).length) => by unfold stage; omega
    lies := fun j => plot_lies i rfl rfl
    tiled := fun j _ => plot_tiled tiles (fun c _ => by omega) j
    apart := fun j hj k hk c a b => by
      have := isOpen_within ((owns_iff i rfl c).1 a); have := isOpen_within ((owns_iff i rfl c).1 b)
      have := plots_apart i hj hk; omega
    owner := fun n lt => ?_
    sealed := fun _ _ _ => nofun
    initial := fun j _ => ?_
    rooms := fun j _ => ?_ }
  · obtain ⟨free, low, out⟩ := tiles.pivot instant_plain lt
    rcases free_below i free low with well | ⟨-, -, j, lt, h⟩
    · simp only [Pose.pivot] at out well; omega
    · exact ⟨j, lt, (owns_iff i rfl _).2 h⟩
  · rcases Nat.lt_trichotomy j i.s with lt | rfl | gt
    · exact ⟨_, .head _, by simpa [plot, lt, Nat.le_of_lt lt, check] using around.spells_bucket 6 true gadget i.T⟩
    · exact ⟨_, .tail _ (.head _), by simpa [plot, check] using .exactly _⟩
    · exact ⟨_, .tail _ (.tail _ (.head _)), by
        simpa [plot, check, Nat.lt_asymm gt, Nat.ne_of_gt gt, Nat.not_le.2 gt] using .exactly _⟩
  · rw [Around.room_rows _ (by decide), length_plot]
    simp only [plot, apply_ite holes, holes_bucket, check, share_eq, depth_eq, show holes top = 6 from rfl,
      show holes floor = 18 from rfl, show gadget.cap.length = 7 from rfl]
    grind

end Hardtris.Narrow
