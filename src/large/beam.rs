//! Beam search: breadth first, keeping only the boards of each level that look closest to the goal.

use crate::{
    heuristic::LinearConflict,
    puzzle::{Move, Position, Shape},
    search::{Monitor, Stop},
    sys::prefetch,
};

/// A narrower beam loses its way.
const MIN_WIDTH: usize = 16;

#[derive(Clone, Copy)]
struct Node {
    /// The XOR of a hash of each tile on its cell.
    hash: u64,
    estimate: u32,
    /// The parent's place in its level, times four, plus the move from it.
    link: u32,
    blank: u16,
    previous: u16,
}

pub struct Beam<'a> {
    start: &'a Position,
    heuristic: LinearConflict,
    estimate: u32,
    width: usize,
}

impl<'a> Beam<'a> {
    /// A beam as wide as `work` pays for.
    pub fn new(start: &'a Position, goal: &Position, work: u64) -> Self {
        let (shape, heuristic) = (start.shape(), LinearConflict::new(goal));
        let estimate = heuristic.of(|cell| start.tiles()[cell].into());
        let node_work = 80 + 4 * (shape.width() + shape.height()) + shape.cells() / 4;
        let width = (work / (node_work * expected_length(estimate)) as u64).min(1 << 28) as usize;
        Self { start, heuristic, estimate, width }
    }

    /// Looks for a solution of fewer than `shorter_than` moves.
    pub fn search(&self, shorter_than: usize, monitor: &mut Monitor) -> Result<Option<Vec<Move>>, Stop> {
        let (shape, cells) = (self.start.shape(), self.start.shape().cells());
        let levels = shorter_than.min(2 * expected_length(self.estimate));
        let slots = (8 * self.width).next_power_of_two();
        if self.width < MIN_WIDTH {
            return Ok(None);
        } else if !monitor.has_room(self.width * (4 * levels + 4 * cells + 5 * size_of::<Node>()) + 4 * slots)
        {
            return Err(Stop::Memory);
        }
        let blank = self.start.blank() as u16;
        let mut level =
            vec![Node { hash: 1 << 63, estimate: self.estimate, link: 0, blank, previous: blank }];
        let (mut boards, mut next_boards) = (self.start.tiles().to_vec(), Vec::new());
        let (mut links, mut children) = (Vec::<Vec<u32>>::new(), Vec::new());
        // The boards of the last few levels. A lost or mistaken entry costs only quality.
        let mut recent = vec![0u32; slots];
        while !level.is_empty() && links.len() < levels {
            if let Some(goal) = level.iter().position(|node| node.estimate == 0) {
                return Ok(Some(moves_to(goal, &links)));
            }
            children.clear();
            for (index, (node, board)) in level.iter().zip(boards.chunks(cells)).enumerate() {
                monitor.expand()?;
                self.expand(shape, index, node, board, &mut children);
            }
            monitor.stats.generated += children.len() as u64;
            self.select(&children, &mut recent, &mut level);
            next_boards.clear();
            for node in &level {
                let at = next_boards.len();
                next_boards.extend_from_slice(&boards[node.link as usize / 4 * cells..][..cells]);
                next_boards[at..].swap(node.blank.into(), node.previous.into());
            }
            std::mem::swap(&mut boards, &mut next_boards);
            links.push(level.iter().map(|node| node.link).collect());
        }
        Ok(None)
    }

    #[inline]
    fn expand(&self, shape: Shape, index: usize, node: &Node, board: &[u16], children: &mut Vec<Node>) {
        let to = usize::from(node.blank);
        for (step, from) in shape.moves(to).filter(|&(_, from)| from != usize::from(node.previous)) {
            let tile = board[from].into();
            let change = self.heuristic.change(tile, from, to, |cell| board[cell].into());
            children.push(Node {
                hash: node.hash ^ mix(tile, from) ^ mix(tile, to),
                estimate: node.estimate.wrapping_add_signed(change),
                link: 4 * index as u32 + step as u32,
                blank: from as u16,
                previous: node.blank,
            });
        }
    }

    /// Makes `level` the best children that are new, in their order.
    fn select(&self, children: &[Node], recent: &mut [u32], level: &mut Vec<Node>) {
        let slot = |node: &Node| node.hash as usize & (recent.len() - 1);
        let slots: Vec<usize> = children.iter().map(slot).collect();
        let least = children.iter().map(|child| child.estimate).min().unwrap_or(0);
        let mut counts = [0; 64];
        let grade = |node: &Node| ((node.estimate - least) as usize).min(63);
        level.clear();
        for (index, child) in children.iter().enumerate() {
            prefetch(recent, slots.get(index + 16).copied().unwrap_or(0));
            let check = (child.hash >> 32) as u32;
            if std::mem::replace(&mut recent[slots[index]], check) != check {
                counts[grade(child)] += 1;
                level.push(*child);
            }
        }
        // Each grade gets what room the better ones leave.
        let mut room = self.width;
        for count in &mut counts {
            *count = room.min(*count);
            room -= *count;
        }
        level.retain(|node| {
            counts[grade(node)].checked_sub(1).map(|rest| counts[grade(node)] = rest).is_some()
        });
    }
}

fn expected_length(estimate: u32) -> usize {
    estimate as usize * 3 / 2 + 10
}

#[inline]
fn mix(tile: usize, cell: usize) -> u64 {
    let spread = ((tile << 16 | cell) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (spread ^ spread >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}

fn moves_to(mut index: usize, links: &[Vec<u32>]) -> Vec<Move> {
    let step_back = |level: &Vec<u32>| {
        let link = level[index] as usize;
        index = link / 4;
        Move::ALL[link % 4]
    };
    let mut moves: Vec<Move> = links.iter().rev().map(step_back).collect();
    moves.reverse();
    moves
}
