import Hardtris.Drain
import Hardtris.Layout
import Hardtris.Narrow.Board

/-!
# `narrow`: if there are triples, the game is won

The play has three parts. The numbers and the caps come down the corridor and fill the buckets. Then
the corridor is filled, as a bucket of its own. Last, the I's go down the well and clear four rows each.
-/

namespace Hardtris.Narrow
open Play

/-- A bucket without the corridor, which is its porch, and without its roof, which is the floor of the
one above. -/
def site : Site where
  rules := ⟨instant, .free⟩
  width := 3
  foot := []
  period := (gadget.period.map (·.take 3)).reverse
  head := (gadget.head.tail.map (·.take 3)).reverse
  porch c := 3 ≤ c.1 ∧ c.1 < 5 ∧ -11 ≤ c.2 ∧ c.2 < 3
  doors := [(3, 0), (4, 0)]

def play : Play where
  opening := [⟨0, 1, 0⟩]
  filler := [⟨1, 3, 3⟩, ⟨0, 4, 3⟩, ⟨1, 6, 3⟩, ⟨0, 7, 2⟩, ⟨1, 10, 0⟩, ⟨0, 11, 2⟩]
  closing := [⟨1, 3, 3⟩, ⟨0, 4, 3⟩, ⟨1, 6, 0⟩, ⟨0, 8, 0⟩, ⟨1, 9, 2⟩]
  periodsPerNumber := 1
  ending := [⟨1, 3, 3⟩, ⟨0, 4, 3⟩, ⟨1, 6, 0⟩, ⟨0, 8, 0⟩, ⟨1, 9, 2⟩,
    ⟨0, 12, 0⟩, ⟨1, 14, 3⟩, ⟨0, 15, 3⟩, ⟨1, 17, 0⟩, ⟨1, 18, 3⟩, ⟨0, 20, 0⟩, ⟨1, 21, 3⟩]

/-- Columns 2 to 4, once the buckets are full. -/
def corridorSite : Site where
  rules := ⟨instant, .free⟩
  width := 3
  foot := [cells% "#..", cells% "#..", cells% "#..", cells% "...", cells% "#..", cells% "#..", cells% "...",
    cells% "#.."]
  period := .replicate 2 (cells% "#..")
  head := [cells% "#.."]
  porch c := 0 ≤ c.1 ∧ c.1 < 3 ∧ 0 ≤ c.2 ∧ c.2 < 5
  doors := [(1, 2), (2, 2)]

/-- The opening OZTT, and O's as fillers and as the ending. -/
def corridorPlay : Play where
  opening := [⟨1, 1, 0⟩, ⟨1, 3, 3⟩, ⟨2, 4, 1⟩, ⟨1, 6, 0⟩]
  filler := [⟨1, 8, 0⟩]
  closing := []
  periodsPerNumber := 0
  ending := [⟨1, 8, 0⟩]

theorem play_checked : site.check gadget play ∧ corridorSite.checkFillers 0 1 (kinds% "OZTT") [.O] corridorPlay ∧
    corridorSite.checkEnding 0 (corridorSite.covered (kinds% "OZTT") corridorPlay.opening) [.O]
      corridorPlay.ending := by
  native_decide

variable (i : Instance)

private abbrev arena : Arena where
  rules := ⟨instant, .free⟩
  goal := .clear
  width := 7
  top := height i
  length := height i + 5
  plain := instant_plain
  agile := .inl rfl
  wide := by decide
  tall := Nat.le_refl _
  always _ _ := trivial

private def InAlley (c : Cell) : Prop := c.1 = 6 ∧ 0 ≤ c.2 ∧ c.2 < height i

private def InCorridor (c : Cell) : Prop :=
  3 ≤ c.1 ∧ c.1 < 5 ∧ 1 ≤ c.2 ∧ c.2 < height i ∨ c.1 = 2 ∧ (c.2 = 4 ∨ c.2 = 7)

private theorem height_eq : height i = 12 + 4 * (i.s * (11 * i.T + 36)) := by
  rw [height, depth_eq]; grind

/-! ## The corridor and the well -/

private def corridor : Layout where
  arena := arena i
  site := corridorSite
  count := 1
  depth := height i - 1
  origin _ := (2, height i)
  rest c := (arena i).InSky c ∨ InAlley i c
  rules := rfl
  sky _ := .inl
  gaps y hy := ⟨6, .inr (by simp only [InAlley, true_and] at hy ⊢; omega)⟩
  apart := by omega
  walls _ _ c near := by
    simp only [Site.Near, Site.place, corridorSite, Bool.false_eq_true, if_false, Arena.InSky, InAlley] at near ⊢
    omega
  doors := by simp [corridorSite, Site.place]
  porch _ _ d hd x y e := by
    simp only [Site.place, corridorSite, Bool.false_eq_true, if_false, Prod.mk.injEq, decide_eq_true_eq] at hd e
    simp only [Arena.InSky]
    exact ⟨by omega, by omega, by omega, fun y' _ _ => .inl (by omega)⟩

private theorem corridor_winsAfter : (corridor i).WinsAfter (repeated (3 + i.s * (11 * i.T + 36)) [.I]) := by
  intro b has free
  have rows := height_eq i
  let w : Well := ⟨arena i, 6, 1, Nat.le_refl 7⟩
  have holds : w.Holds (.replicate (4 * (3 + i.s * (11 * i.T + 36))) [false]) :=
    ⟨by simp only [w, List.length_replicate]; omega, fun _ h => by simp [(List.mem_replicate.1 h).2, w]⟩
  rw [holds.eq_board has fun x y => by
    simp only [free, corridor, Arena.InSky, InAlley, isOpen_replicate, nth_cons, nth_nil, w,
      List.length_replicate, and_true, reduceCtorEq, or_false]
    omega]
  have drops : drains ⟨instant, .free⟩ [] [false] (.replicate 4 [false]) [.I] [(0, 1)] := by decide +kernel
  exact w.wins_of_rounds rfl (by simp) drops _ (by simp only [w]; omega)

private theorem cavity_corridor (n : Nat) (u v : Int) : cavity (corridorSite.slices n []) (u, v) ↔
    1 ≤ u ∧ u < 3 ∧ 0 ≤ v + (2 * n + 9) ∧ v < 0 ∨ u = 0 ∧ (v + (2 * n + 9) = 3 ∨ v + (2 * n + 9) = 6) := by
  have plain : nth (cells% "#..") u = some false ↔ 1 ≤ u ∧ u < 3 := by simp [nth_cons]; omega
  have notch : nth (cells% "...") u = some false ↔ 0 ≤ u ∧ u < 3 := by simp [nth_cons]; omega
  have foot w : isOpen corridorSite.foot (u, w) ↔ 1 ≤ u ∧ u < 3 ∧ 0 ≤ w ∧ w < 8 ∨ u = 0 ∧ (w = 3 ∨ w = 6) := by
    simp only [corridorSite, isOpen_cons, plain, notch, isOpen_nil, Bool.false_eq_true, or_false]; omega
  have shaft : repeated n corridorSite.period ++ corridorSite.head = .replicate (n * 2 + 1) (cells% "#..") := by
    rw [repeated, List.replicate_succ', ← List.flatten_replicate_replicate]; rfl
  rw [Site.slices, cavity_fill_nil, List.append_assoc, shaft, cavity, isOpen_append, foot, isOpen_replicate, plain,
    List.length_append, List.length_replicate, show corridorSite.foot.length = 8 from rfl]
  simp only; omega

private theorem wins_corridor {b : Board} (has : (arena i).Has b)
    (free : ∀ c, b.isFree c ↔ ((arena i).InSky c ∨ InAlley i c) ∨ InCorridor i c) :
    Wins ⟨instant, .free⟩ .clear b (kinds% "OZTT" ++
      (repeated (2 + i.s * (22 * i.T + 72)) [.O] ++ repeated (3 + i.s * (11 * i.T + 36)) [.I])) := by
  obtain ⟨n, pos, count, rows⟩ : ∃ n, 0 < n ∧ 2 + i.s * (22 * i.T + 72) = n + 1 ∧ height i = 2 * n + 10 :=
    ⟨1 + i.s * (22 * i.T + 72), by omega, by omega, by rw [height_eq]; grind⟩
  have fills := Site.fills_of_checkFillers (by decide) play_checked.2.1 (Nat.le_refl 0) pos
    (Site.fills_of_checkEnding play_checked.2.2)
  rw [Nat.zero_add, Nat.one_mul, ← repeated_succ'] at fills
  rw [count, ← List.append_assoc]
  refine (corridor_winsAfter i).winsWith.append (j := 0) Nat.one_pos _ b (fun _ => cavity (corridorSite.slices n []))
    ⟨has.width, has.length, has.isRectangle, fun _ _ (u, v) hc => ?_, fun (x, y) => ?_⟩ fun j hj => ?_
  · rw [cavity_corridor] at hc
    simp only [corridor, corridorSite]; omega
  · refine (free _).trans (or_congr_right ⟨fun h => ⟨0, Nat.one_pos, (x - 2, y - height i), ?_, ?_⟩, ?_⟩)
    · rw [cavity_corridor]; simp only [InCorridor] at h; omega
    · simp [corridor, Site.place, corridorSite]; omega
    · rintro ⟨_, _, ⟨u, v⟩, hc, e⟩
      rw [cavity_corridor] at hc
      simp [corridor, Site.place, corridorSite] at e
      simp only [InCorridor]; omega
  · obtain rfl : j = 0 := Nat.lt_one_iff.1 hj
    simp only [if_true, List.append_nil]
    exact fills

/-! ## The buckets -/

private def buckets : Layout where
  arena := arena i
  site := site
  count := i.s
  depth := gadget.depth i.T - 1
  origin j := (0, height i - 4 - (j * gadget.depth i.T : Nat))
  rest c := ((arena i).InSky c ∨ InAlley i c) ∨ InCorridor i c
  rules := rfl
  sky _ h := .inl (.inl h)
  gaps y hy := ((corridor i).gaps y hy).imp fun _ => .inl
  apart j _ k _ c d hc hd e := by
    have := mul_add_le_mul (gadget.depth i.T) j k; have := mul_add_le_mul (gadget.depth i.T) k j
    have := depth_eq i.T
    simp only [Site.Near, Site.place, site, Bool.false_eq_true, if_false, Prod.mk.injEq] at hc hd e
    omega
  walls j hj c near := by
    have := mul_add_le_mul (gadget.depth i.T) j i.s hj; have := depth_eq i.T
    simp only [Site.Near, Site.place, site, Bool.false_eq_true, if_false, Arena.InSky, InAlley, InCorridor,
      height] at near ⊢
    omega
  doors j _ := by
    simp only [site, Site.place, List.forall_mem_cons, Bool.false_eq_true, if_false]
    exact ⟨by omega, by omega, nofun⟩
  porch j hj d hd x y e := by
    have := mul_add_le_mul (gadget.depth i.T) j i.s hj; have := depth_eq i.T
    simp only [Site.place, site, Bool.false_eq_true, if_false, Prod.mk.injEq, decide_eq_true_eq, height] at hd e
    simp only [Arena.InSky, InAlley, InCorridor, height]
    exact ⟨by omega, by omega, by omega, fun y' _ _ => by omega⟩

/-- Columns 0 to 2 of a bucket under its roof, from the top. -/
private def inner : List Slice := (site.foot ++ repeated (gadget.periods i.T) site.period ++ site.head).reverse

private theorem slices_eq_inner : gadget.slices i.T = (cells% "###" :: inner i).map (· ++ cells% "..") := by
  simp only [inner, List.reverse_append, reverse_repeated, List.map_cons, List.map_append, map_repeated]
  rfl

private theorem length_inner : (inner i).length + 1 = gadget.depth i.T := by
  rw [← Gadget.length_slices, slices_eq_inner]; simp

private theorem length_of_mem_inner : ∀ slice ∈ cells% "###" :: inner i, slice.length = 3 := fun slice h => by
  have : (slice ++ cells% "..").length = 5 := gadget_isRectangle.bucket (gadget.periods i.T) _
    (show _ ∈ gadget.slices i.T from slices_eq_inner i ▸ List.mem_map_of_mem h)
  simpa using this

private theorem isOpen_map_append {xs : List Slice} {side : Slice} {k : Nat} {u v : Int}
    (h : ∀ slice ∈ xs, slice.length = k) : isOpen (xs.map (· ++ side)) (u, v) ↔
      isOpen xs (u, v) ∨ 0 ≤ v ∧ v < xs.length ∧ nth side (u - k) = some false := by
  simp only [isOpen_iff, nth_map]
  cases e : nth xs v with
  | none => simpa using fun low high => by simpa [e] using exists_nth (xs := xs) ⟨low, high⟩
  | some slice => simp [nth_append, h slice (mem_of_nth e), nth_inside e]

private theorem isOpen_slices_iff (x y : Int) : isOpen (slices i) (x, height i - 1 - y) ↔ InCorridor i (x, y) ∨
    ∃ j < i.s, isOpen (inner i) (x - 0, height i - 4 - (j * gadget.depth i.T : Nat) - 1 - y) := by
  have plain : nth (cells% "###..") x = some false ↔ 3 ≤ x ∧ x < 5 := by simp [nth_cons]; omega
  have notch : nth (cells% "##...") x = some false ↔ 2 ≤ x ∧ x < 5 := by simp [nth_cons]; omega
  have full : nth (cells% "#####") x ≠ some false := by simp [nth_cons]
  have roof : nth (cells% "###") x ≠ some false := by simp [nth_cons]
  have side : nth (cells% "..") (x - (3 : Nat)) = some false ↔ 3 ≤ x ∧ x < 5 := by simp [nth_cons]; omega
  have high v : isOpen top (x, v) ↔ 3 ≤ x ∧ x < 5 ∧ 0 ≤ v ∧ v < 3 := by
    simp only [top, isOpen_cons, plain, isOpen_nil, Bool.false_eq_true, or_false]; omega
  have low v : isOpen floor (x, v) ↔ 3 ≤ x ∧ x < 5 ∧ 0 ≤ v ∧ v < 8 ∨ x = 2 ∧ (v = 1 ∨ v = 4) := by
    simp only [floor, isOpen_cons, plain, notch, full, isOpen_nil, Bool.false_eq_true, or_false, and_false]
    omega
  have shift (k : Nat) : height i - 1 - y - (3 : Nat) - k - 1 = height i - 4 - k - 1 - y := by omega
  rw [slices, List.append_assoc, isOpen_append, isOpen_append, slices_eq_inner, ← map_repeated,
    isOpen_map_append fun _ h => length_of_mem_inner i _ (mem_of_mem_repeated h), high, low, side]
  simp only [isOpen_repeated, isOpen_cons, roof, and_false, false_or, List.length_map, length_repeated,
    List.length_cons, length_inner, show top.length = 3 from rfl, shift, Int.sub_zero]
  rw [or_assoc, or_left_comm, or_comm]
  refine or_congr_left ?_
  simp only [InCorridor, height]; omega

private theorem buckets_has :
    (buckets i).Has (narrow.board i) fun _ => cavity (site.slices (gadget.periods i.T) []) := by
  rw [Site.slices, cavity_fill_nil, ← List.reverse_reverse (_ ++ _), ← inner]
  refine ⟨rfl, length_board i, (valid_board i).isRectangle, fun _ _ c hc => ?_, fun (x, y) => ?_⟩
  · have := isOpen_inside (fun _ h => length_of_mem_inner i _ (.tail _ h)) (cavity_reverse.1 hc)
    have := length_inner i
    simp only [buckets, site]; omega
  · rw [isFree_board, isOpen_slices_iff, ← or_assoc, ← or_assoc]
    exact or_congr .rfl (exists_congr fun j => and_congr_right fun _ => (Site.exists_cavity_upright rfl).symm)

theorem wins_of_triples (triples : i.HasTriples) : (narrow.game .clear i).CanBeWon ⟨instant, .free⟩ :=
  ⟨trivial, (buckets i).wins_of_triples play_checked.1 rfl (buckets_has i) (fun _ => wins_corridor i) triples⟩

end Hardtris.Narrow
