//! The nodes that wait within one iteration, for each board of a batch.

use super::kernel::{MAX_PARENTS, OWNERS};
use crate::sys::{Lanes, Vector, prefetch};

/// The stacks of one owner: its goals, its overflow, then one for each rating, best first.
const STACKS: usize = 128;
const GOALS: usize = 0;
const OVERFLOW: usize = 1;
/// Nodes are copied this many at a time, wanted or not, which is cheaper than a branch.
pub const COPY: usize = 8;
/// The most slots that a stack gains at once.
const MOST_GROWTH: usize = 256;
/// Keeps ratings above the overflow.
const RATING_OFFSET: u32 = 64;

/// Which stack a node belongs on. It is the more promising the fewer moves it has `left`, and the
/// greater its `bonus`, which measures by how much its estimates fall short of those. `to_go` is
/// zero only at the goal.
#[inline(always)]
pub fn key<L: Lanes>(owner: Vector<L>, to_go: Vector<L>, left: Vector<L>, bonus: Vector<L>) -> Vector<L> {
    let rating = ((left + RATING_OFFSET).max(bonus + (OVERFLOW as u32 + 1)) - bonus).min(STACKS as u32 - 1);
    owner << STACKS.ilog2() | to_go.if_zero(GOALS as u32, rating)
}

/// This key and each worse one of the same owner.
pub fn worse_than(key: u32) -> impl Iterator<Item = u32> {
    key..(key + 1).next_multiple_of(STACKS as u32)
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// Nodes that rate worse than this key are dropped.
    pub ceiling: Option<u32>,
    /// A node whose stack holds about this many goes to the overflow, which is taken first. So a
    /// large search turns depth first, which bounds its memory.
    pub stack: Option<usize>,
}

struct Stack<N> {
    /// Once used, at least `COPY` longer than the most nodes it has held.
    slots: Vec<N>,
    len: usize,
}

pub struct Queues<N> {
    stacks: Box<[Stack<N>; OWNERS * STACKS]>,
    /// A bit for each stack that is not empty.
    filled: [u64; OWNERS * STACKS / 64],
    /// How many of an owner's stacks are wanted, from the first. The others' nodes are dropped.
    wanted: usize,
    /// A bit for each of those.
    wanted_bits: [u64; STACKS / 64],
    stack_limit: usize,
}

impl<N: Copy + Default> Queues<N> {
    pub fn new() -> Self {
        let stacks: Box<[_]> = (0..OWNERS * STACKS).map(|_| Stack { slots: Vec::new(), len: 0 }).collect();
        Self {
            stacks: stacks.try_into().ok().expect("the length is right"),
            filled: [0; _],
            wanted: STACKS,
            wanted_bits: [u64::MAX; _],
            stack_limit: usize::MAX,
        }
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.stack_limit = limits.stack.unwrap_or(usize::MAX);
        let count = limits.ceiling.map_or(STACKS, |key| key as usize % STACKS + 1);
        self.wanted = count;
        self.wanted_bits =
            std::array::from_fn(|word| ((1u128 << count.saturating_sub(64 * word).min(64)) - 1) as u64);
    }

    /// Puts each node on the stack of its key.
    #[inline(always)]
    pub fn push(&mut self, keys: &[u32], nodes: &[N]) {
        let Self { stacks, filled, wanted, stack_limit, .. } = self;
        let stacks = &mut **stacks;
        for (&key, node) in keys.iter().zip(nodes) {
            let mut key = key as usize % (OWNERS * STACKS);
            loop {
                let Stack { slots, len } = &mut stacks[key];
                if let Some(room) = slots.get_mut(*len..).and_then(<[N]>::first_chunk_mut::<{ COPY + 1 }>) {
                    *len += 1;
                    room[0] = *node;
                    // Stacks grow into memory that table look-ups have pushed out of the cache.
                    prefetch(room, 4);
                    break;
                }
                key = Self::make_room(stacks, *wanted, *stack_limit, key) % (OWNERS * STACKS);
            }
            filled[key / 64] |= 1 << (key % 64);
        }
    }

    /// Returns the stack that has room for a node that belongs on a full one.
    #[cold]
    fn make_room(stacks: &mut [Stack<N>], wanted: usize, limit: usize, key: usize) -> usize {
        // Unwanted nodes are never taken, so they need dropping only when their stack fills.
        if key % STACKS >= wanted {
            stacks[key].len = 0;
        }
        let overflows = key % STACKS > OVERFLOW && stacks[key].len >= limit;
        let key = if overflows { key - key % STACKS + OVERFLOW } else { key };
        let stack = &mut stacks[key];
        if stack.len + COPY >= stack.slots.len() {
            // Memory that is reserved but not written costs nothing.
            stack.slots.resize(stack.len + stack.len.clamp(2 * COPY, MOST_GROWTH) + COPY, N::default());
        }
        key
    }

    #[inline(always)]
    fn words(owner: usize) -> std::ops::Range<usize> {
        let first = owner % OWNERS * STACKS / 64;
        first..first + STACKS / 64
    }

    /// Counts the owner's nodes that are wanted.
    pub fn len(&self, owner: usize) -> usize {
        self.stacks[owner * STACKS..][..self.wanted].iter().map(|stack| stack.len).sum()
    }

    #[inline]
    pub fn is_empty(&self, owner: usize) -> bool {
        self.filled[Self::words(owner)]
            .iter()
            .zip(self.wanted_bits)
            .fold(0, |any, (filled, wanted)| any | filled & wanted)
            == 0
    }

    /// Moves up to `most` of the owner's best nodes to `out`, and returns how many. `out` has
    /// `COPY` slots to spare.
    #[inline(always)]
    pub fn take(&mut self, owner: usize, most: usize, out: &mut [N]) -> usize {
        let mut taken = 0;
        for (word, mask) in Self::words(owner).zip(self.wanted_bits) {
            let mut filled = self.filled[word] & mask;
            while filled != 0 && taken < most {
                let stack =
                    &mut self.stacks[(word * 64 + filled.trailing_zeros() as usize) % (OWNERS * STACKS)];
                let count = stack.len.min(most - taken).min(COPY);
                stack.len -= count;
                out[taken..][..COPY].copy_from_slice(&stack.slots[stack.len..][..COPY]);
                taken += count;
                filled &= filled - u64::from(stack.len == 0);
            }
            self.filled[word] = self.filled[word] & !mask | filled;
        }
        taken
    }

    /// Removes the owner's nodes that are at the goal.
    #[inline]
    pub fn take_goals(&mut self, owner: usize) -> &[N] {
        self.filled[Self::words(owner).start] &= !(1 << GOALS);
        let stack = &mut self.stacks[owner * STACKS + GOALS];
        &stack.slots[..std::mem::take(&mut stack.len)]
    }

    pub fn can_split(&self, owner: usize) -> bool {
        self.len(owner) >= MAX_PARENTS
    }

    /// Removes every other node, so that both halves are as promising and as large.
    pub fn split(&mut self, owner: usize) -> Vec<N> {
        let stacks = &mut self.stacks[owner * STACKS..][..self.wanted];
        let mut given = Vec::new();
        for Stack { slots, len } in stacks {
            given.extend(slots[..*len].iter().skip(1).step_by(2));
            *len = len.div_ceil(2);
            (0..*len).for_each(|kept| slots[kept] = slots[2 * kept]);
        }
        given
    }

    /// Removes all of the owner's nodes, and shows them to `visit` a stack at a time.
    pub fn drain(&mut self, owner: usize, mut visit: impl FnMut(&[N])) {
        for word in Self::words(owner) {
            let mut filled = std::mem::take(&mut self.filled[word]);
            while filled != 0 {
                let stack = &mut self.stacks[word * 64 + filled.trailing_zeros() as usize];
                visit(&stack.slots[..std::mem::take(&mut stack.len)]);
                filled &= filled - 1;
            }
        }
    }

    /// Gives back the memory that the owner's nodes do not fill.
    pub fn shrink(&mut self, owner: usize) {
        for Stack { slots, len } in &mut self.stacks[owner * STACKS..][..STACKS] {
            slots.truncate(*len + COPY);
            slots.shrink_to_fit();
        }
    }

    pub fn clear(&mut self, owner: usize) {
        self.drain(owner, |_| ());
    }
}
