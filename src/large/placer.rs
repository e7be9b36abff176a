//! Solving a line a tile at a time, by fixed rules. It is wasteful, but quick, and never fails.

use std::{
    collections::{VecDeque, hash_map::Entry},
    hash::Hash,
};

use super::site::{Line, Place, Site, distance};
use crate::{
    puzzle::Move,
    search::{Map, Monitor, Stop},
};

/// Solves the whole board.
pub fn place_all(site: &mut Site, monitor: &mut Monitor) -> Result<(), Stop> {
    while let Some(line) = site.next_line(2) {
        monitor.check()?;
        place_line(site, line);
    }
    // On the last four cells the blank can only go round.
    while site.misplaced().next().is_some() {
        let [row, column] = site.blank();
        site.step_to([column, 1 - row]);
    }
    Ok(())
}

/// Solves a line that has at least two more inside it.
pub fn place_line(site: &mut Site, line: Line) {
    let mut placer = Placer { site, line, placed: 0 };
    for home in line.places().take(line.len - 1) {
        placer.carry(home, home, &[home]);
        placer.placed += 1;
    }
    // The last tile cannot get in without moving its neighbour, so those two go in together.
    let (next_to_last, last) = (line.place(line.len - 2, 0), line.place(line.len - 1, 0));
    if placer.site.find(last) != last {
        let window = [0, 1, 2]
            .map(|depth| [line.place(line.len - 2, depth), line.place(line.len - 1, depth)])
            .concat();
        placer.carry(last, line.place(line.len - 1, 1), &window);
        let tile = placer.site.find(last);
        if !window.contains(&placer.site.blank()) {
            placer.route(window[2..].iter().copied(), tile);
        }
        placer.turn_in([next_to_last, tile, placer.site.blank()], &window);
    }
}

struct Placer<'a> {
    site: &'a mut Site,
    line: Line,
    /// The tiles at the start of the line that must stay.
    placed: usize,
}

impl Placer<'_> {
    #[inline]
    fn is_free(&self, place: Place) -> bool {
        let Line { axis, at, len } = self.line;
        place[1 - axis] < len && (place[axis] < at || place[axis] == at && place[1 - axis] >= self.placed)
    }

    /// Moves the tile of `home` towards `target` until it is on one of the places of `enough`.
    fn carry(&mut self, home: Place, target: Place, enough: &[Place]) {
        while !enough.contains(&self.site.find(home)) {
            let tile = self.site.find(home);
            // Of two ways forward the blank takes the nearer, so a tile zigzags, which is cheapest.
            let ahead = [0, 1]
                .into_iter()
                .filter(|&axis| tile[axis] != target[axis])
                .map(|axis| towards(tile, target, axis));
            self.route(ahead, tile);
            self.site.step_to(tile);
        }
    }

    /// Takes the blank to the nearest free one of `ends`, without crossing `avoid`.
    fn route(&mut self, ends: impl Iterator<Item = Place>, avoid: Place) {
        let blank = self.site.blank();
        let is_open = |place: Place| place != avoid && self.is_free(place);
        let detour = |end: Place| {
            if (0..2).any(|axis| blank[axis] == avoid[axis] && end[axis] == avoid[axis]) { 2 } else { 0 }
        };
        let end = ends.filter(|&end| is_open(end)).min_by_key(|&end| distance(blank, end) + detour(end));
        let end = end.expect("a tile that is not home has a way forward");
        // Nearly always one bend will do, perhaps after a step aside.
        let is_clear = |from: Place, axis: usize| is_open(from) && bend(from, end, axis).all(is_open);
        let starts = [blank].into_iter().chain(Move::ALL.map(|step| Site::beside(blank, step)));
        let simple =
            starts.flat_map(|from| [(from, 0), (from, 1)]).find(|&(from, axis)| is_clear(from, axis));
        match simple {
            Some((from, axis)) => {
                let aside = Some(from).filter(|&from| from != blank);
                aside.into_iter().chain(bend(from, end, axis)).for_each(|place| self.site.step_to(place));
            }
            None => {
                let onward = |place: Place| {
                    Move::ALL.map(|step| Some(Site::beside(place, step)).filter(|&next| is_open(next)))
                };
                shortest(blank, onward, |place| place == end)
                    .into_iter()
                    .for_each(|place| self.site.step_to(place));
            }
        }
    }

    /// Brings two tiles to the first two places of `window` by the fewest moves within it. A state
    /// is the places of the two tiles and of the blank.
    fn turn_in(&mut self, start: [Place; 3], window: &[Place]) {
        let onward = |[first, second, blank]: [Place; 3]| {
            Move::ALL.map(|step| {
                let from = Some(Site::beside(blank, step)).filter(|from| window.contains(from))?;
                let slid = |place| if place == from { blank } else { place };
                Some([slid(first), slid(second), from])
            })
        };
        shortest(start, onward, |state| state[..2] == window[..2])
            .into_iter()
            .for_each(|[.., blank]| self.site.step_to(blank));
    }
}

#[inline]
fn towards(mut place: Place, target: Place, axis: usize) -> Place {
    place[axis] = if place[axis] < target[axis] { place[axis] + 1 } else { place[axis] - 1 };
    place
}

/// The places after `from` on the way to `to` that goes along `axis` first.
#[inline]
fn bend(mut from: Place, to: Place, axis: usize) -> impl Iterator<Item = Place> {
    (0..distance(from, to)).map(move |_| {
        from = towards(from, to, if from[axis] != to[axis] { axis } else { 1 - axis });
        from
    })
}

/// The states after `start` on a shortest way to one that is `wanted`, of which there is one.
fn shortest<S: Copy + Eq + Hash>(
    start: S,
    onward: impl Fn(S) -> [Option<S>; 4],
    wanted: impl Fn(S) -> bool,
) -> Vec<S> {
    let mut parents = Map::from_iter([(start, start)]);
    let mut queue = VecDeque::from([start]);
    while let Some(state) = queue.pop_front() {
        if wanted(state) {
            let back = std::iter::successors(Some(state), |state| Some(parents[state]));
            let mut way: Vec<S> = back.take_while(|&state| state != start).collect();
            way.reverse();
            return way;
        }
        for next in onward(state).into_iter().flatten() {
            if let Entry::Vacant(parent) = parents.entry(next) {
                parent.insert(state);
                queue.push_back(next);
            }
        }
    }
    unreachable!("one tile never cuts the blank off while two lines are free")
}
